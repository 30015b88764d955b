# SPDX-License-Identifier: GPL-2.0
"""The command on PMUs of other drivers, by perf's conventions for sysfs, and the common names."""

import csv
import json
import re
from collections.abc import Iterator, Mapping

from lab.harness import cache, process
from lab.harness.install import fake_sysfs, tool
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, listed, opened, report, rounded, said, totals

_IMC = {
    "cpumask": "0,1,2", "format/event": "config:0-7", "format/umask": "config:8-15",
    "events/cas_count_read": "event=0x04,umask=0x03", "events/cas_count_read.unit": "MiB",
    "events/cas_count_read.scale": "6.103515625e-5",
    "events/cas_count_write": "event=0x04,umask=0x0c",
    "events/energy": "event=7", "events/energy.per-pkg": "1",
    "events/level.now": "event=8", "events/level.now.snapshot": "1",
    "fake/rates": "0x304 * * 0 16384\n0x304 * * 1 16384\n0x304 * * 2 65536\n"
                  "0xc04 * * * 10\n7 * * * 100\n8 * * * 1",
}
_MESH = {
    "format/type": "config:0-15", "format/eventid": "config:16-26", "format/lane": "config1:0-3",
    "events/misses": "type=0x5,eventid=0x1", "events/lane_errors": "type=0x1,eventid=0x2,lane=?",
    "fake/rates": "0x10005 * * * 70\n0x20001 3 * * 9",
}


def _counting(at: FakeSysfs, name: str, rates: Mapping[str, int], **files: str) -> None:
    """Add a PMU of another driver whose events come at these rates."""
    codes = {event: code for code, event in enumerate(rates, 1)}
    at.add_other_pmu(name, {
        "format/event": "config:0-7", "format/axi_id": "config1:0-15",
        "format/axi_mask": "config1:16-31", **{key.replace("__", "/"): value
                                               for key, value in files.items()},
        **{f"events/{event}": f"event={code}" for event, code in codes.items()},
        "fake/rates": "\n".join(f"{codes[event]} * * * {rate}" for event, rate in rates.items())})


def conventions() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0), (0, 0), (1, 1), (1, 1)])
        at.add_other_pmu("uncore_imc_0", {**_IMC, "alias": "uncore_type_6_0"})
        at.add_other_pmu("mesh0", {**_MESH, "format/odd": "config9:0"})
        at.add_other_pmu("arm_spe_0", {"caps/min_interval": "256"})
        at.add_other_pmu("cpu_core", {"cpus": "0-3"})
        at.write("sys/bus/event_source/devices/software/type", "1\n")
        yield same("only the PMUs of the system are listed", list(listed(at)),
                   ["mesh0", "uncore_imc_0"])
        yield Result("a bad format costs its term", "format/odd is not" in said(at), said(at))
        yield at.expect("mmio-pmu list imc", 0, "uncore_imc_0 cpumask 0,1,2", "does not say",
                        "umask: 8-bit", "cas_count_read[MiB] cas_count_write energy level.now")
        yield at.expect(f"{STAT} cpu_core/x/", 1, "use perf for it")

        [series] = report(at, "imc/cas_count_read/")
        yield same("a cpumask of several CPUs gives a row for each socket, scaled",
                   ([(row["socket"], row["node"], rounded(row)) for row in series["pmus"]],
                    rounded(series["total"]), series["unit"]), ([(0, 0, 2), (1, 1, 4)], 6, "MiB"))
        yield same(".per-pkg counts once a socket", totals(at, "energy"), {"energy": 200})
        levels = [json.loads(line)["metrics"][0]["pmus"][1]["value"] for line in at.run(
            f"{STAT} -n 3 --json level.now 2> /dev/null").stdout.splitlines()]
        yield same(".snapshot is the level, not its change",
                   [level - levels[0] for level in levels], [0, 1, 2])

        for request, want in {
                "mesh/type=5,eventid=1/": {"type=5,eventid=1": 70},
                "mesh0/config=0x10005/": {"config=0x10005": 70},
                "mesh/config=0x20001,config1=3/": {"config=0x20001/config1=3": 9},
                "lane_errors/lane=3/": {"lane_errors/lane=3": 9},
                "MISSES": {"misses": 70},
                "uncore_type_6/event=4,umask=0xc/": {"event=4/umask=0xc": 30},
                "-e misses,mesh/lane_errors,lane=3/ -e energy": {
                    "misses": 70, "lane_errors/lane=3": 9, "energy": 200}}.items():
            yield same(request, totals(at, request), want)
        yield at.expect(f"{STAT} lane_errors", 1, "needs a value for 'lane'")
        yield at.expect(f"{STAT} misses,energy", 1, "goes after -e")
        yield at.expect(f"{STAT} mesh/config=1,config1=1,config1=2/", 1, "config1 is given twice")


