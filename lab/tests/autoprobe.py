# SPDX-License-Identifier: GPL-2.0-only
"""From a cold boot, modprobe finds the drivers, and each kind of firmware gives the same PMUs."""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace

from lab.harness import cache, families, process
from lab.harness.firmware import inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.paths import TOP
from lab.harness.spec import Run
from lab.harness.suite import Boot, Check, Job, Result, Tier

SERVER_MODULES = {"mmio_pmu", "mmio_pmu_apmt", "mmio_pmu_tad", "mmio_pmu_pem", "mmio_pmu_cspmu"}
SERVER_PMUS = 10
# Of the coresight board, by ACPI
SHAPES = {
    "arm_cspmu_mc_20": {"firmware_path": "APMT:20", "identifier": "1000043b",
                        "associated_cpus": "0-1"},
    "arm_cspmu_mc_26": {"identifier": "7771243b"},
    "arm_cspmu_mc_27": {"identifier": "1072343b"},
    "arm_cspmu_mc_31": {"associated_cpus": "2-3"},
    "arm_cspmu_acpi_ACPI0007_1": {"associated_cpus": "1", "cpumask": "1"},
}


def interfaces(run: Run) -> dict[str, dict[str, str]]:
    """Return the files that must not depend on the firmware, by the PMU's address."""
    return {files["address"]: {name: text for name, text in files.items()
                               if name.startswith(("format/", "events/", "caps/", "identifier"))}
            for files in Inventory(run).pmus.values()}


def counts(run: Run) -> list[str]:
    return re.findall(r"counted (.*)", run.output["probed"])


def boot_server(kernel: str, firmware: str) -> Run:
    return boot(Guest(kernel, firmware, "server", cpus=2, autoload=False, steps=[
        inventory.step("cold"), Shell("coldplug", "coldplug"), inventory.step(), Ktap("probed"),
        *([Shell("keep the tree", "cp /sys/firmware/fdt /out")] if firmware == "dt" else [])]))


def check_live_tree(run: Run) -> Result:
    with cache.scratch() as directory:
        (directory / "fdt").write_bytes(run.files["fdt"])
        done = process.run(["make", "dtbs_check", f"DTB={directory}/fdt"], TOP, check=False)
    return Result("make dtbs_check passes the guest's /sys/firmware/fdt",
                  f"checked: {SERVER_PMUS}; problems: 0" in done.stdout, done.stdout)


def check_server(kernel: str) -> Iterator[Result]:
    dt, acpi = boot_server(kernel, "dt"), boot_server(kernel, "acpi")
    for firmware, run in (("dt", dt), ("acpi", acpi)):
        found = Inventory(run)
        # The DDR driver shares the TAD's ACPI ID.
        modules = SERVER_MODULES | ({"mmio_pmu_ddr"} if firmware == "acpi" else set())
        for result in (*run.results,
                       same("nothing is loaded at first", Inventory(run, "cold").modules, set()),
                       same("the right modules load", found.modules, modules),
                       same("each device has one PMU", len(found.pmus), SERVER_PMUS)):
            yield Result(f"{firmware}: {result.name}", result.ok, result.detail)
    yield check_live_tree(dt)
    yield same("DT and ACPI give the same counts", counts(acpi), counts(dt) or "some")
    yield same("DT and ACPI give the same events and formats", interfaces(acpi), interfaces(dt))


def judge_apmt(run: Run) -> Iterator[Result]:
    found = Inventory(run)
    yield same("the right modules load", found.modules,
               {"mmio_pmu", "mmio_pmu_apmt", "mmio_pmu_cspmu"})
    for pmu, files in SHAPES.items():
        yield same(f"{pmu} is as its node says", found.files(pmu, *files), files)


def jobs(tier: Tier) -> Iterator[Job]:
    for kernel in ["6.1", "6.12", "newest"] if tier == "full" else ["6.1"]:
        yield Check(f"server-{kernel}", functools.partial(check_server, kernel))
    for kernel in ["6.1", "6.12", *(["newest"] if tier == "full" else [])]:
        yield Boot(f"apmt-{kernel}",
                   Guest(kernel, "acpi", "coresight", [inventory.step(), Ktap("probed")]),
                   judge_apmt)
    for kernel in ["6.1", *(["newest"] if tier == "full" else [])]:
        for name, guest in families.each_once().items():
            yield Boot(f"families-{kernel}-{name}",
                       replace(guest, kernel=kernel, steps=[Ktap("probed")]))
