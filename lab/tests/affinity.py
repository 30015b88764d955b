# SPDX-License-Identifier: GPL-2.0-only
"""Affinities that name no CPU of this boot: by mistake, or because the boot has only one."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lab.harness.firmware import describe
from lab.harness.firmware.describe import SOCKET_0, SOCKET_1, Flags, Node
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.suite import Check, Job, Result, Tier

BASES = (0x2000_0000_0000, 0x2000_0001_0000, 0x2000_0002_0000)
COMPLAINTS = "dmesg -r | grep -v taint | grep '^<[0-4]>.*mmio_pmu'"
COMMANDS = "/sys/kernel/debug/lab_device"
# The first node's device gives way to one that also has a range at address 0.
SECOND_RANGE = f"""device=$(cat /sys/bus/event_source/devices/arm_cspmu_mc_0/platform_device) &&
modprobe lab_device && echo none > /sys/bus/platform/devices/$device/driver_override &&
echo $device > {COMMANDS}/unbind && echo $device > {COMMANDS}/add_twin"""


def machine(firmware: str, cpus: Sequence[str], nodes: Sequence[Node], bound: int) -> Guest:
    """Return a machine with a PMU for each affinity. Only the first `bound` may be touched."""
    name = "arm_cspmu_" if firmware == "dt" else "arm_cspmu_mc_"
    guest = Guest(firmware=firmware, board=None, cpus=2, devices=[
        f"lab-coresight,atomic64=off,base={base:#x},pmu={name}{number}"
        for number, base in enumerate(BASES[:bound])])
    if firmware == "acpi":
        return replace(guest, tables=[describe.apmt(nodes)])
    return replace(guest, dts=describe.dts(
        replace(describe.coresight(f"CS0{number}", base), more_dts=f"cpus = <&{cpu}>;")
        for number, (base, cpu) in enumerate(zip(BASES, cpus))))


def one_package(firmware: str) -> list[Result]:
    nodes = [Node(0, BASES[0], affinity=0), Node(1, BASES[1], affinity=0),
             Node(2, BASES[2], flags=0, affinity=0x777)]
    steps = [Ktap("probed counts"), Shell("one warning", f"[ $({COMPLAINTS} | wc -l) = 1 ]")]
    if firmware == "acpi":
        steps += [Shell("a node of one page gets a second range", SECOND_RANGE),
                  Ktap("probed counts", "which is ignored")]
    return boot(replace(machine(firmware, ["gic"] * 3, nodes, bound=3), nodes=1, steps=steps,
                        expect=["Firmware Bug.*no CPU.*the only package"])).results


def one_cpu(firmware: str) -> list[Result]:
    nodes = [Node(0, BASES[0], affinity=SOCKET_0), Node(1, BASES[1], affinity=SOCKET_1),
             Node(2, BASES[2], flags=Flags(0), affinity=1)]
    steps = [Ktap("probed counts"), Shell("no complaint", f"! {COMPLAINTS}"),
             Shell("one PMU", "[ $(ls /sys/bus/event_source/devices | grep -c cspmu) = 1 ]")]
    return boot(replace(machine(firmware, ["cpu0", "cpu1", "cpu1"], nodes, bound=1), steps=steps,
                        append="nr_cpus=1")).results


def jobs(tier: Tier) -> Iterator[Job]:
    for firmware in ("acpi", "dt") if tier == "full" else ("acpi",):
        yield Check(f"one-package-{firmware}", functools.partial(one_package, firmware))
        yield Check(f"one-cpu-{firmware}", functools.partial(one_cpu, firmware))
