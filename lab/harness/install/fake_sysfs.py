# SPDX-License-Identifier: GPL-2.0
"""The mmio-pmu command on the host, with a made-up sysfs, home and perf_event_open()."""

import functools
import itertools
import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.install import tool
from lab.harness.spec import Result

# No PMU has this type, so nothing can be opened by mistake.
_PMU = {
    "type": "999999", "cpumask": "0", "associated_cpus": "0-3", "identifier": "toy_v1",
    "numa_node": "1", "platform_device": "toy.0", "firmware_path": "/soc/pmu",
    "caps/counters": "4", "caps/fixed_counters": "1", "caps/width": "48", "caps/slices": "2",
    "caps/groups": "atomic", "caps/overflow": "poll", "caps/shared_filters": "rank",
    "format/event": "config:0-7", "format/rank": "config1:0-3", "format/port": "config2:0-1,8",
    "events/reads": "event=0x01", "events/hits": "event=0x02", "events/read_bytes": "event=0x01",
    "events/read_bytes.scale": "32", "events/read_bytes.unit": "Bytes",
}
_types = itertools.count(1_000_000)


@functools.cache
def _fake_perf() -> Path:
    source = Path(__file__).with_name("fake-perf.c")

    def build(out: Path) -> None:
        debian.install("gcc", "libc6-dev")
        process.run(["gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-shared",
                     "-fPIC", "-o", out / "fake-perf.so", source])

    return cache.step("fake-perf", [source], build) / "fake-perf.so"


@dataclass(frozen=True)
class FakeSysfs:
    top: Path

    @property
    def environment(self) -> dict[str, str]:
        return {"SYSFS_PATH": f"{self.top}/sys", "HOME": str(self.top), "XDG_CONFIG_HOME": "",
                "PATH": f"{tool.for_host()}/usr/bin:/usr/bin:/bin",
                "LD_PRELOAD": str(_fake_perf()), "UBSAN_OPTIONS": "exitcode=99",
                # What is planned at start is kept until exit.
                "ASAN_OPTIONS": "detect_leaks=0:exitcode=99:verify_asan_link_order=0"}

    def write(self, name: str, content: str | bytes) -> None:
        cache.update(self.top / name, content.encode() if isinstance(content, str) else content)

    def _write_pmu(self, name: str, files: Mapping[str, str]) -> None:
        # A running command takes the PMU up as soon as it has a cpumask.
        for attribute in sorted(files, key="cpumask".__eq__):
            self.write(f"sys/bus/event_source/devices/{name}/{attribute}", f"{files[attribute]}\n")

    def add_pmu(self, name: str, changes: Mapping[str, str]) -> None:
        self._write_pmu(name, {**_PMU, **changes})

    def add_counting_pmu(self, name: str, changes: Mapping[str, str]) -> None:
        """Add a bound PMU of our drivers. fake-perf.c describes its files under fake/."""
        device = f"{name}.0"
        if not (self.top / "sys/bus/platform/devices" / device).exists():
            self.write("sys/bus/platform/drivers/mmio_pmu_toy/uevent", "")
            self.add_device(device, "platform:toy", "mmio_pmu_toy")
        self.add_pmu(name, {"type": str(next(_types)), "platform_device": device, **changes})

    def add_other_pmu(self, name: str, files: Mapping[str, str]) -> None:
        """Add a PMU of another driver, with only a type, a cpumask and these files."""
        self._write_pmu(name, {"type": str(next(_types)), "cpumask": "0", **files})

    def link(self, link: str, target: str) -> None:
        """Add a link below sys/, to a directory that is made if need be."""
        for directory in ((self.top / "sys" / link).parent, self.top / "sys" / target):
            directory.mkdir(parents=True, exist_ok=True)
        (self.top / "sys" / link).symlink_to(self.top / "sys" / target)

    def give_parent(self, name: str, parent: str) -> None:
        """Move a PMU below a directory of sys/devices, where newer drivers put theirs."""
        entry, home = f"bus/event_source/devices/{name}", f"devices/{parent}/{name}"
        (self.top / "sys" / home).parent.mkdir(parents=True, exist_ok=True)
        (self.top / "sys" / entry).rename(self.top / "sys" / home)
        self.link(entry, home)

    def add_cpus(self, places: Sequence[tuple[int, int]]) -> None:
        """Add a CPU for each pair of socket and node."""
        system = "sys/devices/system"
        for state in ("present", "online"):
            self.write(f"{system}/cpu/{state}", f"0-{len(places) - 1}\n")
        for cpu, (socket, node) in enumerate(places):
            self.write(f"{system}/cpu/cpu{cpu}/topology/physical_package_id", f"{socket}\n")
            self.write(f"{system}/cpu/cpu{cpu}/topology/core_cpus_list", f"{cpu}\n")
            self.write(f"{system}/node/node{node}/cpulist", ",".join(
                str(other) for other, place in enumerate(places) if place[1] == node) + "\n")

    def set_online(self, cpus: str) -> None:
        """As in sysfs, the file stays the same one: a running command keeps it open."""
        (self.top / "sys/devices/system/cpu/online").write_text(f"{cpus}\n")

    def add_device(self, name: str, modalias: str, driver: str = "") -> None:
        self.write(f"sys/bus/platform/devices/{name}/modalias", f"{modalias}\n")
        if driver:
            link = self.top / f"sys/bus/platform/devices/{name}/driver"
            link.symlink_to(f"../../drivers/{driver}")

    def install_modules(self, *names: str, built_in: Sequence[str] = ()) -> None:
        """Give the running kernel's release these modules, and depmod's index of them."""
        debian.install("kmod")
        release = os.uname().release
        folder = f"lib/modules/{release}"
        # depmod takes any ELF file for a module.
        for name in names:
            self.write(f"{folder}/kernel/{name}.ko", _fake_perf().read_bytes())
        self.write(f"{folder}/modules.builtin", "".join(f"kernel/{n}.ko\n" for n in built_in))
        process.run(["/sbin/depmod", "-b", self.top, release])

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        return process.run(["timeout", "-k", "10", "120", "bash", "-c", command], self.top,
                           self.environment, check=False)

    def expect(self, command: str, status: int, *texts: str, name: str = "") -> Result:
        """Check the status, and that the output has the texts in order, however it is wrapped."""
        done = self.run(command)
        pattern = ".*".join(re.escape(" ".join(text.split())) for text in texts)
        found = re.search(pattern, " ".join(done.stdout.split()))
        return Result(name or command, done.returncode == status and bool(found),
                      f"wanted status {status} and {texts}, got {done.returncode}:\n{done.stdout}")


@contextmanager
def empty() -> Iterator[FakeSysfs]:
    with cache.scratch() as top:
        yield FakeSysfs(top)


@contextmanager
def with_pmus() -> Iterator[FakeSysfs]:
    """Give a fake sysfs with toy_pmu_1, toy_pmu_2 and toy_pmu_10."""
    with empty() as sysfs:
        for number in (1, 2, 10):
            sysfs.add_pmu(f"toy_pmu_{number}", {"address": f"{number << 16:#x}"})
        yield sysfs
