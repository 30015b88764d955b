# SPDX-License-Identifier: GPL-2.0
"""What `mmio-pmu stat` reports of a known volume of traffic, in each of its formats."""

import csv
import functools
import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lab.harness.install import tool
from lab.harness.spec import Guest, Ktap, Run, Shell
from lab.harness.suite import Boot, Check, Job, Result, Tier

_MCU = "ampere_mcu_pmu"
_PEM = "mrvl_pcie_rc_pmu_8e0000005000"
_READ, _WRITE, _ACTIVATE = 0x0f, 0x10, 0x01
_AWKWARD = 'a "b",c\\d\né'
_OWN_METRICS = [
    {"MetricName": _AWKWARD, "MetricExpr": "tad_tag_rd", "MetricGroup": "own", "Unit": "tad",
     "ScaleUnit": '2x"y', "BriefDescription": f"Assumes {_AWKWARD}"},
    {"MetricName": "arithmetic", "MetricGroup": "own", "Unit": "tad", "MetricExpr":
     "-tad_tag_rd + 10 * max(tad_hit_any, 1) - min(8, 2e1) / 4 / 2 + d_ratio(#slices, 2)"},
    {"MetricName": "nested", "MetricExpr": "2 * tad_hit_ratio", "MetricGroup": "own",
     "Unit": "tad"},
    {"MetricName": "twin", "MetricExpr": "tad_tag_rd", "MetricGroup": "own", "Unit": "tad"},
    {"MetricName": "twin", "MetricExpr": "act_sent", "MetricGroup": "own", "Unit": _MCU},
    {"MetricName": "net_rate", "MetricGroup": "own", "Unit": _MCU,
     "MetricExpr": "(rd_rda_sent - 2 * act_sent) / duration_time"},
    {"MetricName": "two_ranks", "Unit": _MCU,
     "MetricExpr": rf"{_MCU}@act_sent\,rank\=1@ / {_MCU}@act_sent\,rank\=2@"},
    {"MetricName": "five", "Unit": _MCU,
     "MetricExpr": "act_sent + pre_sent + rd_sent + wr_sent + ref_sent"},
]
_VOLUME = (f"model inject tad 0x20 1000 tad 0x1f 750 {_PEM} 4 16000000"
           f" {_MCU}_0 {_READ} 3000000 {_MCU}_0 {_ACTIVATE} 300000"
           f" {_MCU}_1 {_READ} 1000000 {_MCU}_1 {_ACTIVATE} 900000")
_STAT = "mmio-pmu stat --json -o /out/$NAME"
_SCRIPTS = {
    "volume": f"{_STAT} cache memory pcie clock -- {_VOLUME}",
    "table": f"mmio-pmu stat tad_hit_ratio mcu_row_hit_ratio ib_tlp_bytes_pr -- {_VOLUME}",
    "formats": "mmio-pmu stat own mcu_row_hit_ratio --csv -o /out/csv"
               f" -- {_VOLUME} && {_STAT} own -- {_VOLUME}",
    "filters": f"{_STAT} mcu_read_bandwidth/rank=2,bank=0x4/ {_MCU}_1/event=1,rank=2,bank=4/"
               f" tad/tad_tag_rd,partid=5,partid_en/ -- model inject tad 0x20 70 partid=5"
               f" tad 0x20 9 partid=6 {_MCU}_1 {_READ} 500 rank=1 bank=2"
               f" {_MCU}_1 {_READ} 11 rank=0 bank=2 {_MCU}_1 1 33 rank=1 bank=2",
    "intervals": f"{_STAT} -I 20 tad_tag_rd -- sh -c 'for i in 1 2 3; do"
                 " model inject tad 0x20 111; n=$(wc -l < /out/intervals);"
                 " while [ $(wc -l < /out/intervals) = $n ]; do sleep .02; done; done'",
    "turns": f"model flow {_MCU}_0 {_READ} 1000000 rank=0 {_MCU}_0 {_READ} 3000000 rank=1 &&"
             f" {_STAT} -n 1 -I 2000 {_MCU}_0/mcu_read_bandwidth,rank=1/"
             f" {_MCU}_0/mcu_read_bandwidth,rank=2/ && model disarm all",
    "never scheduled": f"perf stat -o /dev/null -a -e {_MCU}_0/act_sent,rank=1/D --"
                       f" mmio-pmu stat --json -o /out/never rd_sent/rank=2/ -- true",
    "conflict": "! mmio-pmu stat -n 1 two_ranks",
    "too many": f"mmio-pmu stat -n 1 -I 100 {_MCU}_0/five/",
    "few files": "ulimit -Sn 20; mmio-pmu stat pcie -- sh -c 'echo limit $(ulimit -Sn)'",
    "too few files": "ulimit -n 20; ! mmio-pmu stat -n 1 pcie",
    "offline": "cd /sys/devices/system/cpu/cpu1 && echo 0 > online &&"
               f" {_STAT} mcu_clock -- true && echo 1 > online",
    "back": f"cd /sys/devices/system/cpu/cpu1 && {_STAT} -I 20 act_sent -- sh -c '"
            "await() { n=$(($(wc -l < /out/back) + $1));"
            " until [ $(wc -l < /out/back) -ge $n ]; do sleep .02; done; };"
            " await 1; echo 0 > online; await 8; echo 1 > online; await 2'",
    "slices": f"{_STAT} --per-slice tad_tag_rd -- model inject tad 0x20 5 slice=3"
              " tad 0x20 70 slice=47",
    "bound again": f"""
        cat > again.sh <<'END'
        await() {{ n=$(($(wc -l < "$1") + 3))
                   until [ $(wc -l < "$1") -ge $n ]; do sleep .02; done; }}
        pmu=/sys/bus/event_source/devices/{_PEM}; device=$(cat $pmu/platform_device)
        cd /sys/kernel/debug/lab_device
        model inject {_PEM} 1 100; await "$1"; echo $device > unbind; await "$1"
        echo $device > /sys/bus/platform/drivers_probe
        until [ -e $pmu ]; do sleep .02; done; await "$1"; model inject {_PEM} 1 23
END
        modprobe lab_device && mmio-pmu stat --json -o /out/again -I 50 {_PEM}/event=1/ -- \\
            sh again.sh /out/again""",
    "removed": f"modprobe lab_device && cd /sys/kernel/debug/lab_device && {_STAT} ib_tlp_pr --"
               f" sh -c 'echo $(cat /sys/bus/event_source/devices/{_PEM}/platform_device)"
               " > unbind'",
    "list": "modprobe -r mmio_pmu_pem && mmio-pmu list",
}


