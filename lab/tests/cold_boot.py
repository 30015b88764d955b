# SPDX-License-Identifier: GPL-2.0-only
"""At boot, Linux's own driver keeps a device unless it is switched off, whichever is asked for
first. lab/tests/coexistence.py has the ways to switch a running machine."""

import dataclasses
from collections.abc import Iterator, Sequence

from lab.harness import in_tree, tables
from lab.harness.firmware import inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.paths import TOP
from lab.harness.spec import Run
from lab.harness.suite import Check, Job, Result, Tier

# Of the server board, by Linux's driver and by ours. Linux's for the PEM has no DT compatible.
THEIRS = {"cn10k_tad_pmu": 1, "arm-cs-arch-pmu": 5, "mmio_pmu_pem": 4}
OURS = {"mmio_pmu_tad": 1, "mmio_pmu_cspmu": 5, "mmio_pmu_pem": 4}
# The worst order: udev may come to our modules before any of Linux's.
OURS_FIRST = Shell("ours are asked for first",
                   f"modprobe -ab {' '.join(tables.by_module(tables.read_all()))} && coldplug")
AWAIT_AMPERE = "until [ -e /sys/bus/event_source/devices/ampere_mcu_pmu_3 ]; do sleep 0.2; done"


def linux_modules() -> set[str]:
    return {driver.module for table in tables.read_all() for driver in table.linux_drivers
            if not (table.is_part or table.linux_built_in or in_tree.is_built_in(driver.module))}


def cold_boot(choices: Sequence[str], steps: Sequence[Shell]) -> Run:
    files = {"/etc/modprobe.d/choice.conf": "".join(f"{line}\n" for line in choices).encode()}
    guest = Guest(in_tree.KERNEL, "dt", "server", [OURS_FIRST, *steps], cpus=2, autoload=False,
                  modules=in_tree.modules(), qemu_args=["-global", "lab-pmu.counter-writes=on"])
    return boot(dataclasses.replace(guest, files={
        **files, "/usr/lib/modprobe.d/mmio-pmu.conf": TOP / "tools/modprobe.conf"}))


def holders(run: Run, stage: str, wanted: dict[str, int]) -> Result:
    bound = list(Inventory(run, stage).drivers.values())
    return same(f"{stage}: the devices of each driver",
                {name: bound.count(name) for name in {*THEIRS, *OURS} if name in bound}, wanted)


def linux_keeps() -> Iterator[Result]:
    """Linux's CoreSight driver defers Ampere's devices until their module has loaded."""
    run = cold_boot(["install ampere_cspmu false"], [
        inventory.step("deferred"),
        Shell("Ampere's module comes",
              f"modprobe -i ampere_cspmu && timeout 120 sh -c '{AWAIT_AMPERE}'"),
        inventory.step("booted")])
    yield from run.results
    yield holders(run, "deferred", {**THEIRS, "arm-cs-arch-pmu": 1})
    yield holders(run, "booted", THEIRS)
    yield same("every family's own driver was loaded",
               linux_modules() - Inventory(run, "deferred").modules, set())


def switched_off() -> Iterator[Result]:
    run = cold_boot([f"blacklist {name}" for name in sorted(linux_modules())],
                    [inventory.step("booted"), Ktap("probed counts")])
    yield from run.results
    yield holders(run, "booted", OURS)
    yield same("none of Linux's drivers was loaded",
               linux_modules() & Inventory(run, "booted").modules, set())


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("linux-keeps", linux_keeps)
    yield Check("switched-off", switched_off)
