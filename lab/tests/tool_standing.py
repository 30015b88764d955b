# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu stat` gives the right number or says why not, and does no harm."""

import csv
import gzip
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from lab.harness.install import fake_server, fake_sysfs
from lab.harness.install.fake_server import FakeServer, controller
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, opened, report, rounded, said, totals

_READS = "memory_read_bandwidth"


def _standing(result: Any) -> tuple[float | None, str | None]:
    return rounded(result), result.get("reason")


def _add(at: FakeSysfs, name: str, rates: dict[str, int], **files: str) -> None:
    """Add a PMU of Linux's whose events come at these rates."""
    at.add_other_pmu(name, {
        "format/event": "config:0-7", **{key.replace("__", "/"): files[key] for key in files},
        **{f"events/{event}": f"event={code}" for code, event in enumerate(rates, 1)},
        "fake/rates": "\n".join(f"{code} * * * {rate}"
                                for code, rate in enumerate(rates.values(), 1))})


def _write(at: FakeServer, number: int, name: str, text: str) -> None:
    at.write(f"sys/bus/event_source/devices/{controller(number)}/{name}", f"{text}\n")


def reasons() -> Iterator[Result]:
    with fake_server.server(2) as at:
        _write(at, 1, "status", "down: it does not answer")
        [series] = report(at, _READS)
        yield same("a device that is down has no value, and nor has its total",
                   [_standing(each) for each in (*series["pmus"], series["total"])],
                   [(1e8, None), (None, "down"), (None, "down")])
        yield same("the total says which, and why", series["total"]["detail"],
                   f"{controller(1)}: it does not answer")
        yield same("so does the CSV", [
            (row["value"], row["reason"], row["detail"]) for row in
            csv.DictReader(at.run(f"{STAT} --csv {_READS}").stdout.splitlines())][1],
            ("", "down", "it does not answer"))
        yield at.expect(f"{STAT} {_READS}", 0, f"{controller(1)} - 0%", "is down: it does not")
        yield at.expect(STAT, 0, "1 - - -", f"- {controller(1)}: the device is down")
        yield at.expect(f"{STAT} {controller(1)}", 1, "nothing was measured: the device is down")
        yield at.expect(f"{STAT} {controller(1)} duration_time", 1, "nothing was measured")
        yield at.expect(f"mmio-pmu stat {controller(1)} -- sh -c 'exit 5'", 5, "nothing was")

    with fake_server.server(1) as at:
        _write(at, 0, "fake/counters", "4")
        _write(at, 0, "fake/pinned", "3")
        yield same("events that would fit one group do not wait for it", list(totals(
            at, "rd_rda_sent wr_wra_sent").values()), [1e8 / 64, 5e7 / 64])
        _write(at, 0, "fake/pinned", "0")
        yield same("with room they are one group, and so one read",
                   (len(totals(at, "rd_rda_sent wr_wra_sent")),
                    [line.split()[-1] for line in opened(at)]), (2, ["leader", "member"]))

        at.set_rates(controller(0), ["0xf * * * -5", "0x10 * * * 5"])
        yield at.expect(f"{STAT} rd_rda_sent wr_wra_sent", 1, "nothing was measured: the counters",
                        name="one count that falls makes all of its PMU missing")


def totals_that_lack() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0)])
        for page in ("140000002", "140000022"):
            _add(at, f"smmuv3_pmcg_{page}", dict(cycles=1, transaction=1000, tlb_miss=10),
                 identifier="0x4831243b")
        [series] = report(at, "smmu_transaction_rate")
        yield same("an SMMU's groups are not added", (
            [rounded(row) for row in series["pmus"]], _standing(series["total"])),
            ([1000, 1000], (None, "no_total")))
        shown = at.run(f"{STAT} smmu_transaction_rate").stdout
        yield Result("and the table has no total", "total" not in shown, shown)

    with fake_sysfs.empty() as at:
        _add(at, "toy_0", dict(reads=5, writes=0))
        at.write("m.json", json.dumps([
            {"MetricName": name, "MetricExpr": formula, "Unit": "toy", "BriefDescription": text}
            for name, formula, text in (
                ("some", "reads", "Reads. Leaves out prefetches."), ("twice", "2 * some", ""),
                ("checked", "reads / writes", "No value where nothing is written."),
                ("outer", "checked + 1", ""))]))
        twice, outer = (series["total"] for series in report(at, "--metrics m.json twice outer"))
        yield same("traffic that is left out makes a value partial",
                   (twice["value"], twice["partial"]), (10, "Leaves out prefetches."))
        yield same("a value that is withheld says why", (outer["reason"], outer["detail"]),
                   ("withheld", "toy_0: No value where nothing is written."))
        yield at.expect(f"{STAT} --metrics m.json twice", 0, "10 100% +", "+ leaves some traffic")


