# SPDX-License-Identifier: GPL-2.0
"""What the command knows of a PMU beyond its name: its identity, its driver, its metrics."""

import json
from collections.abc import Iterator

from lab.harness.install import fake_server, fake_sysfs
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._no_model import WITHOUT_MODEL
from lab.tests._recordings import same
from lab.tests._stat import listed, opened, report, rounded, said, totals

_PLAIN = {"format/event": "config:0-7", "events/reads": "event=1"}
_LINK_EVENTS = {f"events/{event}": f"event={code}" for code, event in enumerate(
    ("rd_bytes_loc", "rd_bytes_rem", "wr_bytes_loc", "wr_bytes_rem"))}
_IMC = {"format/event": "config:0-7", "format/umask": "config:8-15"}


def _cpuinfo(at: FakeSysfs, model: int) -> None:
    at.write("proc/cpuinfo", "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\n"
             f"model\t\t: {model}\nmodel name\t: Xeon\nstepping\t: 1\n\nprocessor\t: 1\n")


def _places(at: FakeSysfs) -> dict[str, tuple[int | None, int | None]]:
    return {name: (pmu["socket"], pmu["numa_node"]) for name, pmu in listed(at).items()}


def identity() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_counting_pmu("addressed", {"address": "0x1000"})
        at.add_counting_pmu("described", {"firmware_path": "\\_SB_.PMU0"})
        for name in ("bare", "in_pci", "domain_0", "domain_1", "ali_drw_21080"):
            at.add_other_pmu(name, _PLAIN)
        at.give_parent("in_pci", "pci0000:70/0000:70:01.0")
        for name in ("domain_0", "domain_1"):
            at.give_parent(name, "platform/7000.pmu")
        yield same("ids", {name: pmu["id"] for name, pmu in listed(at).items()}, {
            "addressed": "0x1000", "described": "\\_SB_.PMU0", "bare": "bare",
            "in_pci": "0000:70:01.0", "ali_drw_21080": "0x21080000",
            "domain_0": "0x7000/domain_0", "domain_1": "0x7000/domain_1"})


def changes() -> Iterator[Result]:
    """Each step is seen in the running command's output before the next is taken."""
    def shows(want: object) -> bool:
        def rows() -> list[tuple[str, str, int, float | None]]:
            return sorted((row["id"], row["name"], row["socket"],
                           row["value"] and float(f"{row['value']:.1g}"))
                          for line in at.read("out").split("\n")[-2:-1]
                          for row in json.loads(line)["metrics"][0]["pmus"])

        return eventually(lambda: rows() == want)

    first, second = (f"{fake_server.controller_address(number):#x}" for number in (0, 1))
    zero, one, seven = map(fake_server.controller, (0, 1, 7))
    with fake_server.server(2) as at, at.background(
            "stat", "--json", "-I", "100", "-o", "out", "memory_read_bandwidth"):
        yield Result("at first", shows([(first, zero, 0, 1e8), (second, one, 1, 2e8)]),
                     at.read("log"))
        at.remove(zero)
        at.add_controller(0, seven)
        at.set_memory(seven, 3e8)
        back = [(first, seven, 0, 3e8), (second, one, 1, 2e8)]
        yield Result("a device that returns under another name keeps its row", shows(back),
                     at.read("out")[-2000:])
        for online, mask, rows in (("0", "", [back[0], (second, one, 1, None)]),
                                   ("0-1", "1", back)):
            at.write(f"sys/bus/event_source/devices/{one}/cpumask", f"{mask}\n")
            at.set_online(online)
            yield Result(f"with CPUs {online} online, and in its socket still", shows(rows),
                         at.read("out")[-2000:])


def offline_socket() -> Iterator[Result]:
    def values() -> list[tuple[int, bool]]:
        return [(row["socket"], row["value"] is not None)
                for line in at.read("out").split("\n")[-2:-1]
                for row in json.loads(line)["metrics"][0]["pmus"]]

    with fake_server.server(0) as at:
        at.add_other_pmu("uncore_imc_0", {**_PLAIN, "cpumask": "0-1"})
        with at.background("stat", "--json", "-I", "100", "-o", "out", "reads"):
            for step, (online, counts) in enumerate((("0-1", True), ("0", False), ("0-1", True))):
                at.write("sys/bus/event_source/devices/uncore_imc_0/cpumask", f"{online}\n")
                at.set_online(online)
                yield Result(f"{step}: a PMU of all sockets has both rows, with CPUs {online}",
                             eventually(lambda: values() == [(0, True), (1, counts)]),
                             at.read("out")[-2000:])


