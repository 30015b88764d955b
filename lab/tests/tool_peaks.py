# SPDX-License-Identifier: GPL-2.0
"""The peaks of memory and of PCIe links, as `mmio-pmu list` gives them."""

import json
from collections.abc import Iterator
from typing import Any

from lab.harness.install import fake_pci, fake_server, fake_sysfs, fake_tables
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.install.fake_tables import DMI, SERIAL, UDEV, Dimm, channels, smbios
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, listed

_EVENLY = "SMBIOS, divided evenly"


def _brief(peak: Any) -> Any:
    return peak and (round(peak["bytes_per_second"] / 1e9, 2), peak["source"], peak["upper_bound"])


def _sockets(at: FakeSysfs, arguments: str = "") -> dict[int | None, Any]:
    return {each["socket"]: _brief(each["peak"])
            for each in json.loads(at.run(f"mmio-pmu list --json {arguments}").stdout)["memory"]}


def _pmus(at: FakeSysfs, arguments: str = "") -> list[Any]:
    return [_brief(pmu["peak"]) for pmu in listed(at, arguments).values()]


def _both(rate: float, source: str = "SMBIOS", bound: bool = False) -> dict[int | None, Any]:
    return {0: (rate, source, bound), 1: (rate, source, bound)}


def firmware() -> Iterator[Result]:
    cases: dict[str, tuple[list[Dimm], dict[int | None, Any]]] = {
        "a module in each channel": (channels(2, 8), _both(204.8)),
        "two in a channel do not double it": (
            [Dimm(f"SOCKET {s} CHANNEL {c} DIMM {d}", speed=2400)
             for s in (0, 1) for c in range(4) for d in (0, 1)], _both(76.8)),
        "channels by letter, and sockets from 1": (
            [Dimm("BANK 0", f"CPU{s}_Channel{c}-DIMM{d}") for s in (1, 2) for c in "AB"
             for d in (0, 1)], _both(51.2)),
        "a channel's number repeats in each controller": (
            [Dimm(f"P{s}_Node{n}_Channel0_Dimm0") for s in (0, 1) for n in range(3)], _both(76.8)),
        "empty slots, and sockets that differ": (
            [*channels(2, 1), Dimm("SOCKET 0 CHANNEL 1"), Dimm("SOCKET 1 CHANNEL 1", size=0)],
            {0: (51.2, "SMBIOS", False), 1: (25.6, "SMBIOS", False)}),
        "no locator names the channel": (
            [Dimm(f"Bank {d}", f"Socket {s} DIMM {d}") for s in (0, 1) for d in range(4)],
            _both(102.4, bound=True)),
        "only the rated speed": (
            [Dimm("LP5x", f"LP5x_{s}", 0, 8532, 480) for s in (0, 1)],
            _both(511.92, _EVENLY, True)),
        "modules that cannot be divided": (
            [Dimm(f"CHANNEL {c}") for c in "ABC"], {None: (76.8, "SMBIOS", False)}),
        "a virtual machine's": ([Dimm("", "DIMM 0", 0, 0, 0)], {None: None}),
        "an absurd speed": ([*channels(2, 2), Dimm("SOCKET 1 CHANNEL 2", speed=2)], {None: None}),
    }
    with fake_server.server(2) as at:
        for file in (UDEV, DMI):
            for name, (dimms, want) in cases.items():
                at.write(file, smbios(dimms) if file == DMI else fake_tables.udev(dimms))
                yield same(f"{name}, from {file}", _sockets(at), want)
        at.write(DMI, smbios([Dimm("A"), Dimm("B", array=0x20, speed=1600), fake_tables.flash()]))
        yield same("an array for each socket, and flash", _sockets(at),
                   {0: (25.6, "SMBIOS", False), 1: (12.8, "SMBIOS", False)})
        whole = smbios(channels(2, 8))
        for cut in (6, 40, len(whole) - 3):
            at.write(DMI, whole[:-cut])
            yield same(f"a table that lacks {cut} bytes gives no peak", _sockets(at), {None: None})
        yield at.expect("mmio-pmu list", 0, "Peak of memory: unknown", "pmus.json")
        at.write(DMI, whole)
        yield at.expect("mmio-pmu list", 0, "Peak of memory in socket 1: 204.8 GB/s, from SMBIOS")
        shown = at.run(f"mmio-pmu list; mmio-pmu list --json; {STAT}; {STAT} --csv;"
                       f" {STAT} --json").stdout
        yield same("no serial number is shown", (SERIAL in shown, "memory_bandwidth" in shown),
                   (False, True))


