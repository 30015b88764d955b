# SPDX-License-Identifier: GPL-2.0-only
"""Linux's own drivers beyond the families suite: from clean devices, and on every CoreSight.
And perf's own metrics for Yitian 710, which need a file that Linux's driver misnames."""

import math
import re
from collections.abc import Iterator
from functools import partial

from lab.harness import families, known_failures
from lab.harness.firmware import inventory
from lab.harness.guest import boot
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _facts, _linux

NEOVERSE_N2_MIDR = 0x410f_d490


def comparison() -> Iterator[Result]:
    theirs = {"associated_cpus": "0-1", "identifier": "43b", "cpumask": "0"}
    for what, change, accepted in [
        ("more files", {"address": "0x1000"}, True),
        ("another owner", {"cpumask": "2"}, True),
        ("other CPUs", {"associated_cpus": "0-3"}, False),
        ("another identifier", {"identifier": "0x43b"}, False),
    ]:
        yield inventory.same(what, not _linux.shortfall(theirs | change, theirs), accepted)
    yield inventory.same("no files", len(_linux.shortfall({}, theirs)), len(theirs))


def excuses() -> Iterator[Result]:
    """Linux's TAD driver is excused for count.restart, and not for count.once."""
    for what, outcomes, needless in [
        ("an excused case fails", [("count.restart", False)], 0),
        ("it passes", [("count.restart", True)], 1),
        ("it fails only once", [("count.restart", False), ("count.restart", True)], 0),
        ("it does not run", [("count.once", True)], 0),
    ]:
        found = known_failures.needless(known_failures.Outcome("tad", *each) for each in outcomes)
        yield inventory.same(what, len(found), needless)
    for cases, gone in (["count.restart"], False), (["count.once"], True):
        yield inventory.same(f"only {cases[0]} exists", gone, any(
            excuse.startswith("count.restart ") for excuse in known_failures.unmatched(cases)))


def perfs_drw_metrics(kernel: str, perf: bool | str) -> Iterator[Result]:
    wanted = {"ddr_read_bandwidth.all": 64.0, "ddr_write_bandwidth.all": 19.2}  # MB
    traffic = "traffic ali_drw_40021000 hif_rd=1000000 hif_wr=200000 hif_rmw=100000"
    steps = [Shell(name, f"perf stat -a -o /out/{name} -M {name} {traffic}") for name in wanted]
    # perf 6.12 takes no metric at all on a CPU for which it has none.
    run = boot(Guest(kernel, "acpi", "drw", steps, cpus=1, nodes=1, perf=perf,
                     cpu=f"{Guest.cpu},midr={NEOVERSE_N2_MIDR:#x}"))
    yield from run.results
    for name, megabytes in wanted.items():
        text = run.files.get(name, b"").decode()
        rate = re.search(rf"([\d.]+) MB/s +{name}", text)
        # perf 6.12 divides by the elapsed time, and 7.3 by its event duration_time.
        seconds = [*map(float, re.findall(r"([\d.]+) seconds time elapsed", text)),
                   *(int(ns) / 1e9 for ns in re.findall(r"(\d+) +(?:ns +)?duration_time", text))]
        yield Result(f"{name} is what was injected", any(
            rate and math.isclose(float(rate[1]) * time, megabytes, rel_tol=5e-3)
            for time in seconds), text)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("comparison", comparison)
    yield Check("excuses", excuses)
    if tier == "full":
        yield Check("perf-drw-6.12", partial(perfs_drw_metrics, "6.12", True))
        yield Check("perf-drw-newest", partial(perfs_drw_metrics, "newest", "new"))
        guests = {**families.each_once(), "coresight": Guest(firmware="acpi", board="coresight")}
        for name, guest in guests.items():
            yield Check(f"clean-{name}", partial(_facts.check_linux_from_clean, guest))
