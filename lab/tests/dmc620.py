# SPDX-License-Identifier: GPL-2.0-only
"""A DMC-620 for which firmware gives no interrupt."""

from collections.abc import Iterator

from lab.harness.firmware import describe
from lab.harness.guest import Guest, Ktap
from lab.harness.suite import Boot, Job, Tier
from lab.tests import _clock


def without_interrupt() -> Guest:
    base = 0x1000_8c00_0a00
    device = describe.Device("MC00", "", "ARMHD620", [(base, 0x200)])
    return Guest(firmware="acpi", board=None, tables=[describe.ssdt([device])],
                 devices=[f"lab-dmc620,base={base:#x},pmu=arm_dmc620_10008c000"],
                 cpus=2, nodes=1, steps=[Ktap("counting")], timeout=1800)


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Boot("without-interrupt", _clock.steady(without_interrupt()))
