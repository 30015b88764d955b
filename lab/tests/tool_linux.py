# SPDX-License-Identifier: GPL-2.0
"""The command under Linux's own drivers, with the same traffic as under ours."""

import dataclasses
import functools
import json
from collections.abc import Iterator

from lab.harness import in_tree
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _linux, metrics
from lab.tests._recordings import same

# Linux's driver does not say how many slices it sums, and cannot count one alone.
_ONLY_OURS = ("tad_clock",)
_DDR, _UCF = "mrvl_ddr_pmu_87e1b0000000", "nvidia_ucf_pmu_0"
# The device has eight counters, and Linux's driver opens a group of any size.
_TOO_MANY = json.dumps([{"MetricName": "ten", "Unit": "mrvl_ddr_pmu", "MetricExpr": "+".join(
    f"mrvl_ddr_pmu@event={code}@" for code in range(1, 11))}])
_STAT = "mmio-pmu stat --json -o /out/"
_MORE = [
    Shell("a large group", f"echo '{_TOO_MANY}' > ten.json &&"
                           f" {_STAT}group -n 1 -I 500 --metrics ten.json {_DDR}/ten/"),
    Shell("remote memory", f"{_STAT}remote {_UCF}/memory_read_bandwidth,ucf_remote_read_bandwidth/"
                           " ucf_memory_read_bandwidth/dst_loc_gmem/ -- model inject"
                           f" {_UCF} 0x123 1000 destination=0 {_UCF} 0x123 200 destination=1"
                           f" {_UCF} 0x123 30 destination=3")]


def _judge_more(run: Run) -> Iterator[Result]:
    group = json.loads(run.files["group"])["metrics"][0]["total"]
    yield Result("a group that would never run is split", 0 < group["measured"] < 1, str(group))
    yield same("remote memory is counted apart, and a filter replaces the default", [
        round(series["total"]["value"] * series["total"]["seconds"])
        for series in json.loads(run.files["remote"])["metrics"]], [1000, 30, 200])


def measure(guest: Guest) -> Iterator[Result]:
    pmus = _linux.bound(guest)
    board = {pmu: [formula for formula in formulas if formula.metric not in _ONLY_OURS]
             for pmu, formulas in metrics.formulas(guest).items() if pmu in pmus}
    more = _MORE if {_DDR, _UCF} <= set(pmus) else []
    run = boot(in_tree.instead(dataclasses.replace(
        guest, autoload=False, files=tool.guest_files(),
        steps=[_linux.load(pmus, clean=True), _linux.await_pmus(pmus),
               *metrics.steps(board), *more])))
    yield from run.results
    yield from metrics.judge(board, run)
    listed = json.loads(run.files["list"])["pmus"]
    # Linux's TAD and i.MX9 drivers give their PMUs no parent.
    yield same("each PMU is identified by its address, as under our drivers",
               {pmu["id"] for pmu in listed if not pmu["id"].startswith(("0x", "imx9_ddr"))}
               - {"tad"}, set())
    if more:
        yield from _judge_more(run)


def jobs(tier: Tier) -> Iterator[Job]:
    for name, guest in list(metrics.guests().items())[:None if tier == "full" else 1]:
        yield Check(name, functools.partial(measure, guest))
