# SPDX-License-Identifier: GPL-2.0
"""A made-up server of two sockets, whose PMUs have the names and events of shipped devices."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.harness.install import fake_pci, fake_sysfs, fake_tables
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.paths import TOP

_CONTROLLER = {"rd_rda_sent": 0x0f, "wr_wra_sent": 0x10, "act_sent": 0x11, "cycles": 0x12}
_CACHE = {"tad_hit_any": 0x1f, "tad_tag_rd": 0x20, "tad_hit_ltg": 0x21, "tad_alloc_any": 0x22,
          "tad_tot_cycle": 0x23}
_PORT = {name: 0x30 + number for number, name in enumerate(dict.fromkeys(re.findall(
    r"\b(?:ib|ob|ats)_\w+", (TOP / "vendors/marvell/pem.json").read_text())))}
SLICES = 8


def controller(number: int) -> str:
    return f"ampere_mcu_pmu_{number}"


def controller_address(number: int) -> int:
    return 0x100000000000 + number * 0x10000


def port(number: int) -> str:
    return f"mrvl_pcie_rc_pmu_8e{number}000005000"


@dataclass(frozen=True)
class FakeServer(FakeSysfs):
    """PMUs with an even number are in socket 0, and the others in socket 1."""

    def pmu(self, name: str) -> Path:
        return self.top / "sys/bus/event_source/devices" / name

    @contextmanager
    def background(self, *arguments: str, program: Path | str = "mmio-pmu"
                   ) -> Iterator["subprocess.Popen[bytes]"]:
        """Run the command for as long as the block. What it prints goes to the file "log"."""
        with open(self.top / "log", "w") as log, subprocess.Popen(
                [program, *arguments], cwd=self.top, env=self.environment,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log) as child:
            try:
                yield child
            finally:
                child.kill()

    def read(self, name: str) -> str:
        """Return a file's text, which is empty while there is no such file."""
        try:
            return (self.top / name).read_text()
        except FileNotFoundError:
            return ""

    def _add(self, name: str, number: int, address: int, events: Mapping[str, int],
             files: Mapping[str, str]) -> None:
        """The PMU appears at once, as in the real sysfs."""
        draft = f".{address:x}"
        self.add_counting_pmu(draft, {
            "address": f"{address:#x}", "numa_node": str(number % 2), "caps/slices": "1",
            "cpumask": str(number % 2), "associated_cpus": str(number % 2), **files,
            **{f"events/{event}": f"event={code:#x}" for event, code in events.items()}})
        self.pmu(draft).rename(self.pmu(name))

    def remove(self, name: str) -> None:
        gone = self.pmu(name).rename(self.top / "removed")
        shutil.rmtree(gone)

    def set_rates(self, name: str, lines: list[str]) -> None:
        self.write("rates", "".join(f"{line}\n" for line in lines))
        (self.pmu(name) / "fake").mkdir(exist_ok=True)
        (self.top / "rates").rename(self.pmu(name) / "fake/rates")

    def add_controller(self, number: int, name: str = "") -> None:
        self._add(name or controller(number), number, controller_address(number), _CONTROLLER,
                  {"identifier": "0x00000a16"})

    def set_memory(self, name: str, read: float, write: float = 0) -> None:
        """Rates are in bytes a second."""
        self.set_rates(name, [f"{_CONTROLLER['rd_rda_sent']} * * * {read / 64}",
                              f"{_CONTROLLER['wr_wra_sent']} * * * {write / 64}"])

    def add_port(self, number: int) -> None:
        self._add(port(number), number, int(port(number).rpartition("_")[2], 16), _PORT,
                  {"identifier": "marvell_odyssey_pem"})

    def set_pcie(self, name: str, inbound: float, outbound: float) -> None:
        self.set_rates(name, [f"{_PORT['ib_tlp_dwords_pr']} * * * {inbound / 4}",
                              f"{_PORT['ob_tlp_dwords_pr_partid']} * * * {outbound / 4}"])

    def add_peaks(self, controllers: int, devices: Sequence[str]) -> None:
        """Give each controller a channel of 25.6 GB/s, and each port a device on 31.5 GB/s.

        The command needs `--labels ports.json` to know the ports."""
        self.write(fake_tables.DMI, fake_tables.smbios(fake_tables.channels(2, controllers // 2)))
        labels = []
        for number, name in enumerate(devices):
            root = f"{number:04x}:00:00.0"
            fake_pci.add_port(self, root, {f"{number:04x}:01:00.0": name})
            labels.append({"pmu": port(number), "root_ports": root})
        self.write("ports.json", json.dumps(labels))

    def add_cache(self) -> None:
        self._add("tad", 0, 0x87e280000000, _CACHE,
                  {"identifier": "marvell_odyssey_tad", "caps/slices": str(SLICES),
                   "format/slice": "config2:16-25", "format/slice_en": "config2:26"})

    def set_cache(self, lookups: list[float], hit_ratio: float) -> None:
        """There is a rate of lookups for each slice."""
        filters = {0: sum(lookups),
                   **{1 << 26 | number << 16: rate for number, rate in enumerate(lookups)}}
        self.set_rates("tad", [f"{_CACHE[event]} * {config} * {rate * share}"
                               for config, rate in filters.items()
                               for event, share in (("tad_tag_rd", 1), ("tad_hit_any", hit_ratio))])


@contextmanager
def server(controllers: int, ports: int = 0, cache: bool = False) -> Iterator[FakeServer]:
    """Controller N reads N + 1 times 100 MB/s, and writes half that. Port N takes in N + 1 GB/s,
    and sends a tenth of that. Slice N has N + 1 million lookups a second, of which 75% hit."""
    with fake_sysfs.empty() as sysfs:
        machine = FakeServer(sysfs.top)
        machine.add_cpus([(0, 0), (1, 1)])
        for number in range(controllers):
            machine.add_controller(number)
            machine.set_memory(controller(number), (number + 1) * 1e8, (number + 1) * 5e7)
        for number in range(ports):
            machine.add_port(number)
            machine.set_pcie(port(number), (number + 1) * 1e9, (number + 1) * 1e8)
        if cache:
            machine.add_cache()
            machine.set_cache([(number + 1) * 1e6 for number in range(SLICES)], 0.75)
        yield machine
