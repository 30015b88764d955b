# SPDX-License-Identifier: GPL-2.0-only
"""Two of every device: names are unique, lead back to firmware, and stay put where they can."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from lab.harness.firmware import scenario
from lab.harness.firmware.describe import (SOCKET_0, SOCKET_1, Device, Entry, Node, coresight, dts,
                                           pem, tad, tad_model)
from lab.harness.firmware.scenario import Case
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.suite import Check, Job, Result, Tier

CPUS = ("0-1", "2-3")
# Debian builds Linux's Qualcomm driver in. This is how the manual keeps it away.
NO_QCOM = "initcall_blacklist=register_qcom_l3_cache_pmu_driver"
SPARSE_PACKAGES = Shell(
    "package IDs are not socket numbers",
    "[ $(cat /sys/devices/system/cpu/cpu2/topology/physical_package_id) -gt 9 ]")


def socket_devices(socket: int, order: int) -> Iterator[tuple[Device, str, str]]:
    """Return each device with an ID of its own, its model and its name."""
    def at(number: int) -> int:
        return 0x2000_0000_0000 + (socket << 40) + (number << 24)

    def plain(name: str, compatible: str, hid: str, number: int, size: int = 0x1000) -> Device:
        return Device(f"{name}{socket}", compatible, hid, [(at(number), size)])

    yield tad(f"TAD{socket}", at(0)), tad_model(at(0)), ("tad", "tad_1")[order]
    yield pem(f"PEM{socket}", at(1)), f"lab-pem,base={at(1):#x}", f"mrvl_pcie_rc_pmu_{at(1):x}"
    for name, number in (("DDA", 2), ("DDB", 3)):
        yield (plain(name, "marvell,cn10k-ddr-pmu", "MRVL000A", number, 0x10000),
               f"lab-marvell-ddr,variant=cn10k,base={at(number):#x}",
               f"mrvl_ddr_pmu_{at(number):x}")
    yield (replace(plain("MAC", "", "FUJI200C", 4), uid=socket << 8 | 0x23),
           f"lab-fujitsu,variant=mac,base={at(4):#x}", f"mac_iod{socket}_mac2_ch3")
    yield (replace(plain("QL3", "", "QCOM8081", 5), uid=7, parent_uid=socket),
           f"lab-qcom-l3,base={at(5):#x}", f"l3cache_{socket}_7")
    yield (plain("DMC", "", "ARMHD620", 6, 0x200), f"lab-dmc620,base={at(6):#x}",
           f"arm_dmc620_{at(6) >> 12:x}")


def socket_nodes(socket: int, order: int) -> Iterator[Case]:
    """Return the CoreSight PMUs, each for DT and for the APMT."""
    cpus = f"cpus = <&cpu{2 * socket}>, <&cpu{2 * socket + 1}>;"
    for number, (model, by_dt, by_apmt) in enumerate([
        ("lab-coresight,atomic64=off", f"arm_cspmu_{order}", f"arm_cspmu_mc_{100 * socket + 40}"),
        ("lab-ampere-mcu", f"ampere_mcu_pmu_{order}", ""),
        ("lab-nvidia,variant=scf", f"nvidia_scf_pmu_{socket}", ""),
    ]):
        base = 0x3000_0000_0000 + (socket << 40) + (number << 24)
        entries: list[Entry] = [
            replace(coresight(f"CS{number}{socket}", base), more_dts=cpus),
            Node(100 * socket + 40 + number, base, affinity=(SOCKET_0, SOCKET_1)[socket])]
        for entry, pmu in zip(entries, (by_dt, by_apmt or by_dt)):
            yield Case(f"{model} on socket {socket}", entry, f"{model},base={base:#x}", pmu,
                       {"associated_cpus": CPUS[socket]})


def cases(sockets: tuple[int, int], numa: bool) -> Iterator[Case]:
    for order, socket in enumerate(sockets):
        for entry, model, pmu in socket_devices(socket, order):
            yield Case(entry.name, replace(entry, node=socket), model, pmu,
                       {"numa_node": str(socket)} if numa else {})
        yield from socket_nodes(socket, order)


def late_cpu() -> list[Result]:
    """PMUs that had to wait for their CPU are numbered as if they had not."""
    bases = [0x3000_0000_0000 + (number << 24) for number in range(8)]
    nodes = [replace(coresight(f"CS{number}", base), more_dts="cpus = <&cpu1>;")
             for number, base in enumerate(bases)]
    models = [f"lab-coresight,atomic64=off,base={base:#x},pmu=arm_cspmu_{number}"
              for number, base in enumerate(bases)]
    listed = "ls /sys/bus/event_source/devices/arm_cspmu_"
    steps = [Shell("they wait", f"! {listed}*"),
             Shell("their CPU comes", "echo 1 > /sys/devices/system/cpu/cpu1/online &&"
                   f" timeout 60 sh -c 'until {listed}7/address; do sleep 0.1; done'"),
             Ktap("probed describes")]
    return boot(Guest(board=None, cpus=2, nodes=1, append="maxcpus=1", steps=steps,
                      dts=dts(nodes), devices=models)).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("late-cpu", late_cpu)
    plain = list(cases((0, 1), numa=True))
    # The other socket first, a memory channel missing, and no NUMA
    upset = [case for case in cases((1, 0), numa=False) if case.what != "DDA1"]
    more = [("6.12", "dt"), ("6.1", "acpi"), ("newest", "acpi"), ("debug", "acpi")]
    for kernel, firmware in [("6.12", "acpi"), *(more if tier == "full" else [])]:
        machine = Guest(kernel, firmware, append=NO_QCOM,
                        steps=[SPARSE_PACKAGES] if firmware == "acpi" else [])
        if kernel == "6.12":
            yield Check(f"{kernel}-{firmware}", functools.partial(scenario.run, machine, plain))
        yield Check(f"{kernel}-{firmware}-upset", functools.partial(
            scenario.run, replace(machine, append=f"{NO_QCOM} numa=off"), upset))
