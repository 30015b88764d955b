# SPDX-License-Identifier: GPL-2.0
"""Jobs, and finding them.

Each lab/tests/<topic>.py has a function jobs(tier). It may also have check_jobs(), its share of
`make check`, and ONLY_IN_FULL, parts of the names of guest cases, or of the manual's commands, that
`make test` leaves out.
"""

import dataclasses
import fnmatch
import functools
import importlib
import itertools
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Literal

from lab.harness import kernels
from lab.harness.guest import boot
from lab.harness.paths import LAB
from lab.harness.process import LabError
from lab.harness.spec import Guest, Result, Run

__all__ = ["Boot", "Check", "Job", "Result", "Tier", "discover", "matrix", "outcome"]

Tier = Literal["test", "full"]


@dataclass(frozen=True)
class Check:
    """A job on the host."""

    name: str
    function: Callable[[], Iterable[Result]]

    def results(self) -> Iterable[Result]:
        return self.function()


@dataclass(frozen=True)
class Boot:
    """A job in a guest. `judge` may draw further results from the run."""

    name: str
    guest: Guest
    judge: Callable[[Run], Iterable[Result]] | None = None

    def results(self) -> Iterable[Result]:
        run = boot(self.guest)
        yield from run.results
        if self.judge:
            yield from self.judge(run)


Job = Check | Boot


def matrix(tier: Tier) -> list[tuple[str, str]]:
    """Return the pairs of kernel and firmware that a tier covers."""
    if tier == "test":
        return [("debug", "dt"), ("6.1", "acpi"), ("6.12", "dt")]
    # By device tree, 6.1 runs nothing that it does not by ACPI, and debug kernels are slow.
    return [pair for pair in itertools.product(kernels.NAMES, ("dt", "acpi"))
            if pair != ("debug-6.1", "dt")]


def _failure(name: str, error: Exception) -> list[Result]:
    detail = str(error) if isinstance(error, LabError) else "".join(
        traceback.format_exception(error))
    return [Result(name, False, detail)]


def _names() -> list[str]:
    return sorted(path.stem for path in (LAB / "tests").glob("[!_]*.py"))


def _load(name: str) -> ModuleType:
    return importlib.import_module(f"lab.tests.{name}")


def only_in_full() -> list[str]:
    return [part for name in _names() for part in getattr(_load(name), "ONLY_IN_FULL", ())]


def discover(tier: Tier | Literal["check"], patterns: Sequence[str] = ()) -> list[Job]:
    """Return the jobs whose name, <suite>/<job>, contains or matches any of the patterns."""
    jobs: list[Job] = []
    for name in _names():
        try:
            found = list(getattr(_load(name), "check_jobs", list)() if tier == "check" else
                         _load(name).jobs(tier))
        except Exception as error:
            found = [Check("", functools.partial(_failure, "the suite loads", error))]
        jobs += [dataclasses.replace(job, name=f"{name}/{job.name}") for job in found]
    return [job for job in jobs if not patterns or
            any(pattern in job.name or fnmatch.fnmatch(job.name, pattern)
                or (job.name.endswith("/") and pattern.startswith(job.name))
                for pattern in patterns)]


def outcome(job: Job) -> list[Result]:
    """Run a job. It has failed if it breaks off or has nothing to say."""
    results: list[Result] = []
    try:
        for result in job.results():
            results.append(result)
    except Exception as error:
        results += _failure("the job runs", error)
    return results or [Result("the job has results", False)]