def clashing_filters() -> Iterator[Result]:
    """Linux's L3C driver would apply the latency's filter to the hit ratio's events too."""
    with fake_sysfs.empty() as at:
        at.add_other_pmu("hisi_sccl1_l3c0", {
            "identifier": "0x00000030", "format/event": "config:0-7",
            "format/tt_core": "config1:0-7", "events/l3c_ref": "config=0xb8",
            "events/l3c_hit": "config=0xb9", "fake/rates": "0xb8 * * * 100\n0xb9 * * * 50"})
        got = totals(at, "l3c_mean_latency l3c_hit_ratio")
        yield same("no filtered event runs beside the others",
                   (got, {line.split()[2] for line in opened(at)}),
                   ({"l3c_mean_latency": None, "l3c_hit_ratio": 50}, {"0"}))


def sockets() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(cpu // 4, cpu // 2) for cpu in range(8)])
        for name in ("hisi_sccl7_ddrc0", "amd_umc_3", "arm_dmc620_50008c000", "arm_cmn_0"):
            at.add_other_pmu(name, {**_PLAIN, "cpumask": "6"})
        at.add_other_pmu("hisi_sccl9_ddrc0", {**_PLAIN, "associated_cpus": ""})
        at.add_device("ARMHC600:00", "acpi:ARMHC600:", "arm-cmn")
        want = {"hisi_sccl7_ddrc0": (1, 3), "amd_umc_3": (1, None), "arm_cmn_0": (None, None),
                "arm_dmc620_50008c000": (None, None), "hisi_sccl9_ddrc0": (None, None)}
        yield same("only a driver that picks a near CPU tells the socket by it", _places(at), want)
        at.write("sys/bus/platform/devices/ARMHC600:00/numa_node", "3\n")
        yield same("a mesh's CPU is near if firmware gives it a node", _places(at)["arm_cmn_0"],
                   (1, 3))

    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0), (0, 0), (1, 1), (1, 1)])
        at.add_other_pmu("near", {**_PLAIN, "associated_cpus": "2-3"})
        at.add_other_pmu("anywhere", _PLAIN)
        at.link("devices/system/node/node1/cpu3", "devices/system/cpu/cpu3")
        for online, near, place in (("0-2", "2", (1, 1)), ("0-1", "", (None, None))):
            at.set_online(online)
            at.write("sys/devices/system/node/node1/cpulist", f"{near}\n")
            yield same(f"with CPUs {online} online", _places(at),
                       {"anywhere": (None, None), "near": place})


def grace() -> Iterator[Result]:
    """CPUs move 32 GB/s, the GPU 200 and PCIe 20. Linux 6.12 counts nothing for an empty mask."""
    with fake_sysfs.empty() as at:
        at.add_other_pmu("nvidia_scf_pmu_0", {
            "identifier": "2cf0036b", "format/event": "config:0-32",
            "events/cmem_rd_data": "event=1", "events/cmem_wr_total_bytes": "event=2",
            "fake/rates": "1 * * * 1e9"})
        for name, identifier, term, rates in (
                ("nvlink_c2c0", "1050036b", {"format/port": "config1:0-1"}, "0 * * * 2e11"),
                ("cnvlink", "1060036b", {"format/rem_socket": "config1:0-3"}, "0 15 * * 1e9"),
                ("pcie", "1030036b", {"format/root_port": "config1:0-9"},
                 "2 0x3ff * * 2e10\n2 8 * * 2e10\n3 0x3ff * * 5")):
            at.add_other_pmu(f"nvidia_{name}_pmu_0", {
                "identifier": identifier, "format/event": "config:0-32", **_LINK_EVENTS, **term,
                "fake/rates": rates})
        yield same("memory has all requesters' traffic", totals(at, "memory_bandwidth"),
                   {"memory_bandwidth": 253e9})
        yield same("a metric asks for all ports unless told otherwise", list(totals(
            at, "pcie_local_write_bandwidth pcie_local_write_bandwidth/root_port=0x1/"
        ).values()), [2e10, 0])