def groups() -> Iterator[Result]:
    metrics = [{"MetricName": "five", "MetricExpr": "a + b + c + d + e", "Unit": "small"},
               {"MetricName": "two", "MetricExpr": "a + b", "Unit": "small"},
               {"MetricName": "other_two", "MetricExpr": "a + c", "Unit": "small"},
               {"MetricName": "apart", "MetricExpr": "a + b", "Unit": "small",
                "MetricConstraint": "NO_GROUP_EVENTS"}]
    for kind, files in {"refuses": dict[str, str](),
                        "opens but never runs": {"fake__lax": "1"}}.items():
        with fake_sysfs.empty() as at:
            _counting(at, "small", dict(a=600, b=6000, c=60, d=60, e=60), fake__counters="3",
                      **files)
            at.write(".config/mmio-pmu/metrics/small.json", json.dumps(metrics))
            [series] = report(at, "five")
            yield same(f"a driver that {kind} a large group gets two, which take turns",
                       (rounded(series["total"]), series["total"]["measured"],
                        "counted separately" in said(at)), (6780, 0.6, True))
            if files:
                continue
            yield same("what a group has is not opened again",
                       (totals(at, "a two b"), [line.split()[-1] for line in opened(at)]),
                       ({"a": 600, "two": 6600, "b": 6000}, ["leader", "member"]))
            yield same("groups that overlap become one, which fits", [
                (rounded(series["total"]), series["total"]["measured"])
                for series in report(at, "two other_two")], [(6600, 1), (660, 1)])
            yield same("NO_GROUP_EVENTS", (totals(at, "apart"), said(at),
                                           [line.split()[-1] for line in opened(at)]),
                       ({"apart": 6600}, "", ["leader", "leader"]))


def sweeps() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_counting_pmu("toy_pmu_0", {
            "format/slice": "config2:16-23", "format/slice_en": "config2:24", "fake/counters": "4",
            "fake/rates": "1 0 0 * 40\n1 1 0 * 400\n1 2 0 * 4000\n"
                          "1 0 0x1000000 * 10\n1 0 0x1010000 * 30"})
        at.write(".config/mmio-pmu/metrics/toy.json", json.dumps([
            {"MetricName": "mean", "MetricExpr": "reads / #slices", "Unit": "toy_pmu",
             "BriefDescription": "Assumes little."},
            {"MetricName": "odd", "MetricExpr": "1 - reads", "Unit": "toy_pmu",
             "ScaleUnit": "100%"}]))
        yield same("a range is a series for each value", totals(at, "reads/rank=0-2/"),
                   {"reads/rank=0": 40, "reads/rank=1": 400, "reads/rank=2": 4000})
        yield Result("a narrow sweep is not called thin", "thinly" not in said(at), said(at))
        yield same("it has one footnote",
                   at.run(f"{STAT} mean/rank=0-3/").stdout.count("Assumes little"), 1)
        yield same("two ranges multiply, and a thin sweep gets one warning",
                   (len(report(at, "reads/rank=0-15,port=0x0-0x3/")), said(at).count("thinly")),
                   (64, 1))
        for sweep, cause in (("3-1", "from low to high"), ("14-16", "rank=16 is too large"),
                             ("0-18446744073709551615", "at most 1024 steps")):
            yield at.expect(f"{STAT} reads/rank={sweep}/", 1, cause)

        [row] = report(at, "--per-slice mean")[0]["pmus"]
        yield same("--per-slice", (rounded(row), [(each["slice"], rounded(each))
                                                  for each in row["slices"]]),
                   (20, [(0, 10), (1, 30)]))
        yield same("an impossible value is flagged", [
            series["total"].get("impossible") for series in report(at, "odd mean")], [True, None])


