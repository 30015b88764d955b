# SPDX-License-Identifier: GPL-2.0
"""From a PCI address, a network interface or a disk to the PMU and the filter that show it."""

import struct
from collections.abc import Iterator
from typing import Any

from lab.harness.install import fake_pci, fake_server, fake_sysfs, fake_tables
from lab.harness.install.fake_pci import add_name, add_port, link_peak
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._no_model import HISI_PCIE
from lab.tests._recordings import same
from lab.tests._stat import STAT, listed, report, rounded

_INBOUND = "pcie_inbound_bandwidth"
_GRACE = {"identifier": "1030036b", "format/event": "config:0-32",
          "format/root_port": "config1:0-9",
          **{f"events/{event}": f"event={code}" for code, event in enumerate(
              ("rd_bytes_loc", "rd_bytes_rem", "wr_bytes_loc", "wr_bytes_rem"))}}
_GROUP = {"identifier": "0x4831243b", "format/event": "config:0-15",
          "format/filter_stream_id": "config1:0-31", "format/filter_enable": "config1:33",
          "events/transaction": "event=1"}


def _rows(at: FakeSysfs, arguments: str, metric: str = _INBOUND) -> list[Any]:
    return [row for series in report(at, f"{arguments} {metric}") for row in series["pmus"]]


def _seen(at: FakeSysfs, arguments: str, metric: str = _INBOUND) -> list[tuple[Any, ...]]:
    return [(row["device"]["name"], row["name"], rounded(row), row["device"].get("scope") or "")
            for row in _rows(at, arguments, metric)]


def add_grace(at: FakeSysfs) -> None:
    """Only port 3 of socket 1, which has eth0, and port 8 of socket 0 have traffic."""
    at.add_cpus([(0, 0), (1, 1)])
    for socket, bit in ((0, 8), (1, 3)):
        masks = (mask for mask in range(1024) if mask >> bit & 1)
        at.add_other_pmu(f"nvidia_pcie_pmu_{socket}", {
            **_GRACE, "associated_cpus": str(socket),
            "fake/rates": "\n".join(f"2 {mask} * * {bit * 1000}" for mask in masks)})
    for segment, node, devices in (("0013", 1, {"0013:01:00.0": "eth0"}),
                                   ("0008", 0, {"0008:01:00.0": "eth1", "0008:01:00.1": "eth2"})):
        at.write(f"sys/devices/{add_port(at, f'{segment}:00:00.0', devices)}/numa_node", f"{node}")


def grace() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        add_grace(at)
        alone = ("eth0", "nvidia_pcie_pmu_1", 3000, "")
        shared = ("nvidia_pcie_pmu_0", 8000, "whole port 0008:00:00.0")
        for word in ("eth0", "0013:01:00.0", "13:1:0.0"):
            yield same(f"{word} has its port to itself", _seen(at, f"--device {word}"), [alone])
        yield same("eth2 shares one", _seen(at, "--device eth2"), [("eth2", *shared)])
        yield same("--per-device", sorted(_seen(at, "--per-device")),
                   [alone, ("eth1, eth2", *shared)])
        yield at.expect(f"{STAT} --device eth2", 0, "whole port 0008:00:00.0", name="its scope")
        yield same("a sweep of the mask has a row for each port", [
            rounded(row) for row in _rows(at, "", f"nvidia_pcie_pmu_1/{_INBOUND},root_port=0-9/")],
            [0, 0, 0, 3000, 0, 0, 0, 0, 0, 0])


