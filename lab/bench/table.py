# SPDX-License-Identifier: GPL-2.0
"""The rows of the benchmark's table, and the target of each."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lab.bench.board import CORESIGHT, DEVICES, LARGE, NARROW, POLLED, TAD, USUAL, Size
from lab.bench.floor import FLOOR
from lab.bench.measure import Figures

Numbers = Sequence[float]

_OPERATIONS = {
    "enable": "enable one event",
    "read": "read it",
    "disable": "disable it",
    "run": "8 on, then off and read",
    "rerun": "the same 8 again",
    "rotation": "rotate 12 on 8 counters",
}
_USES = {"group-read": "read a group of 8", "users": "20 users of one event"}


@dataclass(frozen=True)
class Cell:
    in_tree: Numbers
    ours: Numbers
    limit: Numbers | None  # None for what is only reported

    @property
    def ratio(self) -> float | None:
        return sum(self.in_tree) / sum(self.ours) if sum(self.ours) else None

    @property
    def met(self) -> bool:
        return self.limit is None or all(0 <= got <= most
                                         for got, most in zip(self.ours, self.limit))


@dataclass(frozen=True)
class Section:
    name: str  # in JSON
    title: str
    rows: Mapping[str, Mapping[str, Cell]]  # by measure and device


@dataclass(frozen=True)
class Measured:
    in_tree: Figures
    ours: Figures

    def cell(self, device: str, operation: str, names: Sequence[str],
             limit: Numbers | None) -> Cell:
        return Cell([self.in_tree[device, operation, name] for name in names],
                    [self.ours[device, operation, name] for name in names], limit)

    def row(self, operation: str, names: Sequence[str],
            limit: Callable[[str], Numbers | None]) -> dict[str, Cell]:
        return {device: self.cell(device, operation, names, limit(device)) for device in DEVICES
                if (device, operation, names[0]) in self.ours}

    def at_most_in_tree(self, operation: str, *names: str) -> dict[str, Cell]:
        return self.row(operation, names,
                        lambda device: [self.in_tree[device, operation, name] for name in names])

    def zero(self, operation: str, name: str) -> dict[str, Cell]:
        return self.row(operation, [name], lambda _: [0])


def _writes(usual: Measured, operation: str, device: str) -> Numbers:
    return [usual.ours[device, operation, "writes"]]


def _accesses(usual: Measured) -> Iterator[Section]:
    def at_floor(operation: str) -> dict[str, Cell]:
        return usual.row(operation, ["reads", "writes"],
                         lambda device: [math.inf, FLOOR[device][operation]])

    yield Section("accesses", "Register reads+writes; target: writes at the floor",
                  {title: at_floor(operation) for operation, title in _OPERATIONS.items()})
    yield Section("accesses_in_use", "Register reads+writes; target: at most in-tree", {
        title: usual.at_most_in_tree(operation, "reads", "writes")
        for operation, title in {"perf-stat": "perf stat -I, 8 events", **_USES}.items()})
    yield Section("first_open", "Register reads+writes around a use", {
        title: usual.row(operation, ["reads", "writes"], lambda _: None)
        for operation, title in {"first-open": "open the first event",
                                 "last-close": "close the last"}.items()})
    yield Section("barriers", "Barriers; target: none without a write", {
        title: usual.row(operation, ["barriers"], functools.partial(_writes, usual, operation))
        for operation, title in {**_OPERATIONS, **_USES}.items()})
    yield Section("samples", "Counter reads; target: each counter once", {
        _USES["group-read"]: usual.row("group-read", ["counter_reads"], lambda device: [
            usual.ours[device, "group-read", "counters"]])})


def _disturbance(usual: Measured, large: Measured) -> Iterator[Section]:
    yield Section("lost", "Counts lost by a running event; target: 0", {
        "an event comes and goes": usual.zero("event-visits", "lost"),
        "a group comes and goes": usual.zero("group-visits", "lost"),
        "a counter overflows": usual.zero("overflow", "lost"),
        "a 32-bit one overflows": {CORESIGHT: usual.cell(NARROW, "overflow", ["lost"], [0])},
    })
    yield Section("lost_to_global_gate", "The same, where a group may need the global gate", {
        "it shares the counter": usual.row("group-joins", ["lost"], lambda _: None),
        "it has 127 members": {CORESIGHT: large.cell(CORESIGHT, "group-visits", ["lost"], None)},
    })
    yield Section("ipis", "Cross-CPU interrupts; target: 0",
                  {"100 reads from another CPU": usual.zero("remote-read", "interrupts")})
    yield Section("idle", "A minute with no event open; target: 0", {
        "register accesses": usual.zero("idle", "accesses"),
        "calls into the driver": usual.zero("idle", "wakeups"),
        "both, 32 bits and no IRQ": {
            CORESIGHT: usual.cell(POLLED, "idle", ["accesses", "wakeups"], [0, 0])},
    })


def _instructions(usual: Measured) -> Iterator[Section]:
    def cell(device: str, operation: str, figure: str) -> Cell:
        in_tree, ours = (figures[device, operation, figure] // figures.get(
            (device, operation, "counting"), 1) for figures in (usual.in_tree, usual.ours))
        return Cell([in_tree], [ours], None)

    titles = {**_OPERATIONS, **_USES, "users": "20 users, each that counts"}
    for name, figure, what in (("instructions", "instructions", "Kernel instructions"),
                               ("interrupts_off", "masked", "The most with interrupts off")):
        yield Section(name, what, {
            title: {device: cell(device, operation, figure) for device in DEVICES
                    if (device, operation, figure) in usual.ours}
            for operation, title in titles.items()})


def _growth(usual: Measured, large: Measured) -> Section:
    def factor(device: str, operation: str, size: float, grown: Measured = large,
               grown_operation: str = "") -> Cell:
        before = usual.cell(device, operation, ["driver"], None)
        after = grown.cell(device, grown_operation or operation, ["driver"], None)
        return Cell([after.in_tree[0] / before.in_tree[0]], [after.ours[0] / before.ours[0]],
                    [size])

    slices = LARGE.slices / USUAL.slices
    pmus = LARGE.pmus / USUAL.pmus
    counters = LARGE.counters / USUAL.counters
    return Section("growth", "Growth of the driver's instructions; target: at most the size's", {
        "10x slices: 8 on and off": {TAD: factor(TAD, "run", slices)},
        "10x slices: rotate": {TAD: factor(TAD, "rotation", slices)},
        "10x PMUs: probe all": {CORESIGHT: factor("many_pmus", "probe", pmus)},
        "10x PMUs: CPU hotplug": {CORESIGHT: factor("many_pmus", "hotplug", pmus)},
        "10x events: one off and on": {
            device: factor(device, "toggle-20", 10, usual, "toggle-200") for device in DEVICES},
        "16x counters: one off, on": {CORESIGHT: factor(CORESIGHT, "toggle", counters)},
        "16x counters: rotate": {CORESIGHT: factor(CORESIGHT, "rotation", counters)},
        "16x counters: group read": {CORESIGHT: factor(CORESIGHT, "group-read", counters)},
    })


def sections(measured: Mapping[Size, Measured]) -> list[Section]:
    usual, large = measured[USUAL], measured[LARGE]
    footprint = Section("footprint", "Footprint; target: one state", {
        "bytes for a further PMU": usual.row("probe", ["bytes"], lambda _: None),
        "hotplug states, in all": {TAD: large.cell("many_pmus", "hotplug", ["states"], [1])},
    })
    return [*_accesses(usual), *_disturbance(usual, large), *_instructions(usual),
            _growth(usual, large), footprint]


def failures(table: Sequence[Section]) -> list[str]:
    return [f"missed: {device}, {measure} ({section.title})"
            for section in table for measure, cells in section.rows.items()
            for device, cell in cells.items() if not cell.met]
