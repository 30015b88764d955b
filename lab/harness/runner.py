# SPDX-License-Identifier: GPL-2.0
"""Running jobs side by side, the longest first, and reporting on them."""

import json
import re
import resource
import textwrap
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from lab.harness import cache, process, slots
from lab.harness.guest import log_file
from lab.harness.paths import CACHE
from lab.harness.spec import Result
from lab.harness.suite import Boot, Job, outcome

_FAILURES_SHOWN = 12
# How long each job took when it last passed. This only schedules the jobs.
_TIMES = CACHE / "job-seconds.json"


@dataclass(frozen=True)
class _Report:
    name: str
    results: list[Result]
    seconds: float  # without the waits for other jobs' builds
    cpu_seconds: float

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.results)


def _read_times() -> dict[str, dict[str, float]]:
    return dict(json.loads(_TIMES.read_text())) if _TIMES.exists() else {}


def _save_times(reports: Iterable[_Report]) -> None:
    with cache.lock("job-seconds"), cache.scratch() as scratch:
        times = _read_times() | {
            report.name: {"wall": round(report.seconds, 1), "cpu": round(report.cpu_seconds, 1)}
            for report in reports if report.ok}
        (scratch / "times").write_text(json.dumps(times, indent=1, sort_keys=True))
        (scratch / "times").replace(_TIMES)


def longest_first(jobs: Iterable[Job], times: dict[str, dict[str, float]]) -> list[Job]:
    def seconds(job: Job) -> float:
        guess = 120 if "debug" in job.name else 30 if isinstance(job, Boot) else 10
        return times[job.name]["wall"] if job.name in times else guess

    return sorted(jobs, key=seconds, reverse=True)


def mostly_waits(job: Job, times: dict[str, dict[str, float]]) -> bool:
    """Such a job needs no CPU of its own."""
    last = times.get(job.name)
    return last is not None and last["wall"] >= 2 and last["cpu"] < last["wall"] / 8


def _perform(job: Job, verbose: bool, holder: slots.Holder | None = None) -> _Report:
    log = cache.private("logs") / (re.sub(r"[^\w.+-]", "_", job.name) + ".log")
    log.unlink(missing_ok=True)
    log_file.set(log)
    slots.holder.set(holder)
    children: list[float] = []
    process.cpu_seconds.set(children)
    start, cpu_start = time.monotonic(), time.thread_time()
    results = outcome(job)
    report = _Report(job.name, results,
                     time.monotonic() - start - (holder.seconds_lent if holder else 0),
                     time.thread_time() - cpu_start + sum(children))
    failed = [result for result in results if not result.ok]
    lines = [log.read_text(errors="replace")] if verbose and log.exists() else []
    lines.append(f"{'FAIL' if failed else 'ok  '} {job.name}: {len(results) - len(failed)} of "
                 f"{len(results)} in {report.seconds:.0f} s, {report.cpu_seconds:.0f} s of CPU")
    for number, result in enumerate(failed):
        lines.append(f"  not ok: {result.name}")
        if result.detail and number < _FAILURES_SHOWN:
            lines.append(textwrap.indent(result.detail.rstrip(), " " * 6))
    if failed and log.exists():
        lines.append(f"  console: {log}")
    print("\n".join(lines) + "\n", end="", flush=True)
    return report


def _perform_all(jobs: Sequence[Job], times: dict[str, dict[str, float]], verbose: bool,
                 parallel: int) -> list[_Report]:
    free = slots.Slots(parallel)

    def in_slot(job: Job, rank: int) -> _Report:
        try:
            return _perform(job, verbose, slots.Holder(free, rank))
        finally:
            free.give()

    with ThreadPoolExecutor(len(jobs) or 1) as pool:
        try:
            futures = []
            for rank, job in enumerate(jobs):
                free.take(rank)
                if parallel > 1 and mostly_waits(job, times):
                    free.give()
                    futures.append(pool.submit(_perform, job, verbose))
                else:
                    futures.append(pool.submit(in_slot, job, rank))
            return [future.result() for future in futures]
        finally:
            free.cancel()


def distinct(results: Iterable[Result]) -> int:
    """Count a test once, however many kernels, devices or files it ran on."""
    return len({result.case or result.name.rpartition(": ")[2] for result in results})


def execute(jobs: Iterable[Job], verbose: bool = False, parallel: int = process.CPUS,
            last: Sequence[Job] = ()) -> int:
    """Run the jobs, then those of `last`. Print the summary, and return an exit status."""
    start = time.monotonic()
    times = _read_times()
    reports = _perform_all(longest_first(jobs, times), times, verbose, parallel)
    reports += _perform_all(last, times, verbose, 1)
    _save_times(reports)
    if broken := sorted(report.name for report in reports if not report.ok):
        print(f"failed jobs: {' '.join(broken)}")
    results = [result for report in reports for result in report.results]
    cpu = sum(sum(resource.getrusage(who)[:2])
              for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"{len(results)} results of {distinct(results)} distinct cases, in "
          f"{time.monotonic() - start:.0f} s, {cpu:.0f} s of CPU")
    passed = sum(result.ok for result in results)
    print(f"{passed} passed, {len(results) - passed} failed")
    return 0 if results and not broken else 1
