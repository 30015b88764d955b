# SPDX-License-Identifier: GPL-2.0-only
"""Beside Linux's own drivers, a device has one driver and one PMU, and the manual's ways to choose
between them work. So do the lines that `mmio-pmu list` prints for a running machine."""

import functools
import json
from collections.abc import Iterator

from lab.harness import boards, families, in_tree
from lab.harness.firmware import inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.spec import Run
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _linux, cold_boot

OURS = ("mmio_pmu_tad", "mmio_pmu_pem", "mmio_pmu_cspmu")
THEIRS = ("marvell_cn10k_tad_pmu", "marvell_pem_pmu", "arm_cspmu_module", "ampere_cspmu")
# Linux 7.3 gives the TAD's ACPI ID to this one too.
THEIR_DDR = "marvell_cn10k_ddr_pmu"
THEIR_DRIVERS = ("cn10k_tad_pmu", "pem-pmu", "arm-cs-arch-pmu")
DEVICES = (1, 4, 5)  # that each of the three drivers has on the board
A_PEM = {"dt": "8e0000005000.pmu", "acpi": "MRVL000E:00"}
# Linux's driver defers these until their module has loaded, and then probes in the background.
AWAIT_AMPERE = ("timeout 120 sh -c 'until [ -e /sys/bus/event_source/devices/ampere_mcu_pmu_3 ]; "
                "do sleep 0.2; done'")
# An unload and the load on the next line are a pair, which many devices share.
AS_PRINTED = Shell("the printed commands", """mmio-pmu list | awk '/^ +modprobe -r/ {
                   getline load; if (!seen[$0 load]++) print $0 "\\n" load }' | sh -ex""")


def load(*modules: str) -> str:
    return f"modprobe -a {' '.join(modules)}"


def blacklist(*modules: str) -> str:
    return ("mkdir -p /etc/modprobe.d && "
            f"printf 'blacklist %s\\n' {' '.join(modules)} > /etc/modprobe.d/choice.conf")


def stage(name: str, *commands: str) -> list[Shell]:
    return [Shell(f"prepare: {name}", " && ".join(commands)), inventory.step(name)]


def steps(firmware: str) -> list[Shell]:
    """Linux's TAD driver binds last, as it spoils the device for the rest of the boot."""
    override = f"/sys/bus/platform/devices/{A_PEM[firmware]}/driver_override"
    return [
        *stage("ours first", load(*OURS), load(*THEIRS, THEIR_DDR)),
        Ktap("probed counts", "ours count"),
        *stage("theirs blacklisted", "unload-drivers.sh", blacklist(*THEIRS, THEIR_DDR),
               "coldplug"),
        *stage("ours blacklisted", "unload-drivers.sh", blacklist(*OURS, THEIR_DDR),
               f"echo mmio_pmu_pem > {override}", "coldplug", AWAIT_AMPERE),
        *stage("theirs first", load(*OURS)),
        # The deferred probes number Linux's Ampere PMUs in no fixed order.
        Ktap("LAB_IN_TREE=1 probed counts '!ampere'", "theirs count"),
        *stage("after theirs", "unload-drivers.sh", load(*OURS)),
    ]


def judge(run: Run, firmware: str) -> Iterator[Result]:
    def holds(name: str, ours: tuple[int, ...], theirs: tuple[int, ...]) -> Iterator[Result]:
        found = Inventory(run, name)
        bound = list(found.drivers.values())
        yield same(f"{name}: the devices of each driver",
                   tuple(map(bound.count, (*OURS, *THEIR_DRIVERS))), (*ours, *theirs))
        yield same(f"{name}: one PMU for each", len(found.pmus), sum(ours) + sum(theirs))

    # Linux's PEM driver has no DT compatible, and driver_override keeps it from one PEM.
    their_pems = 3 if firmware == "acpi" else 0
    yield from holds("ours first", DEVICES, (0, 0, 0))
    yield from holds("theirs blacklisted", DEVICES, (0, 0, 0))
    yield same("theirs blacklisted: they do not load",
               Inventory(run, "theirs blacklisted").modules & {*THEIRS, THEIR_DDR}, set())
    yield from holds("ours blacklisted", (0, 0, 0), (1, their_pems, 5))
    yield from holds("theirs first", (0, 4 - their_pems, 0), (1, their_pems, 5))
    yield from holds("after theirs", (0, 4, 5), (0, 0, 0))


def check(firmware: str) -> Iterator[Result]:
    run = boot(Guest(in_tree.KERNEL, firmware, "server", steps(firmware), cpus=2, autoload=False,
                     modules=in_tree.modules(), qemu_args=["-global", "lab-pmu.counter-writes=on"],
                     expect=["mmio_pmu_tad .* is too short"]))
    yield from run.results
    yield from judge(run, firmware)


def every_family(guest: Guest) -> Iterator[Result]:
    theirs = _linux.bound(guest)
    not_ours = (f"$(for pmu in {' '.join(boards.pmus(guest))}; do "
                "[ -e /sys/bus/event_source/devices/$pmu/platform_device ] || echo !$pmu/; done)")
    run = cold_boot.cold_boot(guest, [
        Shell("clean devices", "model reset all"), cold_boot.OURS_FIRST, _linux.await_pmus(theirs),
        cold_boot.LIST, AS_PRINTED, inventory.step("switched"),
        *stage("theirs again", load(*sorted(cold_boot.linux_modules()))),
        Ktap(f"probed counts {not_ours}", "ours count")])
    yield from run.results

    advised = [device["device"] for device in json.loads(run.files["list"])["unbound"]
               if "modprobe -r" in device["advice"]]
    switched, again = Inventory(run, "switched"), Inventory(run, "theirs again")
    left = [name for name in advised if not switched.drivers.get(name, "").startswith("mmio_pmu")]
    yield Result(f"ours have the {len(advised)} devices that need no reboot",
                 bool(advised) and not left, " ".join(left))
    yield same("no PMU is lost or renamed", set(theirs) - set(switched.pmus), set())
    yield same("Linux's drivers, loaded again, take nothing and add no PMU",
               (again.drivers, sorted(again.pmus)), (switched.drivers, sorted(switched.pmus)))


def jobs(tier: Tier) -> Iterator[Job]:
    for firmware in ("acpi", "dt") if tier == "full" else ():
        yield Check(firmware, functools.partial(check, firmware))
        # Later boards hold variants, of which Linux drives only a TAD. Its switch takes a reboot.
        guest = families.described_by(firmware)[f"{firmware}-1"]
        yield Check(f"families-{firmware}", functools.partial(every_family, guest))
