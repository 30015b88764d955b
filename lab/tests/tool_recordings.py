# SPDX-License-Identifier: GPL-2.0
"""The files that `mmio-pmu report` reads: of each release, edited, damaged and large.

The files in released-reports/ must never change. The command of commit 49857f4 wrote run.* and
format-1.*, and that of commit 419f498 wrote format-2*.
"""

import csv
import functools
import gzip
import io
import json
import math
import random
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lab.harness.install import fake_server, fake_sysfs, tool
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _recordings as recordings
from lab.tests._recordings import RAMP, number, rows, same

_RELEASED = Path(__file__).with_name("released-reports")


def _as_rate(name: str, value: float | None, seconds: float,
             unit: str | None) -> tuple[str, float | None, float]:
    return name, value if unit or value is None else value / seconds, seconds


def _released_rows(style: str) -> list[list[tuple[str, float | None, float]]]:
    """Return the name, value and length of each row, for each report. Events become rates."""
    with open(_RELEASED / f"run.{style}", newline="") as file:
        if style == "json":
            return [[_as_rate(part.get("name", "total"), part["value"], part["seconds"],
                              metric["unit"])
                     for metric in json.loads(text)["metrics"]
                     for part in (*metric["pmus"], metric["total"])] for text in file]
        records = list(csv.DictReader(file))
    return [[_as_rate(record["pmu"], float(record["value"]) if record["value"] else None,
                      float(record["seconds"]), record["unit"])
             for record in records if record["time"] == time]
            for time in dict.fromkeys(record["time"] for record in records)]


def format_1() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for style in ("json", "csv"):
            command = f"mmio-pmu report --html page {shlex.quote(str(_RELEASED))}/run.{style} all"
            printed = at.run(command).stdout
            tracks = list(zip(*_released_rows(style)))
            # The total of one PMU would repeat it.
            tracks = [track for before, track in zip([tracks[0], *tracks], tracks)
                      if (before[0][0], track[0][0]) != ("tad", "total")]
            yield same(f"{style}: every row", [row[0] for row in rows(printed)],
                       [track[0][0] for track in tracks])
            means: list[float] = []
            for row, track in zip(rows(printed), tracks):
                known = [(value, seconds) for _, value, seconds in track if value is not None]
                # A total is that of its two controllers, though one of them has a gap.
                means.append(sum(means[-2:]) if row[0] == "total" else
                             sum(value * seconds for value, seconds in known)
                             / sum(seconds for _, seconds in known))
                want = (min(known)[0], means[-1], max(known)[0], max(known)[0])
                yield Result(f"{style}: the figures of {row[0]}",
                             all(math.isclose(number(cell), value, rel_tol=0.006)
                                 for cell, value in zip(row[1:5], want)), f"{row} for {want}")
            yield at.expect(command, 0, "in 4 reports", "mcu_write_bandwidth/rank=1/ *",
                            r'* a "b",<c>é: Assumes two\x0alines, "quoted".',
                            name=f"{style}: filters, names and assumptions")
            yield Result(f"{style}: no warning", "mmio-pmu:" not in printed, printed)


def _table(at: FakeSysfs, arguments: str) -> list[list[str]]:
    return rows(at.run(f"mmio-pmu report {arguments} all").stdout)


