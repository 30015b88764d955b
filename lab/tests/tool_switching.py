# SPDX-License-Identifier: GPL-2.0
"""The lines with which `mmio-pmu list` gives a device to our driver. cold_boot.py boots them."""

import json
from collections.abc import Iterator, Mapping

from lab.harness.install import fake_sysfs
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same

_DDRC = "initcall_blacklist=hisi_ddrc_pmu_module_init"
_HISI_IS_LOADED = {"sys/module/mmio_pmu_hisi/refcnt": "0"}


def _blacklist(module: str) -> str:
    return f"echo blacklist {module} >> /etc/modprobe.d/in-tree-pmu.conf"


def _fill(at: FakeSysfs, devices: Mapping[str, str], files: Mapping[str, str]) -> None:
    """`devices` gives the driver of each ACPI device: "", "NAME" if built in, or "NAME.ko".

    Among the files, "on disk" and "built in" name a module of the kernel."""
    for device, driver in devices.items():
        name = driver.removesuffix(".ko")
        at.add_device(device, f"acpi:{device.partition(':')[0]}:", name)
        link = at.top / f"sys/bus/platform/drivers/{name}/module"
        if name and not link.is_symlink():
            at.write(f"sys/bus/platform/drivers/{name}/uevent", "")
            at.write(f"sys/module/{name}/{'uevent' if name == driver else 'refcnt'}", "0")
            link.symlink_to(at.top / "sys/module" / name)
    for name, content in files.items():
        if name == "on disk":
            at.install_modules(content)
        elif name == "built in":
            at.install_modules(built_in=[content])
        else:
            at.write(name, content)


def _lines(devices: Mapping[str, str], files: Mapping[str, str]) -> list[str]:
    """Return what is to be typed for the first device."""
    with fake_sysfs.empty() as at:
        _fill(at, devices, files)
        advice, = (each["advice"] for each in json.loads(at.run("mmio-pmu list --json").stdout)[
            "unbound"] if each["device"] == next(iter(devices)))
    return [line.strip() for line in advice.splitlines() if line.startswith("    ")]


def lines() -> Iterator[Result]:
    tad, ddr = "marvell_cn10k_tad_pmu", "marvell_cn10k_ddr_pmu"
    cases: dict[str, tuple[dict[str, str], dict[str, str], list[str]]] = {
        "built in": ({"QCOM8081:00": "l3"}, {},
                     ["initcall_blacklist=register_qcom_l3_cache_pmu_driver"]),
        "one of a family's drivers": ({"HISI0274:00": "pa", "HISI0213:00": "l3c"}, {},
                                      ["initcall_blacklist=hisi_pa_pmu_module_init"]),
        "a module with a user": (
            {"ARMHD620:00": "theirs.ko"},
            {"sys/module/theirs/holders/user": "", "sys/module/mmio_pmu_dmc620/refcnt": "0"},
            ["modprobe -r user theirs mmio_pmu_dmc620", "modprobe mmio_pmu_dmc620 --ignore-install",
             _blacklist("theirs")]),
        "two modules match": ({"MRVL000B:00": f"{tad}.ko"}, {"on disk": ddr},
                              [_blacklist(tad), _blacklist(ddr)]),
        "a module and a built-in driver match": (
            {"MRVL000B:00": f"{tad}.ko"}, {"built in": ddr},
            [_blacklist(tad), "initcall_blacklist=cn10k_ddr_pmu_init"]),
        "on request, and all have a driver": ({"HISI0233:00": "ddrc", "HISI0233:01": "ddrc"}, {},
                                              [f"{_DDRC} mmio_pmu.bind=HISI0233"]),
        "on request, and one has none": (
            {"HISI0233:00": "ddrc", "HISI0233:01": "", "HISI0233:02": "ddrc"}, {},
            [f"{_DDRC} mmio_pmu.bind=HISI0233:00,HISI0233:02"]),
        "on request, under a module": (
            {"HISI0233:00": "hisi_uncore_ddrc_pmu.ko"}, {},
            [_blacklist("hisi_uncore_ddrc_pmu"), "mmio_pmu.bind=HISI0233"]),
        "a later version needs no request": ({"HISI0234:00": "ddrc"}, {}, [_DDRC]),
        "not requested": (
            {"HISI0233:01": "", "HISI0233:00": "mmio_pmu_hisi.ko", "HISI0233:02": ""},
            {"sys/module/mmio_pmu/parameters/bind": "HISI0233:00\n"},
            ["mmio_pmu.bind=HISI0233:00,HISI0233:01"]),
        "requested, but refused": (
            {"HISI0233:00": ""},
            {**_HISI_IS_LOADED, "sys/module/mmio_pmu/parameters/bind": "HISI0233\n"},
            ["echo HISI0233:00 > /sys/bus/platform/drivers_probe"]),
        "left to a driver whose probe failed": (
            {"HISI0213:00": "", "HISI0213:01": "l3c"},
            {**_HISI_IS_LOADED,
             "dev/kmsg": "6,1,1,-;mmio_pmu_hisi HISI0213:00: left to the driver l3c\n"},
            ["initcall_blacklist=hisi_l3c_pmu_module_init"]),
    }
    for name, (devices, files, wanted) in cases.items():
        yield same(name, _lines(devices, files), wanted)


def text() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        _fill(at, {f"QCOM8081:{number:02}": "l3" for number in range(12)}, {"on disk": "other"})
        shown = at.run("mmio-pmu list").stdout
        yield same("like devices share their advice",
                   (shown.count("has another driver, l3"), shown.count("initcall_blacklist=")),
                   (12, 1))
        yield at.expect("mmio-pmu list", 0, "mmio_pmu_qcom_l3 is not installed", "To switch",
                        name="a switch to a missing module is warned of")


def check_jobs() -> Iterator[Job]:
    for check in (lines, text):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