def common_names() -> Iterator[Result]:
    both = dict(memory_read_bandwidth=6400, memory_write_bandwidth=640, memory_bandwidth=7040)
    ratio = dict(llc_lookup_rate=100, llc_hit_rate=75, llc_hit_ratio=75)
    machines: list[tuple[str, str, dict[str, int], Mapping[str, int]]] = [
        ("uncore_imc_3", "", dict(cas_count_read=100, cas_count_write=10), both),
        ("uncore_imc_0", "", dict(cas_count_read_sch0=60, cas_count_read_sch1=40,
                                  cas_count_write_sch0=7, cas_count_write_sch1=3), both),
        ("uncore_imc", "", dict(data_reads=100, data_writes=10), both),
        ("uncore_imc_free_running_1", "", dict(data_read=100, data_write=10), both),
        ("ali_drw_21000", "", dict(hif_rd=100, hif_wr=7, hif_rmw=3), both),
        ("hisi_sccl1_ddrc0", "0x00000021", dict(flux_rd=200, flux_wr=20), both),
        ("hisi_sccl3_ddrc2_1", "0x00000030", dict(flux_rd=200, flux_wr=20), both),
        ("hisi_sccl1_l3c4", "0x00000021",
         dict(rd_cpipe=60, wr_cpipe=40, rd_hit_cpipe=50, wr_hit_cpipe=25), ratio),
        ("hisi_sccl1_l3c4", "0x00000030", dict(l3c_ref=100, l3c_hit=75), ratio),
        ("imx8_ddr0", "i.MX8MQ", {"read-cycles": 400, "write-cycles": 40}, both),
        ("imx8_ddr0", "i.MX8MN", {"read-cycles": 800, "write-cycles": 80}, both),
        ("imx8_ddr0", "i.MX8MP", {"axid-read": 6400, "axid-write": 640}, both),
        ("imx9_ddr0", "imx95", dict(eddrtq_pm_rd_beat_filt0=200, eddrtq_pm_wr_beat_filt=20), both),
        ("dwc_rootport_a0", "", dict(rx_pcie_tlp_data_payload=5, tx_pcie_tlp_data_payload=7),
         dict(pcie_inbound_bandwidth=5, pcie_outbound_bandwidth=7)),
    ]
    for name, identifier, rates, want in machines:
        with fake_sysfs.empty() as at:
            _counting(at, name, rates, **({"identifier": identifier} if identifier else {}))
            yield same(f"{name} {identifier}", (totals(at, "common"), said(at)), (want, ""))


def counted_once() -> Iterator[Result]:
    def pmus(arguments: str) -> list[tuple[list[str], float | None]]:
        return [([row["name"] for row in series["pmus"]], rounded(series["total"]))
                for series in report(at, arguments)]

    name = "memory_read_bandwidth"
    with fake_sysfs.empty() as at:
        _counting(at, "tad", dict(tad_req_msh_out_dss_rd=31))
        yield same("alone, a cache tells of memory", pmus(name), [(["tad"], 31 * 64)])
        _counting(at, "mrvl_ddr_pmu_87e1c0000000", dict(ddr_ddr_reads=10))
        _counting(at, "ampere_mcu_pmu_0", dict(rd_rda_sent=20), identifier="a16")
        controllers = (["ampere_mcu_pmu_0", "mrvl_ddr_pmu_87e1c0000000"], 30 * 64)
        yield same("controllers of any kind add up, without it", pmus(name), [controllers])
        yield same("by its name it has a total of its own", pmus(f"{name} tad/{name}/"),
                   [controllers, (["tad"], 31 * 64)])
        yield same("the old name stays", pmus("tad_dram_read_bandwidth"), [(["tad"], 31 * 64)])
        yield same("the group has the common name", list(totals(at, "tad/bandwidth/")),
                   ["tad_dram_read_bandwidth", name])
        yield at.expect(f"{STAT} pcie_inbound_bandwidth", 1, "no PMU here measures")


