# SPDX-License-Identifier: GPL-2.0-only
"""Each family's facts, under the project's driver and under Linux's own."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lab.harness import boards, families, tables
from lab.harness.firmware import describe, inventory
from lab.harness.guest import Guest, Ktap, Run
from lab.harness.suite import Boot, Check, Job, Result, Tier
from lab.tests import _clock, _facts

ONLY_IN_FULL = (_facts.LONG,)


def folders() -> Iterator[Result]:
    booted = {name for firmware in ("dt", "acpi") for name in families.machines(firmware)}
    for table in tables.read_all():
        folder = boards.FAMILIES / table.name
        yield Result(f"{table.name} has a folder with its sysfs and a board",
                     (folder / "sysfs").exists() and table.name in booted,
                     f"{folder} needs sysfs, devices, and board.dts or tables")


def all_mechanisms(guest: Guest) -> Guest:
    return _clock.steady(replace(guest, timeout=2400, steps=[
        Ktap("counting --distinct", "counting"),
        Ktap("SEED=1 OPERATIONS=200 random --distinct", "random")]))


def dmc620_without_interrupt() -> Guest:
    base = 0x1000_8c00_0a00
    device = describe.Device("MC00", "", "ARMHD620", [(base, 0x200)])
    return Guest(firmware="acpi", board=None, tables=[describe.ssdt([device])],
                 devices=[f"lab-dmc620,base={base:#x},pmu=arm_dmc620_10008c000"],
                 cpus=2, nodes=1, steps=[Ktap("counting")], timeout=1800)


def ddr_for_days() -> Guest:
    base = 0x87e1_c000_0000
    device = describe.Device("DDR0", "marvell,cn10k-ddr-pmu", "", [(base, 0x10000)])
    return Guest(board=None, dts=device.dts(), cpus=1, nodes=1,
                 devices=[f"lab-marvell-ddr,variant=cn10k,base={base:#x},"
                          f"pmu=mrvl_ddr_pmu_{base:x}"],
                 # Every periodic wake-up has to be emulated.
                 append="nowatchdog sysctl.vm.compaction_proactiveness=0",
                 steps=[Ktap(f"families {_facts.LONG}")])


def unsupported(firmware: str) -> Guest:
    return Guest(firmware=firmware, board="bad-nvidia",
                 expect=["instance_id"],
                 steps=[inventory.step(), Ktap("counting /count.once")])


def only_ucf_is_bound(run: Run) -> Iterator[Result]:
    found = inventory.Inventory(run)
    yield inventory.same("only the supported device has a PMU", list(found.pmus),
                         ["nvidia_ucf_pmu_0"])
    yield inventory.same("the other is unbound",
                         list(found.drivers.values()).count("mmio_pmu_cspmu"), 1)
    yield inventory.same("it gets one message", run.dmesg.count("instance_id"), 1)


def check_jobs() -> Iterator[Job]:
    for name, guest in families.described_by("dt").items():
        yield Check(name, partial(_facts.check, guest, linux=False, clean=False))


def _full_jobs() -> Iterator[Job]:
    for firmware in ("dt", "acpi"):
        for name in families.machines(firmware):
            yield Check(f"only-{name}-{firmware}",
                        partial(_facts.check, Guest(firmware=firmware, board=name)))
    for name, guest in families.each_once().items():
        for kernel in ("6.1", "debug", "newest"):
            yield Boot(f"mechanisms-{kernel}-{name}", all_mechanisms(replace(guest, kernel=kernel)),
                       _clock.polls_were_in_time)
        for kernel in ("6.12-rt", "6.12-16k"):
            yield Check(f"{kernel}-{name}",
                        partial(_facts.check, replace(guest, kernel=kernel), linux=False))
    yield Boot("unsupported-acpi", unsupported("acpi"), only_ucf_is_bound)
    for name, guest in (("dmc620-without-interrupt", dmc620_without_interrupt()),
                        ("ddr-for-days", ddr_for_days())):
        yield Boot(name, _clock.steady(guest), _clock.polls_were_in_time)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("folders", folders)
    yield from check_jobs()
    for name, guest in families.each_once().items():
        yield Check(name, partial(_facts.check, guest))
    yield Boot("unsupported-dt", unsupported("dt"), only_ucf_is_bound)
    if tier == "full":
        yield from _full_jobs()
