# SPDX-License-Identifier: GPL-2.0-only
"""perf's own metrics for Yitian 710, which need a file that Linux's driver misnames."""

import math
import re
from collections.abc import Iterator
from functools import partial

from lab.harness.guest import boot
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier

NEOVERSE_N2_MIDR = 0x410f_d490


def perfs_metrics(kernel: str, perf: bool | str) -> Iterator[Result]:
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
    if tier == "full":
        yield Check("perf-6.12", partial(perfs_metrics, "6.12", True))
        yield Check("perf-newest", partial(perfs_metrics, "newest", "new"))