def _metrics(run: Run, name: str) -> dict[str, Any]:
    """Return the only report of a step, by metric and filter."""
    return {"/".join(filter(None, (metric["name"], metric["filter"]))): metric
            for metric in json.loads(run.files[name])["metrics"]}


def _same(name: str, got: object, want: object) -> Result:
    return Result(name, got == want, f"expected {want!r}, got {got!r}")


def _says(run: Run, step: str, pattern: str) -> Result:
    return Result(f"{step}: {pattern}", bool(re.search(pattern, run.output[step], re.M)),
                  run.output[step])


def _values(metric: Any) -> list[float | None]:
    return [None if part["value"] is None else round(part["value"], 6)
            for part in (*metric["pmus"], metric["total"])]


def _volumes(metric: Any) -> list[int]:
    return [round(part["value"] * part["seconds"]) for part in (*metric["pmus"], metric["total"])]


def _adds_up(metric: Any) -> Result:
    return Result(f"the total of {metric['name']} is the sum of its rows",
                  math.isclose(metric["total"]["value"],
                               sum(pmu["value"] for pmu in metric["pmus"]), rel_tol=1e-12),
                  str(metric))


def _figures(run: Run) -> Iterator[Result]:
    volume = _metrics(run, "volume")
    yield _same("bytes read, by controller and in all", _volumes(volume["mcu_read_bandwidth"]),
                [192_000_000, 64_000_000, 0, 0, 256_000_000])
    yield _same("PCIe bytes", _volumes(volume["pem_inbound_bandwidth"]),
                [64_000_000, 0, 0, 0, 64_000_000])
    yield _adds_up(volume["mcu_read_bandwidth"])
    yield _same("a total ratio is of the summed counts, and 0/0 is missing",
                _values(volume["mcu_row_hit_ratio"]), [90, 10, None, None, 70])
    yield _same("all metrics fit at once",
                {metric["total"]["measured"] for metric in volume.values()}, {1})

    filters = _metrics(run, "filters")
    yield _same("filters on a metric", _volumes(filters["mcu_read_bandwidth/rank=2,bank=0x4"]),
                [0, 32_000, 0, 0, 32_000])
    yield _same("filters on a raw code", _values(filters["event=1/rank=2,bank=4"]), [33, 33])
    yield _same("a flag", _values(filters["tad_tag_rd/partid=5,partid_en"]), [70, 70])

    counts = [json.loads(line)["metrics"][0]["total"]["value"]
              for line in run.files["intervals"].splitlines()]
    yield Result("intervals add up", sum(counts) == 333 and len(counts) > 3, str(counts))

    own = _metrics(run, "formats")
    yield _same("arithmetic", own["arithmetic"]["total"]["value"], -1000 + 7500 - 1 + 24)
    yield _adds_up(own["net_rate"])
    yield _same("a metric of a metric", own["nested"]["total"]["value"], 1.5)
    yield _same("it inherits the assumption", own["nested"]["assumption"],
                volume["tad_hit_ratio"]["assumption"])


