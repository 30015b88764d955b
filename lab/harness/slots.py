# SPDX-License-Identifier: GPL-2.0
"""Sharing the host's CPUs among jobs. A job that waits for somebody else's build lends its slot."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class Cancelled(BaseException):
    """The run was interrupted. Not an Exception, which a job would report as its failure."""


class Slots:
    """A semaphore that serves the lowest rank first."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: set[int] = set()
        self._cancelled = False
        self._changed = threading.Condition()

    def take(self, rank: int) -> None:
        with self._changed:
            self._waiting.add(rank)
            self._changed.wait_for(
                lambda: self._cancelled or (self._free and rank == min(self._waiting)))
            if self._cancelled:
                raise Cancelled
            self._waiting.remove(rank)
            self._free -= 1
            self._changed.notify_all()

    def give(self) -> None:
        with self._changed:
            self._free += 1
            self._changed.notify_all()

    def cancel(self) -> None:
        with self._changed:
            self._cancelled = True
            self._changed.notify_all()


@dataclass
class Holder:
    slots: Slots
    rank: int
    seconds_lent: float = 0


# The job that this thread runs, if any
holder: ContextVar[Holder | None] = ContextVar("holder", default=None)


@contextmanager
def lent() -> Iterator[None]:
    """Let another job run meanwhile. Hold no lock: that job may need it and never end."""
    if not (job := holder.get()):
        yield
        return
    start = time.monotonic()
    job.slots.give()
    try:
        yield
    finally:
        job.slots.take(job.rank)
        job.seconds_lent += time.monotonic() - start