def stored() -> Iterator[Result]:
    """In each file, the traffic of the first second is a quarter of that of the next two, and
    25% of it hits, then 75%. In format-2-reset, the second controller's count falls instead."""
    def means(name: str) -> list[tuple[str, str]]:
        return [(row[0], row[2]) for row in _table(at, shlex.quote(str(_RELEASED / name)))]

    def of_controllers(*values: str) -> list[tuple[str, str]]:
        return list(zip(("ampere_mcu_pmu_0", "ampere_mcu_pmu_1", "socket0", "socket1", "total"),
                        (*values[:2], *values)))

    def without_sockets(table: list[tuple[str, str]]) -> list[tuple[str, str]]:
        return [row for row in table if not row[0].startswith("socket")]

    events = of_controllers("4.69 M/s", "9.38 M/s", "14.06 M/s")
    reads = of_controllers("300.00 MB/s", "600.00 MB/s", "900.00 MB/s")
    both = of_controllers("350.00 MB/s", "700.00 MB/s", "1.05 GB/s")
    rank = of_controllers("50.00 MB/s", "100.00 MB/s", "150.00 MB/s")
    cache = ("tad", "tad:slice0", "tad:slice1")
    with fake_sysfs.empty() as at:
        for style in ("json", "csv"):
            yield same(f"format 1, {style}", means(f"format-1.{style}"),
                       without_sockets([*reads, ("tad", "-"), *events]))
            yield at.expect(f"mmio-pmu report {_RELEASED}/format-2-reset.{style} all", 0,
                            "pmu_1" + " 200.00 MB/s" * 4 + " 33%",
                            "total" + " 300.00 MB/s" * 4 + " 33%", "the counters were reset",
                            name=f"{style}: a count that fell is no traffic")
        yield same("format 2, json", means("format-2.json"),
                   [*both, *((name, "69.44 %") for name in cache), *rank, *events])
        yield same("format 2, csv", means("format-2.csv"),
                   without_sockets([*both, *((name, "-") for name in cache), *rank, *events]))
        yield same("format 2, csv of sums", means("format-2-sockets.csv"),
                   [*both[2:4], ("node0", "350.00 MB/s"), ("node1", "700.00 MB/s"), both[4]])
        yield at.expect(f"mmio-pmu report {_RELEASED}/format-2.csv", 0, "llc_hit_ratio 25 to 75 %",
                        name="without counts, a ratio is only known to lie in its range")
        yield at.expect(f"cd {_RELEASED}; mmio-pmu report format-1.csv format-2.json rd_rda_sent",
                        0, "rd_rda_sent ampere_mcu_pmu_0 4.69 M/s 4.69 M/s +0.0%",
                        name="rows without an address are paired by name")


def json_files() -> Iterator[Result]:
    lines = RAMP.splitlines(keepends=True)
    text: Any
    content: Any
    with fake_sysfs.empty() as at:
        at.write("ramp", RAMP)
        clean = _table(at, "ramp")
        for name, text, warning in (
                ("CRLF and a byte order mark", "\ufeff" + RAMP.replace("\n", "\r\n"), ""),
                ("blank lines, and no last newline", "\n" + "\n".join(lines).rstrip(), ""),
                ("a command's half line", "".join(f"50% {{done}}{text}" for text in lines), ""),
                ("sorted as text", "".join(sorted(lines)), ""),
                ("no line like the one before", "".join(
                    text.replace(": ", ":", index % 2) for index, text in enumerate(lines)), ""),
                ("a key twice", RAMP.replace('"name": "reads"', '"name": 7, "name": "reads"'), ""),
                ("reversed", "".join(reversed(lines)), ""),
                ("compressed", gzip.compress(RAMP.encode()), ""),
                ("a command's lines", "".join(f'{text}a, "b\n' for text in lines),
                 "line 2 is not a report, and is left out (100 in all)"),
                ("cut short", RAMP + lines[0][:200], "line 101 is cut short"),
                ("compressed, and cut short", gzip.compress(RAMP.encode())[:-8], "cut short"),
                ("zeroes after a crash", RAMP + lines[0][:9] + "\0" * 4096, "line 101 is cut"),
                ("appended to a cut line", lines[0][:30] + RAMP, "line 1 is not a whole report"),
                ("two runs", RAMP * 2, "it holds 2 runs")):
            at.write("run", text)
            done = at.run("mmio-pmu report run all")
            yield Result(name, (done.returncode, rows(done.stdout)) == (0, clean)
                         and ("mmio-pmu:" in done.stdout) == bool(warning)
                         and warning in done.stdout, done.stdout)
        yield at.expect("tail -n 10 ramp | mmio-pmu report -", 0, "10 s in 10 reports",
                        "pmu_0 91.00 GB/s 95.50 GB/s 100.00 GB/s 100.00 GB/s 100%")
        at.write("run", recordings.line(10, [1], 10, date="2027-01-01T10:00:10.000Z")
                 + recordings.line(20, [4], 20, date="2027-01-01T11:00:20.000Z"))
        yield at.expect("mmio-pmu report run", 0, "holds 2 runs", "30 s in 2", "1.00 B/s 3.00 B/s",
                        name="a longer run after a shorter one")
        at.write("run", recordings.run([[1]], "\x1b[2J"))
        yield at.expect("mmio-pmu report run", 0, r"\x1b[2J *", name="a name is only text")
        at.write("x\x1b[7m", "not a run\n")
        yield at.expect("mmio-pmu report x*m", 1, r"x\x1b[7m:", name="so is the file's")
        at.write("run", '{"time": 1, "metrics": [1, {"pmus": [[], {"value": "x"}], "total": 2}]}\n'
                 + recordings.line(2, [1e308, -1e308]) + recordings.line(2, [1e-320, 0], 0))
        yield at.expect("mmio-pmu report --html page run run all", 0, "pmu_1", name="absurd values")

        for content, message in (
                (b"", "the file has no reports"), (lines[0][:99], "only report is cut short"),
                (RAMP.encode("utf-16"), "not text in UTF-8"),
                (gzip.compress(RAMP.encode())[:-8] + bytes(8), "compressed data is damaged"),
                ("".join(text * 2 for text in lines), "two values for time 2"),
                (json.dumps(json.loads(lines[0]), indent=1), "not a whole report on one line")):
            at.write("run", content)
            yield at.expect("mmio-pmu report run", 1, "run:", message, name=message)


