# SPDX-License-Identifier: GPL-2.0
"""The cells of the benchmark's tables, and the target or aim of each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lab.bench.board import CORESIGHT, DMC620, LARGE, NARROW, PEM, POLLED, SHAPES, SMMU, TAD, USUAL
from lab.bench.floor import FLOOR, PAUSED
from lab.bench.measure import OPERATIONS, Figures

ONE_EVENT = ("enable", "read", "disable")
SEVERAL = ("run", "rerun", "rotation", "users")
# Our instructions as a multiple of Linux's
AIMS = {"one event": (ONE_EVENT, 1.15), "several events": (SEVERAL, 1.0),
        "a group read": (("group-read",), 1.3)}
# That multiple may rise by this factor over the recorded one. Unrelated kernel state moves it
# by a few percent, and a rotation's further, as its interrupt may serve other timers too.
_REGRESSION = 1.1
_ROTATION_REGRESSION = 1.2
# A counter that interrupts is read with its overflow flag. Linux's drivers leave the flag out,
# and so lose a wrap if the interrupt is late.
_FLAG_READS = {NARROW: 1, DMC620: 1, SMMU: 1}


@dataclass(frozen=True)
class Cell:
    shape: str
    measure: str
    in_tree: float | None  # None where Linux's driver cannot do it
    ours: float
    limit: float | None = None  # more fails the benchmark
    aim: float | None = None  # more is only marked

    @property
    def ratio(self) -> float | None:
        return self.ours / self.in_tree if self.in_tree else None

    @property
    def met(self) -> bool:
        return self.limit is None or 0 <= self.ours <= self.limit

    @property
    def within_aim(self) -> bool:
        return self.aim is None or self.ours <= self.aim


@dataclass(frozen=True)
class Section:
    name: str  # in JSON
    title: str
    cells: Sequence[Cell]
    as_percent: bool = False  # show how far ours is from Linux's, in place of Linux's
    row_by_measure: bool = False


@dataclass(frozen=True)
class Measured:
    in_tree: Figures = field(default_factory=dict)
    ours: Figures = field(default_factory=dict)

    def cell(self, shape: str, operation: str, *names: str) -> Cell:
        """Return the sum of some figures."""
        keys = [(shape, operation, name) for name in names]
        in_tree = sum(self.in_tree[key] for key in keys) if keys[0] in self.in_tree else None
        return Cell(shape, operation, in_tree, sum(self.ours[key] for key in keys))

    def cells(self, operations: Iterable[str], *names: str) -> list[Cell]:
        """Return a cell for each shape on which the operations were measured."""
        return [self.cell(shape, operation, *names) for operation in operations
                for shape in (*SHAPES, POLLED) if (shape, operation, names[0]) in self.ours]


def _at_most(limit: float, cells: Iterable[Cell]) -> list[Cell]:
    return [replace(cell, limit=limit) for cell in cells]


def _accesses(usual: Measured, operations: Iterable[str]) -> list[Cell]:
    def with_limit(cell: Cell) -> Cell:
        if cell.in_tree is None or cell.measure in ONE_EVENT:
            return cell
        if cell.measure in SEVERAL and cell.shape != PEM:
            return replace(cell, limit=cell.in_tree / 2)
        flags = usual.in_tree[cell.shape, cell.measure, "reads"] * _FLAG_READS.get(cell.shape, 0)
        return replace(cell, limit=cell.in_tree + flags)

    return [*map(with_limit, usual.cells(operations, "reads", "writes"))]


def _one_event(usual: Measured, shape: str) -> Cell:
    in_tree, ours = (sum(figures[shape, operation, name] for operation in ONE_EVENT
                         for name in ("reads", "writes"))
                     for figures in (usual.in_tree, usual.ours))
    return Cell(shape, "enable, read and disable", in_tree, ours,
                limit=in_tree + usual.in_tree[shape, "read", "reads"])


def accesses(usual: Measured) -> Iterator[Section]:
    """Return the sections that `make test` checks too."""
    yield Section("accesses", "Register accesses; target: half of Linux's for several events",
                  _accesses(usual, OPERATIONS))
    yield Section("writes", "Register writes; target: the floor", [
        replace(cell, limit=FLOOR[cell.shape][cell.measure])
        for cell in usual.cells(OPERATIONS, "writes")])
    yield Section("one_event", "Accesses for one event; target: one reading more than Linux",
                  [_one_event(usual, cell.shape)
                   for cell in usual.cells(["read"], "reads")])
    visits = usual.cells(["event-visits", "group-visits", "overflow"], "lost")
    yield Section("lost", "Counts lost by a bystander; target: 0, or Linux's where both pause", [
        *(replace(cell, limit=cell.in_tree if cell.shape in PAUSED else 0) for cell in visits),
        *usual.cells(["group-joins"], "lost")])


def _per_user(measured: Measured, figure: str) -> list[Cell]:
    def divided(figures: Figures) -> Figures:
        return {key: value // figures.get((*key[:2], "counting"), 1)
                for key, value in figures.items()}

    return Measured(divided(measured.in_tree), divided(measured.ours)).cells(OPERATIONS, figure)


def instructions(usual: Measured, recorded: Measured) -> Section:
    before = {(cell.shape, cell.measure): cell.ratio
              for cell in _per_user(recorded, "instructions")}
    aims = {operation: aim for operations, aim in AIMS.values() for operation in operations}

    def judged(cell: Cell) -> Cell:
        if not cell.in_tree:
            return cell
        ratio = before.get((cell.shape, cell.measure))
        margin = _ROTATION_REGRESSION if cell.measure == "rotation" else _REGRESSION
        limit = round(cell.in_tree * ratio * margin) if ratio else None
        return replace(cell, aim=cell.in_tree * aims[cell.measure], limit=limit)

    wanted = ", ".join(f"{aim - 1:+.0%} for {name}" for name, (_, aim) in AIMS.items())
    return Section("instructions", f"Kernel instructions, and how far from Linux's; aims: {wanted}",
                   [*map(judged, _per_user(usual, "instructions"))], as_percent=True)


def others(usual: Measured) -> Iterator[Section]:
    yield Section("interrupts_off", "The most instructions with interrupts off",
                  _per_user(usual, "masked"), as_percent=True)
    yield Section("barriers", "Barriers, of which each access has one",
                  usual.cells(OPERATIONS, "barriers"))
    yield Section("use", "Accesses of a whole use; target for perf-stat: Linux's, and the flags",
                  [*_accesses(usual, ["perf-stat"]),
                   *usual.cells(["first-use", "last-close"], "reads", "writes")])
    yield Section("quiet", "Cross-CPU interrupts in 100 reads, and work in an idle minute; "
                  "target: 0", _at_most(0, [*usual.cells(["remote-read"], "interrupts"),
                                            *usual.cells(["idle"], "accesses", "wakeups")]))


def growth(usual: Measured, large: Measured) -> Iterator[Section]:
    def factor(title: str, shape: str, size: float, before: Cell, after: Cell) -> Cell:
        assert before.in_tree and after.in_tree
        return Cell(shape, title, after.in_tree / before.in_tree, after.ours / before.ours, size)

    def on_large(title: str, shape: str, size: float, subject: str, operation: str) -> Cell:
        return factor(f"{size:.0f}x {title}", shape, size, usual.cell(subject, operation, "driver"),
                      large.cell(subject, operation, "driver"))

    yield Section("growth", "Growth of the driver's instructions; target: at most the size's", [
        *(on_large(f"slices: {operation}", TAD, LARGE.slices / USUAL.slices, TAD, operation)
          for operation in ("run", "rotation")),
        *(on_large(f"PMUs: {operation}", CORESIGHT, LARGE.pmus / USUAL.pmus, "many_pmus", operation)
          for operation in ("probe", "hotplug")),
        *(on_large(f"counters: {operation}", CORESIGHT, LARGE.counters / USUAL.counters, CORESIGHT,
                   operation) for operation in ("toggle", "rotation", "group-read")),
        *(factor("10x events: toggle", shape, 10, usual.cell(shape, "toggle-20", "driver"),
                 usual.cell(shape, "toggle-200", "driver")) for shape in (TAD, PEM, CORESIGHT)),
    ], row_by_measure=True)
    yield Section("scale", "Footprint and scale; target: one hotplug state", [
        *(replace(cell, measure="bytes for a further PMU")
          for cell in usual.cells(["probe"], "bytes")),
        replace(large.cell("many_pmus", "hotplug", "states"), shape=CORESIGHT,
                measure="hotplug states, in all", limit=1),
        replace(large.cell(CORESIGHT, "group-visits", "lost"),
                measure="counts lost to a group of 127"),
    ], row_by_measure=True)


def failures(sections: Iterable[Section]) -> list[str]:
    return [f"missed: {section.name} of {cell.shape}, {cell.measure}: {cell.ours:g}, "
            f"where the limit is {cell.limit:g}"
            for section in sections for cell in section.cells if not cell.met]
