# SPDX-License-Identifier: GPL-2.0
"""perf's format of metric files in full, and its own files as Debian's kernel source has them."""

import functools
import json
import math
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from lab.harness import cache, kernels, perf_build, process
from lab.harness.install import fake_sysfs, tool
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, listed, opened, report, rounded, said, totals

_EVENT = {"format/event": "config:0-15"}
_IMX = {"format/event": "config:0-7,16-23", "format/axi_id": "config1:0-17",
        "format/axi_mask": "config2:0-17"}
_CMN = {"format/type": "config:0-15", "format/eventid": "config:16-26"}
# The PMUs that each folder is for, with what Linux's driver gives them, and that driver's source
# where the metrics use its names for events.
_FOLDERS: dict[str, tuple[list[str], dict[str, str], str]] = {
    "arm/cmn": (["arm_cmn_0"], {**_CMN, "identifier": "43c02"}, ""),
    "hisilicon/hip08": (["hisi_sccl1_ddrc0", "hisi_sccl3_hha2", "hisi_sccl1_l3c10"], _EVENT, ""),
    "hisilicon/hip09": (["hisi_sicl0_cpa0"], {**_EVENT, "identifier": "0x00000030"}, ""),
    "thead/yitian710": (["ali_drw_21000"], {**_EVENT, "ali_drw_pmu_identifier": "ali_drw_pmu"}, ""),
    **{f"freescale/imx8m{part}": (["imx8_ddr0"], {**_IMX, "identifier": f"i.MX8M{part.upper()}"},
                                  "fsl_imx8_ddr_perf.c") for part in "mnpq"},
    **{f"freescale/imx9{part}": (["imx9_ddr0"], {**_IMX, "identifier": f"imx9{part}"},
                                 "fsl_imx9_ddr_perf.c") for part in "1345"},
}
# reads is 12 and hits is 5 on each of three PMUs.
_FORMULAS: dict[str, float | None] = {
    "READS + Hits": 51, "reads % 7 + 7 % 4.9": 4, "reads - hits - 1": 20, "- -reads": 36,
    "hits + (reads > hits) + 10 * (reads < hits)": 16, "hits * (1 | 0 & 0)": 15,
    "hits * (1 ^ 1 & 0)": 15, "hits * (1 | 1 ^ 1)": 15, "hits * (2 & 1 < 2)": 15,
    "reads if hits > 20 else 1 if 0 else hits": 15, "(reads if hits else 0) + 1": 37,
    "reads if has_event(reads) else absent": 36, "absent if has_event(absent) else hits": 15,
    "hits + has_event(toy_pmu@reads\\,rank\\=1@)": 16, "d_ratio(reads, hits - 15)": 0,
    "reads / (hits - 15)": None, "reads % 0": None, "reads + NaN": None,
    "min(reads, 2e1) + max(hits, .5)": 35, "reads / source_count(reads)": 12,
    "reads / aggr_nr(reads)": 12, "reads * 1e-1 / duration_time": 3.6,
    "hits + #num_cpus + #NUM_PACKAGES + #num_cores + #num_cpus_online + #num_dies": 29,
    "hits + #SMT_on + #has_pmem + #core_wide + #target_cpu + #slots + num_packages": 27,
    "hits + (user_time + system_time < 0)": 15,
    "hits + strcmp_cpuid_str(0x410fd490) + 10 * strcmp_cpuid_str(0x411fd490)": 16,
    "reads@rank=1@": 300, "toy_pmu@reads\\,rank\\=1@": 300, "toy_pmu@event\\=1\\,rank\\=?@": 36,
    "Toy.Ranked": 300, "4k\\-hits + INNER.all": 30, "toy_pmu@config\\=2@": 15,
}


def _arch() -> Path:
    return perf_build.source() / "pmu-events/arch"


def formulas() -> Iterator[Result]:
    entries = [{"EventName": "TOY.RANKED", "EventCode": "0x1", "Filter": "rank=1"},
               {"EventName": "4k-hits", "ConfigCode": "2"},
               {"MetricName": "inner.all", "MetricExpr": "hits", "ScaleUnit": "100%"},
               *({"MetricName": f"m{number}", "MetricExpr": formula}
                 for number, formula in enumerate(_FORMULAS))]
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0), (0, 0), (1, 1), (1, 1)])
        at.write("sys/devices/system/cpu/cpu0/regs/identification/midr_el1", "0x00000000410fd493\n")
        at.write("sys/bus/event_source/devices/armv8_pmuv3_0/caps/slots", "0x00000008\n")
        for number in range(3):
            at.add_counting_pmu(f"toy_pmu_{number}",
                                {"fake/rates": "1 0 * * 12\n2 * * * 5\n1 1 * * 100"})
        at.write("m.json", json.dumps([{**entry, "Unit": "TOY_PMU"} for entry in entries]))
        got = totals(at, "--metrics m.json")
        for number, (formula, want) in enumerate(_FORMULAS.items()):
            yield same(formula, got[f"m{number}"], want)
        yield same("names on the command line have any case",
                   totals(at, "--metrics m.json INNER.ALL toy.ranked"),
                   {"inner.all": 1500, "TOY.RANKED": 300})


