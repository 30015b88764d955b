# SPDX-License-Identifier: GPL-2.0
"""Where the command says that a PMU is, and why it says that one is missing."""

import json
import struct
from collections.abc import Iterator

from lab.harness.firmware import describe
from lab.harness.install import fake_pci, fake_sysfs
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, listed, report, rounded, said

_PLAIN = {"format/event": "config:0-7", "events/reads": "event=1", "fake/rates": "1 * * * 1000"}
_PEM = "MRVL000E:00"


def _places(at: FakeSysfs, arguments: str = "") -> dict[str, tuple[object, ...]]:
    return {name: tuple(pmu[key] for key in ("numa_node", "socket", "address", "label"))
            for name, pmu in listed(at, arguments).items()}


def places() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(36, 0), (36, 1), (80, 2), (80, 2)])
        told: dict[str, dict[str, str]] = {
            "by_node": {"numa_node": "1"}, "by_cpus": {"associated_cpus": "2-3"},
            "by_socket": {"associated_cpus": "0-1"}, "by_device": {}, "by_iomem": {},
            "smmuv3_pmcg_100020": {}}
        for name, files in told.items():
            at.add_other_pmu(name, {**_PLAIN, **files})
        at.give_parent("by_device", "platform/7f000.pmu")
        at.write("sys/devices/platform/7f000.pmu/numa_node", "2\n")
        at.give_parent("by_iomem", "platform/ACME0001:00")
        at.write("proc/iomem", "1000-1fff : System RAM\n  5000-5fff : ACME0001:00\n")
        found: dict[str, tuple[object, ...]] = {
            "by_cpus": (2, 80, None, None), "by_device": (2, 80, "0x7f000", None),
            "by_iomem": (None, None, "0x5000", None), "by_node": (1, 36, None, None),
            "by_socket": (None, 36, None, None),
            "smmuv3_pmcg_100020": (None, None, "0x100020000", None)}
        yield same("sysfs tells, and a lone CPU of a cpumask does not", _places(at), found)

        [series] = report(at, "--per-socket --per-node 'by_*/reads/'")
        yield same("totals by socket and by node", [
            [(part[key], rounded(part)) for part in series[f"{key}s"]]
            for key in ("socket", "node")],
            [[(None, 1000), (36, 2000), (80, 2000)], [(None, 2000), (1, 1000), (2, 2000)]])

        at.write(".config/mmio-pmu/pmus.json", json.dumps([
            {"pmu": "by_*", "label": "any"}, {"pmu": "by_node", "node": "two"},
            {"address": "0x100020000", "label": "Café", "node": 0}, {"pmu": "absent", "node": 0}]))
        at.write("more.json", json.dumps([{"pmu": "by_iomem", "label": " mine ", "socket": "80"},
                                          {"pmu": "by_iomme", "label": "x"}]))
        found = {name: (*place[:3], "any") for name, place in found.items()}
        found["by_iomem"] = (2, 80, "0x5000", "mine")
        found["smmuv3_pmcg_100020"] = (0, 36, "0x100020000", "Café")
        yield same("the user's files add to that", _places(at, "--labels more.json"), found)
        yield same("a bad entry and an idle one get a warning each",
                   [line.rpartition("/")[2] for line in said(at).splitlines()],
                   ["pmus.json: entry 2: node must be a whole number, from 0",
                    "mmio-pmu: more.json: entry 2 is for no PMU here"])
        yield at.expect(f"{STAT} --csv smmuv3_pmcg/reads/", 0, ",36,0,0x100020000,Café")
        for entry, cause in (({"pmu": "a", "lable": "b"}, "the nearest name is 'label'"),
                             ({"label": "b"}, 'needs "pmu" or "address"'),
                             ({"address": "here"}, "not a hex number"),
                             ({"pmu": "a", "root_ports": "1"}, "not a PCI address")):
            at.write("more.json", json.dumps([entry]))
            yield at.expect("mmio-pmu list --labels more.json", 1, "more.json: entry 1", cause,
                            name=cause)


