# SPDX-License-Identifier: GPL-2.0
"""Register writes stay at the floor. `make bench` has the other costs."""

import dataclasses
import functools
from collections.abc import Iterator

from lab.bench import measure
from lab.bench.board import PLAIN
from lab.bench.floor import FLOOR
from lab.harness import cache, process
from lab.harness.guest import boot
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier


def _at_floor(kernel: str) -> Iterator[Result]:
    steps = measure.steps(PLAIN, {
        device: ("rotation", "basics") if "rotation" in operations else ("basics",)
        for device, operations in FLOOR.items()})
    run = boot(dataclasses.replace(measure.running(PLAIN, True, steps), kernel=kernel))
    yield from run.results
    figures = measure.lines(PLAIN, run, "figure")
    for device, operations in FLOOR.items():
        for operation, floor in operations.items():
            got = figures.get((device, operation, "writes"))
            yield Result(f"{device}: {operation}", got == floor, f"{got} writes, not {floor}")


def _bench() -> Iterator[Result]:
    with cache.scratch() as scratch:
        done = process.run(["make", "bench", f"BENCH_JSON={scratch}/bench.json"], TOP, check=False)
    yield Result("make bench succeeds", not done.returncode, done.stdout)


def jobs(tier: Tier) -> Iterator[Job]:
    for kernel in ("6.12",) if tier == "test" else ("6.1", "6.12", "newest"):
        yield Check(f"floor-{kernel}", functools.partial(_at_floor, kernel))
    if tier == "full":
        yield Check("bench", _bench)