def matching() -> Iterator[Result]:
    names = ["cpum_cf", "ddr0", "ddr1_2", "ddr_1", "ddr_1_2", "ddr_87e1c", "ddrc0",
             "hisi_sccl3_l3c7",
             "pcie_0_rc_1", "uncore_cbox_0", "uncore_imc_1", "uncore_imc_10"]
    cases = {("ddr", None): ["ddr0", "ddr1_2", "ddr_1", "ddr_87e1c"],
             ("cpum", None): [],
             ("hisi_sccl,l3c", None): ["hisi_sccl3_l3c7"], ("pcie_,rc_", None): ["pcie_0_rc_1"],
             ("iMC", None): ["uncore_imc_1", "uncore_imc_10"], ("imc_1", None): ["uncore_imc_1"],
             ("CBO", None): ["uncore_cbox_0"], ("ddr", "(a|b)[0-9]{2}"): ["ddr0"],
             ("ddr", "a1"): [], ("ddr", "A12"): [], ("ddr", ".*"): ["ddr0"],
             (None, "^a12$"): ["ddr0"], (None, None): names}
    with fake_sysfs.empty() as at:
        for name in names:
            at.add_other_pmu(name, {**_EVENT, "events/a": "event=1",
                                    **({"identifier": "a12"} if name == "ddr0" else {})})
        at.write("m.json", json.dumps([
            {"MetricName": str(case), "MetricExpr": "a", "Unit": case[0], "Compat": case[1]}
            for case in cases]))
        pmus = listed(at, "--metrics m.json")
        for case, want in cases.items():
            yield same(f"Unit and Compat {case}", [name for name in names if str(case) in (
                metric["name"] for metric in pmus[name]["metrics"])], want)


def _by_python(entry: dict[str, str]) -> float:
    """Every event counts 1000 in the one second."""
    text = re.sub(r"\b[a-z]\w*@[^@]*@|\b[a-z][\w.]*", "1000",
                  entry["MetricExpr"].replace("duration_time", "1"))
    scale = re.findall(r"[\d.]+(?:e-?\d+)?", entry.get("ScaleUnit", "1"))[0]
    return float(eval(text)) * float(scale)


def arm64() -> Iterator[Result]:
    with_units = {"/".join(path.relative_to(_arch() / "arm64").parts[:2])
                  for path in _arch().glob("arm64/*/*/**/*.json") if '"Unit"' in path.read_text()}
    yield same("these are all of perf's uncore folders", sorted(_FOLDERS), sorted(with_units))
    for name, (pmus, files, driver) in _FOLDERS.items():
        folder = _arch() / "arm64" / name
        entries = [entry for path in folder.rglob("*.json")
                   for entry in json.loads(path.read_text()) if "Unit" in entry]
        want: dict[str, float | None] = {}
        for entry in entries:
            key = entry.get("EventName") or entry["MetricName"]
            want[f"{key}#2" if key in want else key] = (
                _by_python(entry) if "MetricExpr" in entry else None)
        source = (perf_build.source() / "../../drivers/perf" / driver).read_text() if driver else ""
        own = {f"events/{event}": f"event={code}" for code, event in
               enumerate(re.findall(r"^\s+IMX\w+_EVENT_ATTR\(([\w-]+),", source, re.M))}
        with fake_sysfs.empty() as at:
            for pmu in pmus:
                at.add_other_pmu(pmu, {**files, **own, "fake/rates": "* * * * 1000"})
            got = {series["name"]: series["pmus"][0]["value"]
                   for series in report(at, f"--metrics {folder} {' '.join(want)}")}
            wrong = [f"{key}: {got.get(key)}, not {value}" for key, value in want.items()
                     if got.get(key) is None or (value is not None and
                                                 not math.isclose(got[key], value, abs_tol=1e-9))]
            yield Result(f"all of {name} is measured", not wrong and not said(at),
                         "\n".join([*wrong, said(at)]))
            if name == "arm/cmn":
                report(at, f"--metrics {folder} slc_miss_rate")
                yield same("its codes reach the kernel", opened(at), [
                    "arm_cmn_0 0x10005 0 0 cpu0 leader", "arm_cmn_0 0x20005 0 0 cpu0 member"])


def whole_tree() -> Iterator[Result]:
    command = tool.optimised_for_host() / "usr/bin/mmio-pmu"
    with fake_sysfs.empty() as at:
        at.add_other_pmu("uncore_imc_0", {"format/event": "config:0-7", "format/umask":
                                          "config:8-15", "fake/rates": "0x304 * * * 1000"})
        done = at.run(f"{command} list --metrics {_arch()} > /dev/null")
        yield same("all of perf's files load without a word", (done.returncode, done.stdout),
                   (0, ""))
        yield same("an x86 folder gives its events", totals(
            at, f"--metrics {_arch()}/x86/skylakex unc_m_cas_count.rd"),
            {"UNC_M_CAS_COUNT.RD": 1000})
        yield at.expect(f"{command} stat -n 1 --metrics {_arch()}/x86 UNC_M_CAS_COUNT.RD", 1,
                        "already defined", "and otherwise in", name="folders that disagree")