def root_ports() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for path, kind in {"pci0000:00/0000:00:01.0": 0x060400, "pci0000:00/0000:00:02.0": 0x060400,
                           "pci0000:00/0000:00:01.0/0000:01:00.0": 0x060400,
                           "pci0000:00/0000:00:01.0/0000:01:00.0/0000:02:00.0": 0x010802,
                           "pci0000:00/0000:00:1f.0": 0x0c0330, "pci0007:00/0007:00:00.0": 0x060400,
                           "pci0007:00/0007:00:00.0/0007:01:00.0": 0x020000}.items():
            at.write(f"sys/devices/{path}/class", f"{kind:#08x}\n")
            at.link(f"bus/pci/devices/{path.rpartition('/')[2]}", f"devices/{path}")
        at.write("sys/devices/pci0000:00/firmware_node/path", "\\_SB_.PCI0\n")
        at.write("sys/devices/pci0007:00/0007:00:00.0/numa_node", "3\n")
        at.write("sys/firmware/acpi/tables/APMT", describe.apmt(
            [describe.Node(4, 0x9000, describe.NodeType(2), primary=22)]))
        at.write("sys/firmware/acpi/tables/IORT", struct.pack("<36xII4x", 2, 48) + b"".join(
            struct.pack("<BHBI20xI4x", 2, 36, 4, identifier, segment)
            for identifier, segment in ((21, 0), (22, 7))))
        at.add_other_pmu("dwc_rootport_70000", _PLAIN)
        at.add_other_pmu("child", _PLAIN)
        at.give_parent("child", "pci0000:00/0000:00:02.0/pmu")
        at.add_other_pmu("told", _PLAIN)
        at.write(".config/mmio-pmu/pmus.json", '[{"pmu": "told", "root_ports": "00:01.0"}]')
        at.add_counting_pmu("below", {"firmware_path": "\\_SB_.PCI0.PMU0"})
        at.add_counting_pmu("beside", {"firmware_path": "\\_SB_.PCI01"})
        at.add_counting_pmu("apmt", {"firmware_path": "APMT:4", "address": "0x9000"})
        pmus = listed(at)
        yield same("root ports and their devices", {
            name: (pmu["root_ports"], pmu["pci_devices"]) for name, pmu in pmus.items()}, {
            "dwc_rootport_70000": (["0007:00:00.0"], ["0007:01:00.0"]),
            "apmt": (["0007:00:00.0"], ["0007:01:00.0"]), "child": (["0000:00:02.0"], []),
            "told": (["0000:00:01.0"], ["0000:02:00.0"]), "beside": ([], []),
            "below": (["0000:00:01.0", "0000:00:02.0"], ["0000:02:00.0"])})
        yield same("a root port gives its node", pmus["dwc_rootport_70000"]["numa_node"], 3)
        yield at.expect("mmio-pmu list told", 0, "Root ports: 0000:00:01.0 Devices: 0000:02:00.0")


def reasons() -> Iterator[Result]:
    loaded = {"sys/bus/platform/drivers/mmio_pmu_pem/uevent": ""}
    cases: list[tuple[dict[str, str], str]] = [
        ({"etc/modprobe.d/a.conf": "# blacklist mmio_pmu_pem\ninstall mmio_pmu_pem \\\n a b\n"},
         "is not loaded. Run: modprobe mmio_pmu_pem"),
        ({"etc/modprobe.d/x.conf": "", "lib/modprobe.d/x.conf": "blacklist mmio_pmu_pem\n"},
         "mmio_pmu_pem is not loaded"),
        ({"lib/modprobe.d/x.conf": "install mmio_pmu_pem /bin/false\n"}, "/lib/modprobe.d/x.conf"),
        ({"etc/modprobe.d/a.conf": "blacklist mmio-pmu-pem\n"}, "in /etc/modprobe.d/a.conf"),
        ({"proc/cmdline": "ro modprobe.blacklist=a,mmio_pmu_pem\n"}, "in /proc/cmdline"),
        ({"proc/sys/kernel/modules_disabled": "1\n"}, "kernel.modules_disabled forbids"),
        ({"sys/kernel/security/lockdown": "none [integrity]\n"}, "only signed modules"),
        ({"dev/kmsg": "4,1,1,-;mmio_pmu_pem: Unknown symbol x\n"}, "Unknown symbol x"),
        ({f"sys/bus/platform/devices/{_PEM}/driver_override": "vfio\n"}, "keeps it for vfio"),
        ({**loaded, "sys/kernel/debug/devices_deferred": f"{_PEM}\tsupplier clk not ready\n"},
         "supplier clk not ready"),
        ({**loaded, "sys/bus/platform/drivers_autoprobe": "0\n"}, "drivers_autoprobe is 0"),
        (loaded, "as root, this command shows it"),
        ({**loaded, "dev/kmsg": f"3,1,1,-;mmio_pmu_pem {_PEM}: error -EINVAL: too small\n"
          " SUBSYSTEM=platform\n3,2,2,-;other: noise\n"}, "too small To try again"),
        ({"sys/bus/acpi/devices/MRVL000A:01/hid": "MRVL000A\n",
          "sys/bus/acpi/devices/MRVL000A:01/status": "0\n"}, "absent or disabled: its _STA is 0"),
        ({"sys/firmware/devicetree/base/soc/pmu@1/status": "disabled\0",
          "sys/firmware/devicetree/base/soc/pmu@1/compatible": "acme,pmu\0arm,coresight-pmu\0"},
         'pmu@1 (Arm CoreSight PMU) has no driver The device tree gives it the status "disabled"'),
    ]
    for files, reason in cases:
        with fake_sysfs.empty() as at:
            at.add_device(_PEM, "acpi:MRVL000E:")
            for name, content in files.items():
                at.write(name, content)
            yield at.expect("mmio-pmu list", 0, reason, name=reason)
    with fake_sysfs.empty() as at:
        at.add_device(_PEM, "acpi:MRVL000E:")
        at.install_modules("mmio_pmu_pem_not")
        yield at.expect("mmio-pmu list", 0, "mmio_pmu_pem is not installed for", name="no module")
        at.install_modules("mmio_pmu_pem")
        yield at.expect("mmio-pmu list", 0, "Run: modprobe mmio_pmu_pem", name="a module on disk")
    with fake_sysfs.empty() as at:
        at.add_device(_PEM, "acpi:MRVL000E:", "theirs")
        at.add_other_pmu("their_pmu", _PLAIN)
        yield at.expect("mmio-pmu list", 0, "their_pmu", "This command needs no switch")
        shown = at.run(f"{STAT} zebra_stripes").stdout
        yield Result("no far name is suggested", shown.endswith("'zebra_stripes'\n"), shown)


