# SPDX-License-Identifier: GPL-2.0
"""Register accesses stay at the floor. `make bench` has the other costs."""

import dataclasses
from collections.abc import Iterator

from lab.bench import board, measure
from lab.bench.floor import FLOOR
from lab.host.spec import Run
from lab.host.suite import Boot, Job, Result, Tier


def _at_floor(run: Run) -> Iterator[Result]:
    figures = measure.lines(board.PLAIN, run, "figure")
    for device, operations in FLOOR.items():
        for operation, floor in operations.items():
            got = tuple(figures.get((device, operation, name)) for name in ("reads", "writes"))
            yield Result(f"{device}: {operation}", got == floor,
                         f"reads and writes are {got}, not {floor}")


def jobs(tier: Tier) -> Iterator[Job]:
    guest = measure.running(board.PLAIN, True, measure.steps(board.PLAIN, {
        device: ("rotation", "basics") if "rotation" in operations else ("basics",)
        for device, operations in FLOOR.items()}))
    for kernel in ("6.12",) if tier == "test" else ("6.1", "6.12", "newest"):
        yield Boot(f"floor-{kernel}", dataclasses.replace(guest, kernel=kernel), _at_floor)