def by_cpu() -> Iterator[Result]:
    """Each case is a CPU, a PMU, perf's metric and what a million counts a second come to."""
    intel = {"format/event": "config:0-7", "format/umask": "config:8-15"}
    cases = [
        ("GenuineIntel-6-8F-8", "x86", "uncore_imc_0", {**intel, "fake/rates": "0xcf05 * * * 1e6"},
         "memory_bandwidth_read", 64),
        ("AuthenticAMD-25-11-1", "x86", "amd_umc_0",
         {"format/event": "config:0-7", "format/rdwrmask": "config:8-9",
          "fake/rates": "0x10a * * * 1e6"}, "umc_mem_read_bandwidth", 64),
        ("0x00000000480fd020", "arm64", "hisi_sccl1_ddrc0_0",
         {"identifier": "0x00000030", "format/event": "config:0-7", "events/flux_wr": "config=0x83",
          "fake/rates": "0x83 * * * 1e6\n0 * * * 1.2e9"}, "memory_write_bandwidth", 32e6)]
    for cpu, arch, pmu, files, metric, want in cases:
        with fake_sysfs.empty() as at:
            at.add_other_pmu(pmu, files)
            done = at.run(f"PERF_CPUID={cpu} {STAT} --json --metrics {_arch()}/{arch} {metric}")
            got = [] if done.returncode else json.loads(done.stdout)["metrics"]
            yield Result(f"{metric} on {cpu}", [rounded(each["total"]) for each in got] == [want],
                         done.stdout)


def ours() -> Iterator[Result]:
    """Of two entries in a file with one name and Unit, perf keeps one, whatever their Compat."""
    for path in tool.METRIC_FILES:
        keys = [(entry["Unit"], entry.get("MetricName") or entry["EventName"])
                for entry in json.loads(path.read_text())]
        yield same(f"{path.relative_to(TOP)} repeats no name for a Unit", len(set(keys)), len(keys))


def older_perf(series: str) -> Iterator[Result]:
    perf = kernels.source(series) / "tools/perf"
    with cache.scratch() as tree:
        for part in ("util/expr.l", "util/pmu.c"):
            cache.update(tree / "tools/perf" / part, (perf / part).read_bytes())
        events = tree / "tools/perf/pmu-events/arch"
        shutil.copytree(perf / "pmu-events/arch/test", events / "test")
        cache.update(events / "arm64/mapfile.csv", b"# No CPUs.\n")
        shutil.copy(perf / "pmu-events/arch/arm64/common-and-microarch.json", events / "arm64")
        process.run([TOP / "tools/add-metrics-to-perf", tree, "0a16", "marvell_cn20k_ddr"])
        process.run([sys.executable, "-B", perf / "pmu-events/jevents.py", "arm64",
                     *([] if series == "6.1" else ["all"]), events, tree / "out.c"])
        compiled = (tree / "out.c").read_text()
    for text, wanted in (("mcu_clock", True), ("ddr_read_rate", True), ("aggr_nr", False),
                         ("0a16", series == "6.1"), (".*a16", series != "6.1")):
        yield same(f"whether its tables have {text}", text in compiled, wanted)


def installed() -> Iterator[Result]:
    def metric(name: str, formula: str) -> dict[str, str]:
        return {"MetricName": name, "MetricExpr": formula, "Unit": "toy_pmu"}

    with fake_sysfs.empty() as at:
        for number in range(2):
            at.add_counting_pmu(f"toy_pmu_{number}", {"fake/rates": "* * * * 5"})
        at.write(".config/mmio-pmu/metrics/a.json", "[{")
        at.write(".config/mmio-pmu/metrics/b.json", json.dumps([
            metric("unread", "hits +"), 7, metric("good", "hits"), metric("unknown", "hist"),
            {"EventName": "e", "EventCode": "0xZ", "Unit": "toy_pmu"}]))
        yield same("a bad installed entry costs itself", totals(at, ""), {"good": 10})
        yield same("and one warning", [
            re.findall(r"(\w\.json):.*; it is left out$", line) for line in said(at).splitlines()],
            [["a.json"], *4 * [["b.json"]]])
        yield at.expect(f"{STAT} unknown", 1, "no event 'hist'", name="by name it is an error")


def check_jobs() -> Iterator[Job]:
    for check in (formulas, matching, installed, ours):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from check_jobs()
    yield Check("arm64", arm64)
    yield Check("whole_tree", whole_tree)
    yield Check("by_cpu", by_cpu)
    for series in ("6.12", "6.1") if tier == "full" else ("6.12",):
        yield Check(f"perf-{series}", functools.partial(older_perf, series))