def common_names() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_other_pmu("nvidia_ucf_pmu_0", {
            "identifier": "2cf2036b", "format/event": "config:0-32",
            "events/mem_bytes_rd": "event=1", "events/mem_bytes_wr": "event=2",
            **{f"format/{term}": f"config1:{bit}" for bit, term in enumerate(
                ("dst_loc_cmem", "dst_loc_gmem", "dst_loc_other", "dst_rem"), 8)},
            "fake/rates": "1 0x100 * * 30\n1 0x700 * * 930\n* 0x800 * * 2"})
        yield same("Tegra410's memory is the CPU's",
                   totals(at, "memory_bandwidth remote_bandwidth"),
                   {"memory_bandwidth": 30, "remote_bandwidth": 4})
    with fake_sysfs.empty() as at:
        at.add_other_pmu("uncore_imc_0", {
            **_IMC, "events/cas_count_read": "event=0x05,umask=0xcf",
            "fake/rates": "0xcf05 * * * 100\n0xcf06 * * * 50"})
        for cpu, model, lines in (("Sapphire Rapids", 0x8f, 100), ("Granite Rapids", 0xad, 150)):
            _cpuinfo(at, model)
            yield same(f"{cpu}, with only cas_count_read", totals(at, "memory_read_bandwidth"),
                       {"memory_read_bandwidth": 64 * lines})
    with fake_sysfs.empty() as at:
        at.add_other_pmu("imx9_ddr0", {
            "identifier": "imx95", "format/event": "config:0-7", "format/axi_id": "config1:0-17",
            "format/axi_mask": "config2:0-17", "events/eddrtq_pm_rd_beat_filt0": "event=1",
            "fake/rates": "1 0 0 * 100\n1 8 15 * 10"})
        yield same("i.MX95 takes a filter", list(totals(
            at, "memory_read_bandwidth memory_read_bandwidth/axi_id=8,axi_mask=0xf/").values()),
            [3200, 320])
    with fake_sysfs.empty() as at:
        group = {"identifier": "0x4831243b", "format/event": "config:0-15",
                 "events/transaction": "event=1", "fake/rates": "1 * * * 100\n3 * * * 10"}
        at.add_other_pmu("smmuv3_pmcg_15002", {**group, "events/config_cache_miss": "event=3"})
        at.add_other_pmu("smmuv3_pmcg_15042", group)
        yield same("a metric is for the SMMU units that have its events", [
            (row["name"], rounded(row)) for row in report(at, "smmu_config_miss_ratio")[0]["pmus"]],
            [("smmuv3_pmcg_15002", 10)])


def without_model() -> Iterator[Result]:
    for device in WITHOUT_MODEL:
        with fake_sysfs.empty() as at:
            at.add_other_pmu(device.name, device.files)
            names = [metric["name"] for metric in listed(at)[device.name]["metrics"]]
            yield same(device.name, (totals(at, " ".join(names)), said(at)), (device.values, ""))


def without_unit() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for number in range(2):
            at.add_other_pmu(f"uncore_imc_{number}", {**_IMC, "events/cycles": "event=0",
                                                      "fake/rates": "0xcf05 * * * 1000000"})
        at.add_other_pmu("other", _PLAIN)
        at.write("cpu/events.json", json.dumps([
            {"EventName": "LINES.IN", "EventCode": "0x5", "UMask": "0xcf", "Unit": "iMC"},
            {"EventName": "CYCLES", "EventCode": "0x3c"}]))
        at.write("cpu/metrics.json", json.dumps([
            {"MetricName": name, "MetricExpr": formula} for name, formula in (
                ("twice", "2 * dram_in"), ("dram_in", "LINES.IN * 64 / 1e6 / duration_time"),
                ("core_speed", "INSTRUCTIONS / duration_time"), ("clock", "cycles / duration_time"),
                ("mixed", "LINES.IN / reads"))]))
        yield same("it is for the PMUs that have all its events, unless they are the CPU's", {
            name: [metric["name"] for metric in pmu["metrics"]]
            for name, pmu in listed(at, "--metrics cpu").items()},
            {"other": [],
             "uncore_imc_0": ["dram_in", "twice"], "uncore_imc_1": ["dram_in", "twice"]})
        yield same("its value", totals(at, "--metrics cpu dram_in twice"),
                   {"dram_in": 128, "twice": 256})