def assumptions() -> Iterator[Result]:
    """A common name adds up formulas that differ, and each PMU keeps its own assumption."""
    own = {"a_0": "Assumes little.", "a_1": "Assumes little.", "b_0": "", "c_0": "Assumes lit"}
    both = "Assumes little. Assumes lit"
    kinds: dict[str, dict[str, str]] = {"sum": {"Distance": "0"}, "apart": {}}
    with fake_sysfs.empty() as at:
        for name in own:
            _counting(at, name, dict(reads=1))
        at.write(".config/mmio-pmu/metrics/toy.json", json.dumps([
            {"MetricName": metric, "MetricExpr": "reads / duration_time", "Unit": unit,
             "ScaleUnit": "1/s", "BriefDescription": f"Reads. {own[f'{unit}_0']}", **more}
            for metric, more in kinds.items() for unit in "abc"]))

        [series] = report(at, "sum")
        yield same("JSON", ({row["name"]: row.get("assumption", both) or ""
                             for row in series["pmus"]}, series["assumption"]), (own, both))
        rows = csv.DictReader(at.run(f"{STAT} --csv sum | tee run.csv").stdout.splitlines())
        yield same("CSV", {row["pmu"]: row["assumption"] for row in rows}, {**own, "total": both})
        yield at.expect("mmio-pmu report run.csv", 0, both, name="a report of the CSV has both")
        for metric, footnote in zip(kinds, (both, "rests on an assumption: see mmio-pmu list")):
            lines = at.run(f"FAKE_PERF_STEP=1 mmio-pmu stat {metric} -- true").stdout.splitlines()
            yield same(f"the table of {metric}", (
                [line.split()[1] for line in lines if "% * " in line],
                [line for line in lines if line.startswith("*")]), (
                ["a_0", "a_1", "c_0"], [f"* {footnote}"]))


def rescan() -> Iterator[Result]:
    """Each step of the script waits until a whole report has been made after it."""
    with fake_sysfs.empty() as at:
        at.add_counting_pmu("toy_pmu_0", {"fake/rates": "1 * * * 5"})
        at.add_counting_pmu(".again", {"fake/rates": "1 * * * 6", "platform_device": "toy_pmu_0.0"})
        at.add_counting_pmu(".late", {"fake/rates": "1 * * * 70", "cpumask": ""})
        at.add_other_pmu(".other", {"format/event": "config:8-15", "events/reads": "event=1",
                                    "fake/rates": "0x100 * * * 800"})
        steps = ["true", "mv .late toy_pmu_1; until grep -q toy_pmu_1 $out; do sleep .01; done",
                 "echo 0 > .on; mv .on toy_pmu_1/cpumask",
                 "mv toy_pmu_0 .gone", "mv .again toy_pmu_0",
                 "mv toy_pmu_1 .gone1; mv .other toy_pmu_1"]
        at.write("script", "".join(f"""
            (out=$PWD/out; cd sys/bus/event_source/devices; {step})
            n=$(($(wc -l < out) + 4)); until [ $(wc -l < out) -ge $n ]; do sleep .01; done
            sed -n ${{n}}p out""" for step in steps))
        shown = at.run("FAKE_PERF_STEP=1 mmio-pmu stat --json -o out -I 10 reads -- sh script")
        yield same("PMUs come, get a CPU, go, return and change their driver",
                   [[rounded(row) for row in json.loads(line)["metrics"][0]["pmus"]]
                    for line in shown.stdout.splitlines()],
                   [[5], [5, None], [5, 70], [None, 70], [6, 70], [6, 800]])


def checkout() -> Iterator[Result]:
    tool.for_host()
    with fake_sysfs.empty() as at, cache.scratch() as build:
        process.run(["make", "-C", TOP / "tools", f"BUILD={build}", f"{build}/mmio-pmu-data"])
        process.run(["cp", tool.for_host() / "usr/bin/mmio-pmu",
                     tool.for_host() / "usr/libexec/mmio-pmu-serve", build])
        _counting(at, "ali_drw_21000", dict(hif_rd=1))
        shown = at.run(f"{build}/mmio-pmu list").stdout
        yield Result("the command finds its data where it was built", bool(re.match(
            r"ali_drw_21000  at 0x21000000 .*memory_read_bandwidth", shown, re.S)), shown)
        yield at.expect(f"{build}/mmio-pmu serve -n 1 -I 100 --textfile page && cat page", 0,
                        "ali_drw_21000", name="and its exporter")
        yield at.expect(f"{build}/mmio-pmu-serve", 2, "run 'mmio-pmu serve'",
                        name="which is not run by itself")
        yield at.expect(f"rm {build}/mmio-pmu-serve; {build}/mmio-pmu serve", 1, "cannot run",
                        "libexec/mmio-pmu-serve", name="or says that it is missing")


def check_jobs() -> Iterator[Job]:
    for check in (conventions, groups, sweeps, common_names, counted_once, assumptions, rescan,
                  checkout):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