def linux_drivers() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0)])
        _add(at, "hisi_sccl1_l3c0", dict(l3c_ref=100, l3c_hit=50), identifier="0x00000030",
             format__tt_req="config1:8-10")
        filtered, plain = report(at, "l3c_ref/tt_req=4/ llc_hit_ratio")
        yield same("a filter that the driver would apply to all is not opened", (
            _standing(plain["total"]), _standing(filtered["total"]),
            {line.split()[2] for line in opened(at)}), ((50, None), (None, "conflict"), {"0"}))
        yield Result("and a warning says so", "tt_req=4" in said(at), said(at))
        yield same("alone, it is counted", totals(at, "l3c_ref/tt_req=4/"),
                   {"l3c_ref/tt_req=4": 100})

    with fake_sysfs.empty() as at:
        _add(at, "tad", dict(a=1, b=2, c=3), fake__counters="2")
        yield same("a driver that loses counts in turns gives those that fit",
                   totals(at, "a b"), {"a": 1, "b": 2})
        yield at.expect(f"{STAT} a b c", 1, "nothing was measured", "loses counts when events")

    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0)])
        _add(at, "arm_dmc620_10008c000", dict(clk_request=7))
        (at.top / "sys/bus/event_source/devices/arm_dmc620_10008c000/cpumask").unlink()
        yield same("Linux 6.1 gives a DMC-620 no cpumask", totals(at, "clk_request"),
                   {"clk_request": 7})


def conventions() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0), (0, 0), (0, 0), (1, 1)])
        for cpu, die in enumerate((0, 0, 1, 0)):
            at.write(f"sys/devices/system/cpu/cpu{cpu}/topology/die_id", f"{die}\n")
        _add(at, "power", dict(energy=10), cpumask="0-3", **{"events__energy.per-pkg": "1"})
        yield same("PerPkg counts once for each die of each socket",
                   [rounded(row) for row in report(at, "energy")[0]["pmus"]], [20, 10])

        _add(at, "toy_0", dict(a=30, b=60, c=90), fake__counters="2", format__lane="config1:0-3")
        yield same("name= and duration_time", totals(
            at, "-e \"duration_time,toy_0/event=1,name=first/,toy_0/name='b,/2',b/\""),
            {"duration_time": 1e9, "first": 30, "b,/2": 60})
        yield at.expect(f"{STAT} -e a,duration_time", 0, "duration_time tool 1000000000 ns")
        yield same("duration_time is one row of the CSV, with perf's unit", [
            (row["pmu"], float(row["value"]), row["unit"]) for row in
            csv.DictReader(at.run(f"{STAT} --csv -e a,duration_time").stdout.splitlines())
            if row["metric"] == "duration_time" and row["pmu"] != "total"], [("tool", 1e9, "ns")])
        yield same("braces make a group", (list(totals(at, "-e 'a,{b,toy_0/c/}'").values()), [
            line.split()[1::4] for line in opened(at)]),
            ([30, 60, 90], [["0x2", "leader"], ["0x3", "member"], ["0x1", "leader"]]))

    with fake_server.server(1) as at:
        at.set_rates(controller(0), ["0xf 4 * * 1000"])
        yield same("a mask is swept by its bits", totals(at, "rd_rda_sent/rank=1-3/"), {
            "rd_rda_sent/rank=0x2": 0, "rd_rda_sent/rank=0x4": 1000, "rd_rda_sent/rank=0x8": 0})
        for sweep in ("0x1-0x8", "0-4"):
            yield at.expect(f"{STAT} rd_rda_sent/rank={sweep}/", 1, "is a mask", "rank=0-3")