def _scheduling(run: Run) -> Iterator[Result]:
    turns = _metrics(run, "turns")
    for rank, rate in ((1, 64e6), (2, 192e6)):
        total = turns[f"mcu_read_bandwidth/rank={rank}"]["total"]
        yield Result(f"rank={rank} is scaled up from its share of the time",
                     0.1 < total["measured"] < 0.8 and math.isclose(total["value"], rate,
                                                                    rel_tol=0.2), str(total))
    yield _says(run, "turns", "rank=0x1 conflicts with rank=0x2, .* they take turns")
    yield _says(run, "conflict", "two_ranks: rank=0x1 conflicts with rank=0x2")
    yield _says(run, "too many", "cannot count these events as a group")
    yield _says(run, "few files", "^limit 20$")
    yield _says(run, "too few files", "too many events: .*ulimit")
    yield _same("an event that never ran is missing",
                _values(_metrics(run, "never")["rd_sent/rank=2"]), [None, 0, 0, 0, None])
    yield _same("a PMU whose CPUs are offline is missing",
                _values(_metrics(run, "offline")["mcu_clock"]), [0, 0, None, None, None])
    reports = [json.loads(line)["metrics"][0]["pmus"] for line in run.files["back"].splitlines()]
    back = 1 + max(number for number, pmus in enumerate(reports) if pmus[2]["value"] is None)
    yield Result("the report after an outage does not cover the outage",
                 reports[back][2]["seconds"] < sum(pmus[0]["seconds"]
                                                   for pmus in reports[back - 3:back + 1]),
                 str(reports[back - 3:back + 1]))
    counts = [json.loads(line)["metrics"][0]["total"]["value"]
              for line in run.files["again"].splitlines()]
    yield Result("a PMU that is bound again counts again",
                 None in counts and sum(filter(None, counts)) == 123, str(counts))
    yield _same("each slice has its own count", {
        each["slice"]: each["value"] for each in
        _metrics(run, "slices")["tad_tag_rd"]["pmus"][0]["slices"] if each["value"] != 0},
        {3: 5, 47: 70})
    yield _same("a removed PMU is missing",
                _values(_metrics(run, "removed")["ib_tlp_pr"]), [None, 0, 0, 0, None])


def _formats(run: Run) -> Iterator[Result]:
    for line in (r"^tad_hit_ratio +tad +75\.00 % +100% \* .* 0x87e280000000$",
                 r"^\* rests on an assumption",
                 rf"^mcu_row_hit_ratio +{_MCU}_3 +- +100%",
                 r"^ib_tlp_bytes_pr +total +64\.00 MB +100%$"):
        yield _says(run, "table", line)
    yield _says(run, "list", r"^tad  at 0x87e280000000 .*\n.*\n.*summed over 48 slices")
    yield _says(run, "list", r"\(Marvell PEM PMU\) has no driver\n.*\n +modprobe mmio_pmu_pem")

    awkward = _metrics(run, "formats")[_AWKWARD]
    yield _same("JSON escapes", (awkward["unit"], awkward["total"]["value"]), ('x"y', 2000))

    records = {(record["metric"], record["pmu"]): record for record in
               csv.DictReader(io.StringIO(run.files["csv"].decode(), newline=""), strict=True)}
    yield _same("CSV escapes", [records[_AWKWARD, "tad"][key]
                                for key in ("value", "unit", "assumption")],
                ["2000", 'x"y', f"Assumes {_AWKWARD}"])
    yield _same("CSV leaves a missing value empty",
                records["mcu_row_hit_ratio", f"{_MCU}_3"]["value"], "")


def _judge(run: Run) -> Iterator[Result]:
    for part in (_figures, _scheduling, _formats):
        yield from part(run)


def _boot(kernel: str) -> Iterator[Result]:
    files: dict[str, Path | bytes] = {
        **tool.guest_files(), "/etc/mmio-pmu/metrics/own.json": json.dumps(_OWN_METRICS).encode()}
    steps = [Ktap("tool-process"),
             *(Shell(name, f"NAME='{name}'; {script}") for name, script in _SCRIPTS.items())]
    tied = "".join(f"&{{/pmu@1000000{number}0000}} {{ cpus = <&cpu1>; }};" for number in (2, 3))
    # By the host's clock, a stall within a rotation would skew the scaled rates.
    guest = Guest(kernel=kernel, cpus=2, dts=tied, perf=True, files=files, steps=steps,
                  qemu_args=["-icount", "shift=1,sleep=off"])
    yield from Boot(kernel, guest, _judge).results()


def jobs(tier: Tier) -> Iterator[Job]:
    for kernel in ("6.12", "6.1", "newest") if tier == "full" else ("6.12",):
        yield Check(kernel, functools.partial(_boot, kernel))