def _saved(records: Iterable[Iterable[object]], **style: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **style).writerows(records)
    return text.getvalue()


def csv_files() -> Iterator[Result]:
    original = (_RELEASED / "format-2.csv").read_text()
    header, *records = csv.reader(io.StringIO(original))
    whole = [header, *records]

    def by(column: str, reverse: bool = False) -> list[list[str]]:
        index = header.index(column)
        return [header, *sorted(records, key=lambda row: row[index], reverse=reverse)]

    def changed(column: str, text: str) -> str:
        first = [text if name == column else cell for name, cell in zip(header, records[0])]
        return _saved([header, first, *records[1:]])

    with fake_sysfs.empty() as at:
        at.write("run", original)
        clean = sorted(_table(at, "run"))
        for name, text in (
                ("saved by a spreadsheet", "\ufeff" + _saved([map(str.title, header), *records],
                                                             quoting=csv.QUOTE_ALL)),
                ("with semicolons", _saved(whole, delimiter=";")),
                ("with tabs", _saved(whole, delimiter="\t")),
                ("with an index", _saved([index or "", *row] for index, row in enumerate(whole))),
                ("with a column more", _saved([*row, "per second"] for row in whole)),
                ("with its columns reversed", _saved(row[::-1] for row in whole)),
                ("with empty rows", _saved([header, [""] * 17, *records, []])),
                ("without its header", _saved(records)),
                ("sorted as text", "".join(sorted(original.splitlines(keepends=True)))),
                *((f"sorted by {column}", _saved(by(column))) for column in ("filter", "pmu")),
                *((f"sorted by falling {column}", _saved(by(column, reverse=True)))
                  for column in ("time", "value"))):
            at.write("run", text)
            printed = at.run("mmio-pmu report run all").stdout
            yield Result(name, sorted(rows(printed)) == clean and "mmio-pmu:" not in printed
                         and "3.003 s in 3 reports" in printed, printed)
        for name, text, warning, length in (
                ("two runs", original * 2, "it holds 2 runs", 6),
                ("two runs with one header", original + _saved(records), "it holds 2 runs", 6),
                ("a title", f"Tuesday's run\n{original}", "line 1 is not a report", 3),
                ("a command's quote", original.replace("\n2.", '\n"a\n2.', 1), "not a report", 3),
                ("cut short", original + "4.0,rd_rda_sent,,total,4", "is cut short", 3)):
            at.write("run", text)
            printed = at.run("mmio-pmu report run all").stdout
            yield Result(name, sorted(rows(printed)) == clean and warning in printed
                         and f" s in {length} reports" in printed, printed)
        for name, totals in (("totals", True), ("PMUs", False)):
            at.write("run", _saved([header, *(row for row in records
                                              if (row[3] == "total") == totals)]))
            yield same(f"only the {name}",
                       sorted(row for row in _table(at, "run") if "/s" in row[1]),
                       [row for row in clean if (row[0] == "total") == totals and "/s" in row[1]])
        yield at.expect("mmio-pmu report run", 0, "Memory moved - no total recorded",
                        name="rows that may have been filtered are not added up")

        for text, message in (
                (original.replace(",", ";").replace(".", ","), "for a time such as 1.5"),
                (_saved(row[:2] + row[3:] for row in whole), "there is no column 'filter'"),
                (_saved([*row, row[4]] for row in whole), "two columns are named 'value'"),
                (_saved([0, *row] for row in records), "with no header to name them"),
                (changed("value", "150,000,000"), "run:2: the column 'value' has '150,000,000'"),
                (changed("measured", "100%"), "the column 'measured' has '100%'"),
                (_saved([header, *sorted(records * 2, key=lambda row: row[1])]), "out of order")):
            at.write("run", text)
            yield at.expect("mmio-pmu report run", 1, message, name=message)


