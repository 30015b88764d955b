# SPDX-License-Identifier: GPL-2.0
"""What `mmio-pmu list` says of the CPU PMUs, from a made-up sysfs. arch.py has a real one."""

import json
from collections.abc import Iterator

from lab.harness.install import fake_sysfs
from lab.harness.suite import Check, Job, Result, Tier

_THRESHOLD = {"format/threshold": "config1:5-16"}
_PMUS = {
    "armv8_native": {"cpus": "0-1", **_THRESHOLD, "caps/threshold_max": "0x000000ff",
                     "format/threshold_edge": "config2:0-1",
                     "caps/mmio_pmu_arch": "threshold_edge"},
    "armv8_old_cpu": {"cpus": "2", **_THRESHOLD, "caps/threshold_max": "0x00000000"},
    "armv9_old_kernel": {"cpus": "3"},
    "arm_spe_0": {"cpumask": "0-3", "format/inv_event_filter": "config3:0-63"},
}


def _list() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as sysfs:
        for name, files in _PMUS.items():
            for file, value in {"type": "999998", **files}.items():
                sysfs.write(f"sys/bus/event_source/devices/{name}/{file}", f"{value}\n")
        for text in ("armv8_native CPUs 0-1 threshold: up to 255, from the kernel "
                     "threshold_edge: from mmio_pmu_arch",
                     "armv8_old_cpu CPUs 2 threshold: no; these CPUs lack it",
                     "armv9_old_kernel CPUs 3 threshold: no; mmio_pmu_arch adds it",
                     "arm_spe_0 CPUs 0-3 inv_event_filter: from the kernel"):
            yield sysfs.expect("mmio-pmu list", 0, text, name=text.split()[0])

        printed = sysfs.run("mmio-pmu list --json").stdout
        found = {pmu["name"]: pmu["features"][0] for pmu in json.loads(printed)["cpu_pmus"]}
        yield Result("JSON has the provider and the limit", found == {
            "armv8_native": {"name": "threshold", "provider": "kernel", "limit": 255},
            "armv8_old_cpu": {"name": "threshold", "provider": None, "limit": 0},
            "armv9_old_kernel": {"name": "threshold", "provider": None, "limit": None},
            "arm_spe_0": {"name": "inv_event_filter", "provider": "kernel", "limit": None},
        }, printed)
        named = sysfs.run("mmio-pmu list toy_pmu_1").stdout
        yield Result("they are left out when a PMU is named",
                     "toy_pmu_1" in named and "armv8" not in named, named)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("list", _list)
