# SPDX-License-Identifier: GPL-2.0
"""The drivers' costs beside those of Linux's own, on the same kernel and models."""

from collections.abc import Sequence

from lab.bench import board, measure, recorded, report, table
from lab.harness import in_tree, kernels

PARTS = ("cost", "rest", "growth")
_NAMES = {board.USUAL: "dt", board.ACPI: "acpi", board.LARGE: "large"}
_SIDES = {"in-tree": False, "ours": True}


def _measure(parts: Sequence[str], shapes: Sequence[str]) -> tuple[table.Measured, table.Measured]:
    """Return the figures at the usual size, and on the large machine."""
    plan = measure.plan(parts, shapes)
    guests = {}
    for machine, scenarios in plan.items():
        build = measure.with_probes if "growth" in parts and machine.pmus else measure.running
        for side, ours in _SIDES.items():
            steps = measure.steps(machine, ours, scenarios)
            guests[f"{_NAMES[machine]}-{side}"] = build(machine, ours, steps)
    runs = measure.boot_all(guests)

    usual, large = table.Measured(), table.Measured()
    for machine in plan:
        measured = large if machine == board.LARGE else usual
        measured.in_tree.update(measure.figures(machine, runs[f"{_NAMES[machine]}-in-tree"]))
        measured.ours.update(measure.figures(machine, runs[f"{_NAMES[machine]}-ours"]))
    return usual, large


def run(parts: Sequence[str], shapes: Sequence[str], record: bool) -> report.Outcome:
    usual, large = _measure(parts, shapes)
    if record:
        recorded.write(usual)
    sections = [*table.accesses(usual), table.instructions(usual, recorded.read()),
                *table.others(usual)]
    if "growth" in parts:
        sections += table.growth(usual, large)
    return report.outcome(kernels.get(in_tree.KERNEL).release, sections)


def profile(shape: str, operation: str) -> str:
    """Return the instructions of the operation's last pass, by function."""
    run = measure.boot_all({"profile": measure.profiled(shape, operation)})["profile"]
    figures = measure.lines(measure.home(shape), measure.checked(run), "profile")
    counts = sorted(((count, key[2]) for key, count in figures.items()), reverse=True)
    in_modules = sum(count for count, name in counts if name.endswith("]"))
    return (f"{shape}:{operation}: {sum(figures.values())} kernel instructions, {in_modules} of "
            "them in modules\n" + "".join(f"{count:8} {name}\n" for count, name in counts))