def corrections() -> Iterator[Result]:
    def correct(formula: str, name: str = "mcu_read_bandwidth", unit: str = "1B/s",
                pmu: str = "ampere_mcu_pmu") -> None:
        at.write("new.json", json.dumps([{
            "MetricName": name, "MetricExpr": formula, "Unit": pmu, "ScaleUnit": unit,
            "BriefDescription": "Assumes better."}]))

    def means(command: str) -> list[str]:
        return [row[2] for row in rows(at.run(f"{command} all").stdout)]

    with fake_server.server(3, cache=True) as at:
        at.write(f"sys/bus/event_source/devices/{fake_server.controller(2)}/fake/counters", "1")
        stat = "FAKE_PERF_STEP=1 mmio-pmu stat -I 10 -n 2"
        report = "mmio-pmu report --metrics new.json"
        at.run(f"{stat} --json -o run memory_bandwidth; {stat} --csv -o csv mcu_read_bandwidth;"
               f"{stat} --json -o cache --per-slice llc_hit_ratio")
        correct("rd_rda_sent * 64 / duration_time")
        yield same("the same formula gives the same values, scaled up where events took turns",
                   means(f"{report} run"), means("mmio-pmu report run"))
        correct("rd_rda_sent * 32 / duration_time")
        yield same("an inner formula, for PMUs, sockets and the total", means(f"{report} run"),
                   [f"{value}.00 MB/s" for value in (100, 200, 300, 400, 200, 600)])
        yield at.expect(f"{report} run all", 0, "corrected by --metrics", "Assumes better.")
        yield at.expect(f"{report} csv", 1, "no raw counts")
        yield at.expect(f"{report} cache", 0, "names no metric")
        correct("0", pmu=fake_server.controller(0))
        yield same("a formula for one PMU", means(f"{report} run"),
                   [f"{value}.00 MB/s" for value in (50, 300, 450, 500, 300, 800)])
        correct("1 - tad_hit_any / tad_tag_rd", "llc_hit_ratio", "100%", "tad")
        yield same("a ratio, for slices too", means(f"{report} cache"), ["25.00 %"] * 9)
        correct("tad_hit_any", "llc_hit_ratio", "1", "tad")
        yield same("another unit", means(f"{report} cache")[0], "27.00 M/s")
        for formula, message in (("act_sent", "act_sent is not known"), ("1 +", "new.json"),
                                 ("rd_rda_sent / #num_dies", "#num_dies is not known"),
                                 ("mcu_read_bandwidth", "refers to itself")):
            correct(formula)
            yield at.expect(f"{report} run", 1, message, name=formula)


def one_evaluator() -> Iterator[Result]:
    """A PMU with a counter in each of two sockets, each of which counts 1 GHz."""
    with fake_sysfs.empty() as at:
        at.add_cpus([(0, 0), (1, 1)])
        at.add_other_pmu("toy_0", {"cpumask": "0,1", "format/event": "config:0-7",
                                   "events/cycles": "event=1", "fake/rates": "1 * * * 1000000000"})
        for divisor in ("aggr_nr(cycles)", "#num_packages"):
            at.write("m.json", json.dumps([{"MetricName": "m", "Unit": "toy", "ScaleUnit": "1Hz",
                                            "MetricExpr": f"cycles / {divisor} / duration_time"}]))
            at.run("FAKE_PERF_STEP=1 mmio-pmu stat --json -n 2 -I 10 --metrics m.json m > run")
            for option in ("", "--metrics m.json"):
                yield at.expect(f"mmio-pmu report {option} run", 0, "total" + " 1.00 GHz" * 4,
                                name=f"{divisor} {option}")


