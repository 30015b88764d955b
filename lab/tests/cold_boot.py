# SPDX-License-Identifier: GPL-2.0-only
"""At boot, Linux's own driver keeps a device, whichever is asked for first, until the lines that
`mmio-pmu list` prints switch it off. lab/tests/coexistence.py switches a running machine."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lab.harness import boards, families, in_tree, kernels, modules, tables
from lab.harness.firmware import inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.install import tool
from lab.harness.paths import TOP
from lab.harness.spec import Run
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _linux

# Of the server board, by Linux's driver and by ours. Linux's for the PEM has no DT compatible.
THEIRS = {"cn10k_tad_pmu": 1, "arm-cs-arch-pmu": 5, "mmio_pmu_pem": 4}
OURS = {"mmio_pmu_tad": 1, "mmio_pmu_cspmu": 5, "mmio_pmu_pem": 4}
# The worst order: udev may come to our modules before any of Linux's.
OURS_FIRST = Shell("ours are asked for first",
                   f"modprobe -ab {' '.join(tables.by_module(tables.read_all()))} && coldplug")
AWAIT_AMPERE = "until [ -e /sys/bus/event_source/devices/ampere_mcu_pmu_3 ]; do sleep 0.2; done"
LIST = Shell("list", "mmio-pmu list --json > /out/list")


def linux_modules() -> set[str]:
    return {driver.module for table in tables.read_all() for driver in table.linux
            if not (table.is_part or driver.built_in or in_tree.is_built_in(driver.module))}


def _always_built_in() -> set[str]:
    return {driver.module for table in tables.read_all() for driver in table.linux
            if driver.built_in}


def cold_boot(guest: Guest, steps: Sequence[Shell], parameters: Sequence[str] = ()) -> Run:
    """With `drivers` off, the board's own kernel parameters stay away."""
    ours = sorted(modules.build(kernels.get(in_tree.KERNEL)).glob("*.ko"))
    theirs = [path for path in in_tree.modules() if path.stem not in _always_built_in()]
    return boot(replace(
        guest, kernel=in_tree.KERNEL, steps=steps, autoload=False, append=" ".join(parameters),
        drivers=False, modules=[*theirs, *ours],
        qemu_args=["-global", "lab-pmu.counter-writes=on"],
        files={**tool.guest_files(),
               "/usr/lib/modules-load.d/mmio-pmu.conf": TOP / "acpi/mmio-pmu.conf",
               "/usr/lib/modprobe.d/mmio-pmu.conf": TOP / "tools/modprobe.conf"}))


def printed(run: Run, *starts: str) -> list[str]:
    """Return the lines to type that begin so, each once."""
    lines = (line.strip() for device in json.loads(run.files["list"])["unbound"]
             for line in device["advice"].splitlines() if line.startswith("    "))
    return list(dict.fromkeys(line for line in lines if line.startswith(starts)))


def reboot_as_advised(guest: Guest, before: Run) -> Run:
    typed = Shell("the printed commands", " && ".join(
        ["mkdir -p /etc/modprobe.d", *printed(before, "echo blacklist")]))
    return cold_boot(guest, [typed, OURS_FIRST, inventory.step("switched"), Ktap("probed counts")],
                     printed(before, "initcall_blacklist=", "mmio_pmu.bind="))


def blacklisted(run: Run) -> set[str]:
    return set(re.findall(r"blacklist (\w+)", " ".join(printed(run, "echo blacklist"))))


def in_manual(devices: str = "") -> set[str]:
    """Return the modules that the manual's table gives for the devices that match a pattern."""
    page = (TOP / "Documentation/install.rst").read_text()
    table = page[page.index("BEGIN make generate: drivers"):]
    return set(re.findall(rf"^(?:{devices})[^`\n]*``(\w+)`` +``\w+``$", table, re.M))


def holders(run: Run, stage: str, wanted: dict[str, int]) -> Result:
    bound = list(Inventory(run, stage).drivers.values())
    return same(f"{stage}: the devices of each driver",
                {name: bound.count(name) for name in {*THEIRS, *OURS} if name in bound}, wanted)


def server() -> Iterator[Result]:
    """Linux's CoreSight driver defers Ampere's devices until their module has loaded."""
    guest = Guest(cpus=2)
    run = cold_boot(guest, [
        Shell("Ampere's module is held back", "mkdir -p /etc/modprobe.d && "
              "echo install ampere_cspmu false > /etc/modprobe.d/late.conf"),
        OURS_FIRST, inventory.step("deferred"),
        Shell("Ampere's module comes",
              f"modprobe -i ampere_cspmu && timeout 120 sh -c '{AWAIT_AMPERE}'"),
        inventory.step("booted"), LIST])
    yield from run.results
    yield holders(run, "deferred", {**THEIRS, "arm-cs-arch-pmu": 1})
    yield holders(run, "booted", THEIRS)
    yield same("every family's own driver was loaded",
               linux_modules() - Inventory(run, "deferred").modules, set())
    yield Result("without an APMT, mmio_pmu_apmt is not loaded",
                 "mmio_pmu_apmt" not in Inventory(run, "booted").modules)
    yield same("the manual's table names the modules that the next boot blacklists",
               in_manual("Ampere|Marvell LLC-TAD"), blacklisted(run))

    run = reboot_as_advised(guest, run)
    yield from run.results
    yield holders(run, "switched", OURS)
    yield same("the drivers that were in the way are not loaded, and the others are",
               linux_modules() - Inventory(run, "switched").modules,
               {"marvell_cn10k_tad_pmu", "arm_cspmu_module"})


def pmus_of(run: Run, stage: str, ours: bool) -> list[str]:
    """Only our PMUs have this file."""
    return sorted(name for name, files in Inventory(run, stage).pmus.items()
                  if ("platform_device" in files) == ours)


def every_family(guest: Guest) -> Iterator[Result]:
    theirs = _linux.bound(guest)
    run = cold_boot(guest, [Shell("clean devices", "model reset all"), OURS_FIRST,
                            _linux.await_pmus(theirs), inventory.step("booted"), LIST])
    yield from run.results
    yield same("Linux's drivers have all that they have without ours",
               pmus_of(run, "booted", ours=False), sorted(theirs))
    yield same("the manual's table has each module that the next boot blacklists",
               blacklisted(run) - in_manual(), set())

    run = reboot_as_advised(guest, run)
    yield from run.results
    yield same("after the printed lines, ours have every device",
               pmus_of(run, "switched", ours=True), sorted(boards.pmus(guest)))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("server", server)
    for firmware in ("acpi", "dt") if tier == "full" else ():
        for name, guest in families.described_by(firmware).items():
            yield Check(name, functools.partial(every_family, guest))
