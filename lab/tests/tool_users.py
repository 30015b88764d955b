# SPDX-License-Identifier: GPL-2.0
"""The command beside a second user, under those of Linux's drivers that let users clash.

The traffic is steady, so every value that is not missing has to be its rate.
"""

import dataclasses
import functools
import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from lab.harness import in_tree
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _linux

_STAT = "mmio-pmu stat --json -I 1000 -o /out/"
_RATE = 1_000_000
# A value that was counted in turns is an estimate, and the emulator's time is uneven.
_TOLERANCE = 0.1
_CN10K, _ODYSSEY = "mrvl_ddr_pmu_87e1c0000000", "mrvl_ddr_pmu_87e1b0000000"
_IMX93, _IMX95, _L3C = "imx9_ddr0", "imx9_ddr1", "hisi_sccl9_l3c4"
_AXI_ID_5 = "eddrtq_pm_rd_beat_filt,axi_id=5,axi_mask=0xff"


class Case(NamedTuple):
    pmu: str
    flows: list[str]  # for "model flow"; only the first is ours to count
    ours: str  # the terms of an event
    theirs: str
    resets: bool = False  # the driver leaves no way to keep our count


_DDR_CASES = {
    "CN10K-fixed": Case(_CN10K, [f"101 {_RATE}"], "ddr_ddr_reads", "ddr_ddr_reads"),
    "CN10K-programmable": Case(_CN10K, [f"1 {_RATE}"], "event=1", "event=2")}
_TAD_CASES = {
    "TAD": Case("tad", [f"0x20 {_RATE}", f"1 {_RATE}"], "tad_tag_rd", "tad_hit_any", resets=True)}
_IMX_CASES = {
    "i.MX93": Case(_IMX93, [f"0x449 {_RATE} axi=5", f"0x449 {_RATE} axi=6"], _AXI_ID_5, "cycles"),
    "i.MX95": Case(_IMX95, [f"0x549 {_RATE}"], "eddrtq_pm_rd_beat_filt0", "eddrtq_pmon_full")}
_ACPI_CASES = {
    "Odyssey": Case(_ODYSSEY, [f"101 {_RATE}"], "ddr_ddr_reads", "ddr_ddr_reads"),
    "Kunpeng": Case(_L3C, [f"0x20 {_RATE} request=5", f"0x20 {_RATE} request=7"],
                    "event=0x20,tt_req=5", "event=0x21,tt_req=6")}

# It comes and goes in the middle of intervals, where a loss is largest.
_VISIT = """
    lines() { wc -l < $1; }
    await() { n=$(($(lines $1) + $2)); until [ $(lines $1) -ge $n ]; do sleep .05; done; }
    await $1 1; sleep .3
    $2
    await $1 4"""


def _visited(name: str, case: Case, visitor: str) -> str:
    flows = " ".join(f"{case.pmu} {each}" for each in case.flows)
    return (f"model disarm all && model flow {flows} && {_STAT}{name} {case.pmu}/{case.ours}/ --"
            f" timeout 100 sh -c '{_VISIT}' sh /out/{name} '{visitor}'")


def _step(name: str, case: Case) -> Shell:
    ours, theirs = f"{case.pmu}/{case.ours}/", f"{case.pmu}/{case.theirs}/"
    command = _visited(name, case, f"{_STAT}{name}.second -n 2 {theirs}")
    if name in _IMX_CASES:
        command += f" && {_STAT}{name}.both -n 1 {ours} {theirs}"
    return Shell(name, command)


def _totals(run: Run, name: str) -> list[Any]:
    return [json.loads(line)["metrics"][0]["total"] for line in run.files[name].splitlines()]


def _is_right(total: Any) -> bool:
    return total["value"] is not None and math.isclose(
        total["value"], _RATE * total["seconds"], rel_tol=_TOLERANCE)


def _judge(run: Run, name: str, case: Case) -> Iterator[Result]:
    # The last interval is cut short.
    totals = _totals(run, name)[:-1]
    missing = [total for total in totals if total.get("reason") == "reset"]
    yield Result(f"{name}: each value is the traffic, or is missing for a reset",
                 all(_is_right(total) or total in missing for total in totals), str(totals))
    if case.resets:
        yield Result(f"{name}: the reset is noticed, and the second user is named", any(
            "another user" in total["detail"] for total in missing), str(totals))
    yield Result(f"{name}: it counts all the time once it is alone again",
                 _is_right(totals[-1]) and totals[-1]["measured"] == 1, str(totals))
    second = _totals(run, f"{name}.second")
    yield Result(f"{name}: the second user gets to count",
                 second[-1]["value"] is not None, str(second))
    if name in _IMX_CASES:
        [both] = _totals(run, f"{name}.both")
        yield Result(f"{name}: a later event of our own leaves the filter alone",
                     _is_right(both), str(both))


def _boot(version: str, guest: Guest, pmus: list[str], steps: list[Shell]) -> Run:
    steps = [_linux.load(_linux.bound(guest), clean=True), _linux.await_pmus(pmus), *steps]
    return boot(in_tree.instead(dataclasses.replace(
        guest, autoload=False, files=tool.guest_files(), steps=steps), version))


def measure(version: str, guest: Guest, cases: dict[str, Case]) -> Iterator[Result]:
    run = _boot(version, guest, [case.pmu for case in cases.values()],
                [_step(*each) for each in cases.items()])
    yield from run.results
    for name, case in cases.items():
        yield from _judge(run, name, case)


def pinned() -> Iterator[Result]:
    """The loss cannot be seen, so only the recovery is checked."""
    visitor = f"perf stat -a -e {_CN10K}/ddr_ddr_reads/D sleep 1"
    run = _boot("6.12", Guest(board="ddr", perf=True), [_CN10K],
                [Shell("perf visits", _visited("pinned", _DDR_CASES["CN10K-fixed"], visitor))])
    yield from run.results
    totals = _totals(run, "pinned")[:-1]
    yield Result("counting resumes after a pinned event has left", _is_right(totals[-1]),
                 str(totals))


def jobs(tier: Tier) -> Iterator[Job]:
    marvell = Guest(board="ddr+tad"), {**_DDR_CASES, **_TAD_CASES}
    machines = {"marvell-6.12": ("6.12", *marvell)}
    if tier == "full":
        machines |= {"marvell-6.1": ("6.1", *marvell), "marvell-newest": ("newest", *marvell),
                     "imx9": ("newest", Guest(board="imx9_ddr"), _IMX_CASES),
                     "acpi": ("newest", Guest(firmware="acpi", board="ddr+hisi"), _ACPI_CASES)}
        yield Check("pinned", pinned)
    for name, machine in machines.items():
        yield Check(name, functools.partial(measure, *machine))