def same_in_both_formats() -> Iterator[Result]:
    """Two controllers of 1 GB/s. The second is down in the middle one of three intervals, in
    which the first reads 700 MB/s in place of 100."""
    with fake_server.server(2) as at:
        first, second = (at.pmu(fake_server.controller(number)) for number in range(2))
        at.write("peak.json", json.dumps([{"pmu": "ampere_mcu_pmu_*", "peak": "1 GB/s"}]))
        stat = "FAKE_PERF_STEP=1 mmio-pmu stat --labels peak.json --per-socket -I 10 -n 1"
        for style in ("json", "csv"):
            for time, (read, status) in enumerate(((1e8, "ok"), (7e8, "down: hot"), (1e8, "ok"))):
                at.set_memory(first.name, read)
                (second / "status").write_text(f"{status}\n")
                at.run(f"{stat} --{style} -o {time}.{style}")
            yield at.expect(f"cat [012].{style} | mmio-pmu report -", 0, "Memory read 1.50 GB ~*",
                            "Mean share of peak 30.00 % ~*", "Highest share 20.00 %",
                            f"{second.name}: the device is down: hot", name=style)
            yield at.expect(f"cat [012].{style} | mmio-pmu report - memory_utilization", 0,
                            "total 20.00 % 30.00 %", name=f"{style}: the share of the peak")


def limits() -> Iterator[Result]:
    def report(pmus: list[Any], name: str = "m") -> str:
        return json.dumps({"time": 1, "metrics": [{"name": name, "pmus": pmus}]}) + "\n"

    def many(count: int) -> list[Any]:
        return [{"name": f"p{index}", "value": 1, "seconds": 1} for index in range(count)]

    capped = f"ulimit -v 400000; {tool.optimised_for_host()}/usr/bin/mmio-pmu report"
    header = "time,metric,filter,pmu,value,unit,measured,seconds\n"
    with fake_sysfs.empty() as at:
        at.write("run", report(many(60_000)))
        yield at.expect(f"{capped} run run all | tail -n 1", 0, "p59999 1.00 /s 1.00 /s +0.0%",
                        name="memory follows the data")
        for text, message in (
                (report(many(65_537)), "more than 65536 rows"),
                (header + "".join(f"1,m{index},,p,1,,1,1\n" for index in range(65_537)),
                 "run:65538: there are more than 65536 rows"),
                (report(many(1), "m" * 1025), "a name is longer than 1024 bytes"),
                (f"{header}1,{'m' * 300_000},,p,1,,1,1\n", "256 KiB"),
                ('{"time": [' + "[]," * 4_000_000, "more than 256 MiB to parse")):
            at.write("run", gzip.compress(text.encode(), 1))
            yield at.expect(f"{capped} run", 1, message, name=message)
        yield at.expect(f"{capped} /dev/zero", 1, "longer than 64 MiB", name="an endless line")


def _peak_kib(reports: int, pmus: int) -> tuple[int, str]:
    """Pipe in a run of noisy values, and return the peak memory once it has all been read."""
    dice = random.Random(1)
    template = recordings.line(-1, [-2] * pmus).replace("-1,", "%d,", 1).replace("-2,", "%d,")
    with fake_sysfs.empty() as at, subprocess.Popen(
            [tool.optimised_for_host() / "usr/bin/mmio-pmu", "report", "--html", at.top / "page",
             "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin
        for time in range(1, reports + 1):
            child.stdin.write(template % (time, *(dice.getrandbits(32) for _ in range(pmus))))
        child.stdin.flush()
        status = Path(f"/proc/{child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]), child.communicate()[0]


def memory(pmus: int) -> Iterator[Result]:
    (short, _), (day, printed) = _peak_kib(3 * 3600, pmus), _peak_kib(24 * 3600, pmus)
    yield Result("the day is read", "24 h in 86400 reports" in printed, printed)
    yield Result(f"a day of {pmus} PMUs takes {day} KiB, and three hours take {short}",
                 day <= short + 256)


def check_jobs() -> Iterator[Job]:
    for check in (format_1, stored, json_files, csv_files, corrections, one_evaluator,
                  same_in_both_formats):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from check_jobs()
    yield Check("limits", limits)
    yield Check("memory", functools.partial(memory, 64 if tier == "full" else 4))