def mapfile() -> Iterator[Result]:
    def code(arguments: str) -> str:
        report(at, f"{arguments} reads")
        return opened(at)[0].split()[1]

    with fake_sysfs.empty() as at:
        at.add_other_pmu("ddr0", {**_PLAIN, "identifier": "v2"})
        at.write("arm64/mapfile.csv",
                 "# MIDR,Version,Folder,Type\n0x00000000480fd010,v1,a/old,core\n")
        at.write("x86/mapfile.csv", "GenuineIntel-6-55-[01234],v1,first,core\r\n"
                 "GenuineIntel-6-(55|6A),v1,second,core\r\n")
        for folder, number in (("arm64/a/old", 7), ("x86/first", 8), ("x86/second", 9)):
            at.write(f"{folder}/ddr.json", json.dumps(
                [{"EventName": "reads", "EventCode": str(number), "Unit": "ddr"}]))
        at.write("arm64/a/old/sys/ddr.json", json.dumps(
            [{"MetricName": "by_identifier", "MetricExpr": "reads", "Compat": "v2"}]))

        for model, want in ((0x55, "0x8"), (0x6a, "0x9"), (0x8f, "0x1")):
            _cpuinfo(at, model)
            yield same(f"x86 model {model:#x}", code("--metrics x86"), want)
        for midr, want in (("0x00000000481fd010", "0x7"), ("0x00000000480fd020", "0x1")):
            at.write("sys/devices/system/cpu/cpu0/regs/identification/midr_el1", f"{midr}\n")
            yield same(f"arm64 {midr}", [code(f"--metrics {folder}") for folder in (
                "arm64", "arm64/a", "arm64/a/old")], 3 * [want])
        yield Result("a folder that was named is not left out silently",
                     "gives it to another CPU" in said(at), said(at))
        yield same("sys/ is for any CPU", list(totals(at, "--metrics arm64 by_identifier")),
                   ["by_identifier"])


def absent() -> Iterator[Result]:
    def lacks(at: FakeSysfs) -> list[str]:
        return [device["name"] for device in report(at, "memory_bandwidth")[0].get("absent", [])]

    with fake_server.server(2) as at:
        for number in range(2):
            device = f"{number}000.pmu"
            at.add_device(device, "of:NpmuT(null)Carm,coresight-pmu", "mmio_pmu_toy")
            (at.pmu(fake_server.controller(number)) / "platform_device").write_text(f"{device}\n")
        at.add_device("8000.pmu", "of:NpmuT(null)Cacme,other")
        yield same("a device of another kind is not missed", lacks(at), [])
        at.add_device("3000.pmu", "of:NpmuT(null)Carm,coresight-pmu")
        yield same("one of the same kind is", lacks(at), ["3000.pmu"])
        at.write("proc/iomem", f"{fake_server.controller_address(0):x}-ffffffffffff : 3000.pmu\n")
        yield same("unless it is another's registers again", lacks(at), [])
    with fake_server.server(0) as at:
        at.add_other_pmu("arm_dmc620_10008c000", {
            "format/event": "config2:3-8", "events/clkdiv2_rdwr": "event=0x12"})
        at.write("sys/bus/platform/drivers/theirs/uevent", "")
        at.add_device("ARMHD620:00", "acpi:ARMHD620:", "theirs")
        at.add_device("ARMHD620:01", "acpi:ARMHD620:")
        yield same("also where the kernel gives a PMU no parent", lacks(at), ["ARMHD620:01"])


def check_jobs() -> Iterator[Job]:
    for check in (identity, changes, offline_socket, clashing_filters, sockets, grace,
                  common_names, without_model, without_unit, mapfile, absent):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
