# SPDX-License-Identifier: GPL-2.0-only
"""Marvell's DDR counters, which saturate, over days of emulated time."""

from collections.abc import Iterator

from lab.harness.firmware import describe
from lab.harness.guest import Guest, Ktap
from lab.harness.suite import Boot, Job, Tier
from lab.tests import _clock, _facts


def for_days() -> Guest:
    base = 0x87e1_c000_0000
    device = describe.Device("DDR0", "marvell,cn10k-ddr-pmu", "", [(base, 0x10000)])
    return Guest(board=None, dts=device.dts(), cpus=1, nodes=1,
                 devices=[f"lab-marvell-ddr,variant=cn10k,base={base:#x},"
                          f"pmu=mrvl_ddr_pmu_{base:x}"],
                 # Every periodic wake-up has to be emulated.
                 append="nowatchdog sysctl.vm.compaction_proactiveness=0",
                 steps=[Ktap(f"families {_facts.LONG}")])


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Boot("for-days", _clock.steady(for_days()))
