# SPDX-License-Identifier: GPL-2.0
"""Jobs, and running them. Each lab/tests/<topic>.py has a function jobs(tier) that gives some."""

import dataclasses
import fnmatch
import functools
import importlib
import itertools
import re
import textwrap
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from lab.harness import cache, kernels
from lab.harness.guest import boot, log_file
from lab.harness.paths import LAB
from lab.harness.process import CPUS, LabError
from lab.harness.spec import Guest, Result, Run

__all__ = ["Boot", "Check", "Job", "Result", "Tier", "discover", "execute", "matrix", "outcome"]

Tier = Literal["test", "full"]
_FAILURES_SHOWN = 12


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


def discover(tier: Tier, patterns: Sequence[str] = ()) -> list[Job]:
    """Return the jobs whose name, <suite>/<job>, contains or matches any of the patterns."""
    jobs: list[Job] = []
    for path in sorted((LAB / "tests").glob("[!_]*.py")):
        try:
            found = list(importlib.import_module(f"lab.tests.{path.stem}").jobs(tier))
        except Exception as error:
            found = [Check("", functools.partial(_failure, "the suite loads", error))]
        jobs += [dataclasses.replace(job, name=f"{path.stem}/{job.name}") for job in found]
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


def _perform(job: Job, verbose: bool) -> list[Result]:
    log = cache.private("logs") / (re.sub(r"[^\w.+-]", "_", job.name) + ".log")
    log.unlink(missing_ok=True)
    log_file.set(log)
    start = time.monotonic()
    results = outcome(job)
    failed = [result for result in results if not result.ok]
    lines = [log.read_text(errors="replace")] if verbose and log.exists() else []
    lines.append(f"{'FAIL' if failed else 'ok  '} {job.name}: {len(results) - len(failed)} of "
                 f"{len(results)} in {time.monotonic() - start:.0f} s")
    for number, result in enumerate(failed):
        lines.append(f"  not ok: {result.name}")
        if result.detail and number < _FAILURES_SHOWN:
            lines.append(textwrap.indent(result.detail.rstrip(), " " * 6))
    if failed and log.exists():
        lines.append(f"  console: {log}")
    print("\n".join(lines) + "\n", end="", flush=True)
    return results


def execute(jobs: Iterable[Job], verbose: bool = False, parallel: int = CPUS) -> int:
    """Run the jobs, print the summary, and return an exit status."""
    jobs = list(jobs)
    pool = ThreadPoolExecutor(parallel)
    try:
        outcomes = list(pool.map(lambda job: _perform(job, verbose), jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    broken = [job.name for job, results in zip(jobs, outcomes)
              if not all(result.ok for result in results)]
    if broken:
        print(f"failed jobs: {' '.join(broken)}")
    verdicts = [result.ok for results in outcomes for result in results]
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if verdicts and all(verdicts) else 1