def controllers() -> Iterator[Result]:
    with fake_server.server(4) as at:
        for name, each, want in (("as many channels as controllers", 2, (25.6, "SMBIOS", False)),
                                 ("fewer", 1, (25.6, "SMBIOS", True)), ("more", 4, None)):
            at.write(DMI, smbios(channels(2, each)))
            yield same(name, _pmus(at), 4 * [want])

        for peak in ("12.8 GB/s", "12800MB/s", 12.8e9):
            at.write("p.json", json.dumps([{"pmu": "ampere_mcu_pmu", "peak": peak}]))
            yield same(f"a PMU's peak as {peak!r}", _pmus(at, "--labels p.json"),
                       4 * [(12.8, "pmus.json", False)])
        at.write("p.json", json.dumps([{"peak": "100 GB/s"}, {"socket": 1, "peak": "50 GB/s"}]))
        yield same("a socket's peak wins over firmware's", _sockets(at, "--labels p.json"),
                   {0: (100, "pmus.json", False), 1: (50, "pmus.json", False)})
        for peak in (25.6, "25,6 GB/s", "200 Gb/s", "25.6 GB", "fast", -1e9, "inf GB/s", []):
            at.write("p.json", json.dumps([{"peak": peak}]))
            yield at.expect("mmio-pmu list --labels p.json", 1, "entry 1: peak must be a rate",
                            name=f"{peak!r} is refused")


def links() -> Iterator[Result]:
    cases = {"16 GT/s by 16": ((16, 16), (16, 16), None, (31.51, "PCIe link", False)),
             "a slower, narrower card": ((32, 16), (5, 4), (5, 4), (2, "PCIe link", False)),
             "a link that idles": ((8, 8), (8, 8), (2.5, 8), (7.88, "PCIe link", True)),
             "no width": ((16, 0), (16, 0), None, None)}
    for name, (port, card, now, want) in cases.items():
        with fake_sysfs.empty() as at:
            at.add_other_pmu("dwc_rootport_8", {
                "format/eventid": "config:0-15", "events/rx_pcie_tlp_data_payload": "eventid=0x21"})
            fake_pci.add_function(at, "pci0000:00/0000:00:01.0", True, port, now)
            fake_pci.add_function(at, "pci0000:00/0000:00:01.0/0000:01:00.0", False, card, now)
            yield same(name, _pmus(at), [want])
            if now == (2.5, 8):
                yield at.expect("mmio-pmu list", 0, "Peak: at most 7.9 GB/s, from PCIe link")
    with fake_server.server(0, ports=1) as at:
        fake_pci.add_port(at, "0000:00:01.0", {"0000:01:00.0": ""}, (8, 4))
        fake_pci.add_port(at, "0000:00:02.0", {"0000:02:00.0": ""}, (8, 8))
        fake_pci.add_port(at, "0000:00:03.0", {})
        at.write("p.json", json.dumps([{"pmu": "mrvl*", "root_ports": "00:01.0,00:02.0,00:03.0"}]))
        yield same("a PMU has the sum of its links in use", _pmus(at, "--labels p.json"),
                   [(11.82, "PCIe link", False)])


def check_jobs() -> Iterator[Job]:
    for check in (firmware, controllers, links):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