def helpful_drivers() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_device("serial", "acpi:ARMH0011:")
        at.write("sys/class/dmi/id/sys_vendor", "Amazon EC2\n")
        for product, text in (("c7g.metal", "describes no supported device"),
                              ("c7g.large", "a virtual machine, which usually has none")):
            at.write("sys/class/dmi/id/product_name", f"{product}\n")
            yield at.expect("mmio-pmu list", 1, text, name=product)
        at.write("sys/class/dmi/id/sys_vendor", "QEMU\n")
        yield at.expect("mmio-pmu stat", 1, "a virtual machine", name="stat under QEMU")

        at.add_device("ARMHC700:00", "acpi:ARMHC700:")
        port = fake_pci.add_function(at, "pci0000:00/0000:00:00.0", bridge=True)
        at.write(f"{port}/modalias", "pci:v00001DEDd00008000sv00000000sd00000000bc06sc04i00\n")
        yield at.expect("mmio-pmu list", 0, "ARMHC700:00 (Arm CMN)", "modprobe arm_cmn",
                        "0000:00:00.0", "modprobe dwc_pcie_pmu", name="drivers that would help")
        at.install_modules("arm-cmn")
        yield at.expect("mmio-pmu list", 0, "modprobe arm_cmn",
                        "built without its driver, dwc_pcie_pmu", name="one that is not built")
        at.write("sys/module/dwc_pcie_pmu/refcnt", "0\n")
        yield same("a port in which the driver finds no counters is passed over",
                   "0000:00:00.0" in at.run("mmio-pmu list").stdout, False)


def notes() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_device("ARMHD700:00", "acpi:ARMHD700:", "ali_drw_pmu")
        at.add_other_pmu("ali_drw_21000", _PLAIN)
        yield at.expect("mmio-pmu list", 0, "Note: Linux's driver resets all counters",
                        "The switch is advised", name="Linux's driver for Yitian")
        at.add_counting_pmu("ali_drw_21080", {"status": "down: its counters read all ones"})
        at.add_counting_pmu("ampere_mcu_pmu_0", {"status": "ok"})
        pmus = listed(at)
        yield same("our driver has no such note", pmus["ali_drw_21080"]["notes"], [])
        yield same("the status", [pmu["down"] for pmu in pmus.values()],
                   [None, "its counters read all ones", None])
        yield at.expect("mmio-pmu list", 0, "Down: its counters read all ones",
                        "port: 3-bit rank: 4-bit mask, one for all", name="status and masks")
        at.add_device("MRVL000E:00\x1b[7m", "acpi:MRVL000E:", "their\x1b[7m")
        yield same("no escape reaches the terminal", "\x1b" in at.run("mmio-pmu list").stdout,
                   False)


def check_jobs() -> Iterator[Job]:
    for check in (places, root_ports, reasons, helpful_drivers, notes):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