def tegra410() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for name in ("nvidia_pcie_pmu_0_rc_1", "nvidia_pcie_pmu_1_rc_1"):
            at.add_other_pmu(name, {
                "identifier": "1030136b", "format/event": "config:0-32",
                "format/src_rp_mask": "config1:0-7", "format/src_bdf": "config1:8-23",
                "format/src_bdf_en": "config1:24",
                "fake/rates": "1 0x4 * * 100\n1 0x1c10100 * * 20"})
        for port, number, devices in (
                ("000a:a0:00.0", 2, {"000a:a1:00.0": "nvme0n1"}),
                ("000a:c0:00.0", 3, {"000a:c1:00.0": "eth0", "000a:c1:00.1": "eth1"})):
            # Another capability, then the one that has the port, its root complex and its socket.
            path = add_port(at, port, devices)
            at.write(f"sys/devices/{path}/config", bytes(0x100) + struct.pack(
                "<I60xIIH4xBBB", 0x14010001, 0x10023, 0x10de, 4, number, 1, 1))
        for word, want in (("nvme0n1", 100), ("eth1", 20)):
            yield same(word, _seen(at, f"--device {word}"),
                       [(word, "nvidia_pcie_pmu_1_rc_1", want, "")])


def hisilicon() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_other_pmu("hisi_pcie0_core1", {
            **HISI_PCIE, "bdf_min": "0x3840", "bdf_max": "0x3878",
            "fake/rates": "0x104 * 0x100 * 1e9\n0x104 * 0x3a010000 * 5"})
        fake_pci.add_function(at, "pci0000:38/0000:38:1f.0")
        at.give_parent("hisi_pcie0_core1", "pci0000:38/0000:38:1f.0")
        add_port(at, "0000:38:0c.0", {"0000:39:00.0": "sda"}, (8, 8))
        add_port(at, "0000:38:08.0", {"0000:3a:00.0": "eth0", "0000:3a:00.1": "eth1"})
        add_port(at, "0000:38:00.0", {"0000:3b:00.0": "eth2"})
        yield same("its ports", listed(at)["hisi_pcie0_core1"]["root_ports"],
                   ["0000:38:08.0", "0000:38:0c.0"])
        yield same("by port and by requester", sorted(
            (name, value) for name, _, value, _ in _seen(at, "--per-device")),
            [("eth0", 0), ("eth1", 20), ("sda", 4e9)])
        [row] = _rows(at, "--device /dev/sda", "pcie_inbound_utilization")
        yield same("a device's share is of its own link", round(row["value"], 3),
                   round(100 * 4e9 / link_peak((8, 8)), 3))
        yield at.expect(f"{STAT} --device eth2", 1,
                        "no PMU sees eth2 (0000:3b:00.0): its root port, 0000:38:00.0, has none")


def whole_ports() -> Iterator[Result]:
    with fake_server.server(0, ports=1) as at:
        at.add_other_pmu("dwc_rootport_10000", {
            "format/eventid": "config:0-15", "events/rx_pcie_tlp_data_payload": "eventid=0x21",
            "fake/rates": "0x21 * * * 77"})
        add_port(at, "0001:00:00.0", {"0001:01:00.0": "eth0"})
        add_port(at, "0000:00:01.0", {"0000:01:00.0": "eth1"})
        yield same("DesignWare", _seen(at, "--device eth0"),
                   [("eth0", "dwc_rootport_10000", 77, "whole port 0001:00:00.0")])
        yield at.expect(f"{STAT} --device eth1", 1, "the root ports of mrvl_pcie_rc_pmu",
                        "root_ports in pmus.json")
        at.write(".config/mmio-pmu/pmus.json", '[{"pmu": "mrvl*", "root_ports": "00:01.0"}]')
        yield same("Marvell", _seen(at, "--device eth1"),
                   [("eth1", fake_server.port(0), 1e9, "whole port 0000:00:01.0")])


