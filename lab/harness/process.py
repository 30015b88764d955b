# SPDX-License-Identifier: GPL-2.0
"""Running host commands and telling the user what is going on."""

import io
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Argv = Sequence[str | Path]

CPUS = len(os.sched_getaffinity(0))
_PROGRESS_SECONDS = 60
_TAIL_LINES = 60
_TAIL_COLUMNS = 500
# The lab runs under make, whose variables and job server are not meant for the builds below it.
_MAKE_STATE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")

# The CPU time of each command that the current job has run
cpu_seconds: ContextVar[list[float]] = ContextVar("cpu_seconds")
# Every command that has run, on the host or in a guest, or whose result came from the cache
history: set[str] = set()
_histories = ContextVar[tuple[set[str], ...]]("histories", default=(history,))


class LabError(Exception):
    """A failure whose message is all that the user needs."""


def say(text: str) -> None:
    sys.stderr.write(f"lab: {text}\n")
    sys.stderr.flush()


def tail(text: str, lines: int = _TAIL_LINES) -> str:
    return "\n".join(line[:_TAIL_COLUMNS] for line in text.splitlines()[-lines:])


@contextmanager
def progress(activity: str) -> Iterator[None]:
    """Announce a long activity, and show once a minute that it is still going."""
    start = time.monotonic()
    finished = threading.Event()

    def tick() -> None:
        while not finished.wait(_PROGRESS_SECONDS):
            say(f"  still {activity} ({(time.monotonic() - start) / 60:.0f} min)")

    say(activity)
    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def record(*commands: str) -> None:
    for each in _histories.get():
        each.update(commands)


@contextmanager
def recording() -> Iterator[set[str]]:
    """Collect the commands that this thread runs meanwhile."""
    commands: set[str] = set()
    token = _histories.set((*_histories.get(), commands))
    try:
        yield commands
    finally:
        _histories.reset(token)


def wait(child: subprocess.Popen[bytes], timeout: float | None = None) -> int:
    """Like Popen.wait(), but book the child's CPU time, and leave no child behind."""
    deadline = time.monotonic() + (timeout or 0)
    try:
        while not (ended := os.wait4(child.pid, os.WNOHANG if timeout else 0))[0]:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(child.args, timeout or 0)
            time.sleep(0.05)
    except BaseException:
        child.kill()
        child.wait()
        raise
    cpu_seconds.get([]).append(ended[2].ru_utime + ended[2].ru_stime)
    child.returncode = os.waitstatus_to_exitcode(ended[1])
    return child.returncode


def run(argv: Argv, cwd: Path | None = None, env: Mapping[str, str] | None = None,
        input: str | None = None, check: bool = True) -> subprocess.CompletedProcess[str]:
    """Run a command with stderr merged into stdout. `env` adds to the environment."""
    words = [str(word) for word in argv]
    environment = {name: value for name, value in os.environ.items() if name not in _MAKE_STATE}
    environment["PATH"] = f"{environment.get('PATH', os.defpath)}:/usr/sbin:/sbin"
    environment["LC_ALL"] = "C.UTF-8"
    with tempfile.TemporaryFile() as stdin:
        stdin.write((input or "").encode())
        stdin.seek(0)
        try:
            child = subprocess.Popen(words, cwd=cwd, env={**environment, **(env or {})},
                                     stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except OSError as error:
            raise LabError(f"cannot run {words[0]}: {error}") from error
    assert child.stdout
    record(" ".join(words))
    with child, io.TextIOWrapper(child.stdout, errors="replace") as output:
        printed = output.read()
        done = subprocess.CompletedProcess(words, wait(child), printed)
    if check and done.returncode:
        raise LabError(f"{shlex.join(words)} failed with status {done.returncode}:\n"
                       f"{tail(done.stdout)}")
    return done


def eventually(condition: Callable[[], object], seconds: float = 60) -> bool:
    """Wait for a condition, with patience enough for a loaded host."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
