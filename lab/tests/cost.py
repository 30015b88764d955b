# SPDX-License-Identifier: GPL-2.0
"""Register accesses meet their targets on every shape. `make bench` has the other costs."""

import dataclasses
import functools
from collections.abc import Iterator

from lab.bench import board, measure, recorded, table
from lab.harness import cache, process
from lab.harness.firmware.inventory import same
from lab.harness.guest import boot
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier


def _accesses(kernel: str, machine: board.Machine) -> Iterator[Result]:
    scenarios = measure.plan(["cost"], board.SHAPES)[machine]
    machine = dataclasses.replace(machine, pmus=0)
    guest = measure.running(machine, True, measure.steps(machine, True, scenarios))
    run = boot(dataclasses.replace(guest, kernel=kernel))
    yield from run.results
    measured = table.Measured(recorded.read().in_tree, measure.lines(machine, run, "figure"))
    for section in table.accesses(measured):
        judged = [cell for cell in section.cells if cell.limit is not None]
        yield same(f"{section.name}: every shape has a target", {cell.shape for cell in judged},
                   set(scenarios))
        for cell in judged:
            yield Result(f"{cell.shape}: {section.name}, {cell.measure}", cell.met,
                         f"{cell.ours}, where the limit is {cell.limit}")


def verdicts() -> Iterator[Result]:
    """Each kind of limit is missed by a figure just past it, and met by one just within."""
    def missed(figure: str, shape: str, operation: str, value: int) -> bool:
        linux = {(shape, each, name): 1000 for each in measure.OPERATIONS
                 for name in ("reads", "instructions")}
        linux |= {(shape, each, "writes"): 0 for each in measure.OPERATIONS}
        ours = {key: 1000 if key[2] == "instructions" else 0 for key in linux}
        ours |= {(shape, each, "reads"): 1000 for each in table.ONE_EVENT}
        now = table.Measured(linux, ours | {(shape, operation, figure): value})
        return bool(table.failures([*table.accesses(now),
                                    table.instructions(now, table.Measured(linux, ours))]))

    for figure, shape, operation, most in (
            ("writes", board.TAD, "enable", 48), ("reads", board.TAD, "run", 500),
            ("reads", board.PEM, "run", 1000), ("reads", board.PEM, "enable", 2000),
            ("reads", board.NARROW, "group-read", 2000), ("instructions", board.PEM, "run", 1100)):
        yield same(f"{figure} of {shape}:{operation} may be {most}",
                   [missed(figure, shape, operation, most + more) for more in (0, 1)],
                   [False, True])


def _bench() -> Iterator[Result]:
    with cache.scratch() as scratch:
        done = process.run(["make", "bench", f"BENCH_JSON={scratch}/bench.json"], TOP, check=False)
    yield Result("make bench succeeds", not done.returncode, done.stdout)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("verdicts", verdicts)
    for kernel in ("6.12",) if tier == "test" else ("6.1", "6.12", "newest"):
        for machine in (board.USUAL, board.ACPI):
            yield Check(f"accesses-{kernel}-{machine.firmware}",
                        functools.partial(_accesses, kernel, machine))
    if tier == "full":
        yield Check("bench", _bench)