def names() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        add_grace(at)
        card = "pci0013:00/0013:00:00.0/0013:01:00.0"
        add_name(at, "virtual/nvme-subsystem/nvme-subsys0", "nvme0n1")
        at.link("devices/virtual/nvme-subsystem/nvme-subsys0/block/nvme0", f"devices/{card}/nvme0")
        for name in ("eth0.5", "eth-bond", "eth-none", "md0"):
            add_name(at, "virtual", name)
        for link, lower in (("net/eth0.5/lower_eth0", "net/eth0"),
                            ("net/eth-bond/lower_eth0", "net/eth0"),
                            ("net/eth-bond/lower_eth1", "net/eth1"),
                            ("block/md0/slaves/nvme0n1", "block/nvme0n1")):
            at.link(f"devices/virtual/{link}", f"class/{lower}")
        at.link("class/block/md0p1", "devices/virtual/block/md0/md0p1")
        at.write("sys/class/block/md0p1/partition", "1\n")
        for word in ("nvme0n1", "eth0.5", "/dev/md0p1"):
            yield same(f"{word} leads to its card", [
                (row["device"]["address"], row["device"]["name"])
                for row in _rows(at, f"--device {word}")], [("0013:01:00.0", "eth0, nvme0n1")])
        for word, cause in (("eht0", "no PCI address, network interface or disk here"),
                            ("''", "no PCI address"), ("..", "no PCI address"),
                            ("0013:07:00.0", "there is no PCI device 0013:07:00.0"),
                            ("eth-none", "is not on a PCI device"),
                            ("eth-bond", "name one of 0013:01:00.0, 0008:01:00.0")):
            yield at.expect(f"{STAT} --device {word}", 1, cause)


def _add_groups(at: FakeSysfs, stream: int, *pages: int) -> None:
    for page in pages:
        at.add_other_pmu(f"smmuv3_pmcg_{page:x}", {
            **_GROUP, "fake/rates": f"1 {1 << 33 | stream} * * {page}\n1 0 * * 1e9"})


def smmu() -> Iterator[Result]:
    def seen(word: str) -> list[tuple[Any, ...]]:
        return [row[1:3] for row in _seen(at, f"--device {word}", "smmu_transaction_rate")]

    with fake_sysfs.empty() as at:
        iort = fake_tables.Iort()
        first, second = iort.smmu(), iort.smmu()
        own = iort.root_complex(1, (0, 0x101, 0, first), (0x100, 0x100, 0x5000, second))
        other = iort.root_complex(2, (0, 0x10000, 0x20000, second))
        for page, watched in ((0x100, first), (0x200, second), (0x210, own), (0x220, other)):
            iort.group(page << 12, watched)
        _add_groups(at, 0x5000, 0x100, 0x200, 0x210, 0x220)
        add_port(at, "0001:00:00.0", {"0001:01:00.0": "eth0"})
        add_port(at, "0003:00:00.0", {"0003:01:00.0": "eth1"})
        at.write(fake_tables.IORT, iort.table())
        yield same("by the IORT", seen("eth0"),
                   [("smmuv3_pmcg_200", 0x200), ("smmuv3_pmcg_210", 0x210)])
        yield at.expect(f"{STAT} --device eth0", 0, "smmu_transaction_rate", name="without names")
        yield at.expect(f"{STAT} --device eth1", 1, "it is behind no SMMU that has counters")
        at.write(fake_tables.IORT, iort.table()[:200])
        yield at.expect(f"{STAT} --device eth0", 1, "no PMU sees eth0", name="an IORT cut short")

    with fake_sysfs.empty() as at:
        _add_groups(at, 0x12, 0x102, 0x202, 0x242, 0x302)
        port = add_port(at, "0000:00:00.0", {"0000:03:00.1": "eth0"}, parent="platform/4c.pcie")
        at.write("sys/devices/platform/4c.pcie/of_node/iommu-map",
                 struct.pack(">8I", 0, 9, 0x10, 1, 0x100, 9, 0x11, 7))
        at.write("sys/devices/platform/4c.pcie/of_node/iommu-map-mask", struct.pack(">I", 0x1ff))
        for address in (0x100000, 0x200000, 0x300000):
            at.write(f"sys/class/iommu/smmu3.{address:#018x}/uevent", "")
        at.link(f"devices/{port}/0000:03:00.1/iommu", f"class/iommu/smmu3.{0x200000:#018x}")
        yield same("by iommu-map", seen("eth0"),
                   [("smmuv3_pmcg_202", 0x202), ("smmuv3_pmcg_242", 0x242)])


def check_jobs() -> Iterator[Job]:
    for check in (grace, tegra410, hisilicon, whole_ports, names, smmu):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