def no_harm() -> Iterator[Result]:
    with fake_server.server(2) as at:
        at.run(f"{STAT} -n 3 --json -o run.json")
        earlier = at.read("run.json")
        for slip in ("--json -o run.json -- ./misspelt", "--json -o run.json misspelt -- true",
                     "-o run.json -- true"):
            yield same(f"a run survives stat {slip}",
                       (bool(at.run(f"mmio-pmu stat {slip}").returncode), at.read("run.json")),
                       (True, earlier))
        at.run(f"{STAT} --json -o run.json")
        yield same("a shorter run replaces all of it", len(at.read("run.json").splitlines()), 1)

        yield same("a table stays out of the program's output",
                   at.run("mmio-pmu stat -- echo own 2> table").stdout, "own\n")
        yield Result("and goes to standard error", "SOCKET" in at.read("table"))
        shown = at.run("mmio-pmu stat --json -- true --password=secret").stdout
        yield Result("a recording has no arguments", "true" in shown and "secret" not in shown)

        at.run(f"{STAT} -n 3 --csv -o run.csv.gz {_READS}")
        rows = csv.DictReader(gzip.decompress((at.top / "run.csv.gz").read_bytes())
                              .decode().splitlines())
        yield same("a name that ends in .gz is compressed", [row["value"] for row in rows],
                   ["100000000", "200000000", "300000000"] * 3)
        yield at.expect("mmio-pmu report run.csv.gz all", 0, "total 300.00 MB/s")


def text() -> Iterator[Result]:
    with fake_server.server(3) as at:
        at.write("labels.json", json.dumps([{"pmu": controller(number), "label": label} for
                                            number, label in enumerate(("内存通道", "Канал", "é"))]))
        shown = at.run(f"LC_ALL=C {STAT} --labels labels.json {_READS}").stdout
        ends = [sum(1 + (unicodedata.east_asian_width(each) == "W") for each in start)
                for start in re.findall(r"^(.*) MB/s", shown, re.M)]
        yield Result("wide characters keep the columns in line",
                     len(ends) == 4 and len(set(ends)) == 1 and "内存通道" in shown, shown)
        yield at.expect(f"{STAT} {controller(0)}/act_sent,name=$'a\\xff'/", 0, r"a\xff ampere",
                        name="bytes that are not UTF-8 are spelled out")
        at.write("labels.json", '[{"pmu": "*", "label": "DIMM"}]')
        yield at.expect(f"{STAT} --labels labels.json {_READS}", 0,
                        *(f"DIMM ({controller(number)})" for number in range(3)))

    numbers = [0.1, 1 / 3, 2 / 3, 1e-4, 9.87654321e-7, 0.99999999999999995, 9.9999999999999995,
               123456.789, 999999999999999.9, 1e15, 1.5e17, 3e22, -2.5]
    with fake_sysfs.empty() as at:
        _add(at, "toy_0", dict(one=1))
        at.write("m.json", json.dumps([{"MetricName": f"m{index}", "Unit": "toy",
                                        "MetricExpr": f"one * {number!r}".replace("e+", "e")}
                                       for index, number in enumerate(numbers)]))
        records = csv.DictReader(at.run(f"{STAT} --csv --metrics m.json").stdout.splitlines())
        for name, got in (("CSV", [float(row["value"]) for row in records][::2]),
                          ("JSON", [each["total"]["value"]
                                    for each in report(at, "--metrics m.json")])):
            yield same(f"{name} has 15 digits", [f"{number:.15g}" for number in got],
                       [f"{number:.15g}" for number in numbers])


def jobs(tier: Tier) -> Iterator[Job]:
    for check in (reasons, totals_that_lack, linux_drivers, conventions, no_harm, text):
        yield Check(check.__name__, check)
