# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu report`: its figures, the files that it takes, and its page in a browser.

The command of the first release wrote the files in released-reports/. They must never change.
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
from collections.abc import Iterator
from pathlib import Path

from lab.harness import chromium
from lab.harness.install import fake_server, fake_sysfs, tool
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _recordings as recordings
from lab.tests._recordings import number, rows, same

_RELEASED = Path(__file__).with_name("released-reports")
_RAMP = recordings.run([second * 1e9, 5e6] for second in range(1, 101))


def figures() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.write("ramp", _RAMP)
        table = rows(at.run("mmio-pmu report ramp").stdout)
        yield same("minimum, mean, 95th percentile and maximum", table[0],
                   ["pmu_0", "1.00 GB/s", "50.50 GB/s", "95.00 GB/s", "100.00 GB/s", "100%"])
        yield same("PMUs, then sockets, then the total", [row[0] for row in table],
                   ["pmu_0", "pmu_1", "socket0", "socket1", "total"])
        yield at.expect("mmio-pmu report - < ramp", 0, "100 s in 100 reports", "reads *",
                        f"* reads: {recordings.ASSUMPTION}")

        at.write("uneven", recordings.line(3, [100], 3) + recordings.line(4, [500]))
        yield same("the mean is over time", rows(at.run("mmio-pmu report uneven").stdout)[0][2],
                   "200.00 B/s")
        at.write("gaps", recordings.run([[10, None], [None, None], [30, None]])
                 + recordings.line(8, [20, None]))
        yield same("missing values and missing lines are not zeros",
                   rows(at.run("mmio-pmu report gaps").stdout)[:2],
                   [["pmu_0", "10.00 B/s", "20.00 B/s", "30.00 B/s", "30.00 B/s", "37%"],
                    ["pmu_1", "-", "-", "-", "-", "0%"]])

        dice = random.Random(1)
        values = [10 ** dice.uniform(2, 11) for _ in range(20_000)]
        at.write("wide", recordings.run([value] for value in values))
        got = number(rows(at.run("mmio-pmu report wide").stdout)[0][3])
        want = sorted(values)[18_999]
        yield Result("the percentile of a long run is within 1%",
                     math.isclose(got, want, rel_tol=0.01), f"{got} for {want}")

        at.write("faster", recordings.run([second * 1.5e9, 0, 7] for second in range(1, 101)))
        yield same("the change between two runs",
                   rows(at.run("mmio-pmu report ramp faster").stdout)[:3],
                   [["pmu_0", "50.50 GB/s", "75.75 GB/s", "+50.0%", "95.00 GB/s", "142.50 GB/s",
                     "+50.0%"],
                    ["pmu_1", "5.00 MB/s", "0.00 B/s", "-100.0%", "5.00 MB/s", "0.00 B/s",
                     "-100.0%"],
                    ["pmu_2", "-", "7.00 B/s", "-", "-", "7.00 B/s", "-"]])
        at.write("before", recordings.run([[80]], "hits", "%"))
        at.write("after", recordings.run([[60]], "hits", "%"))
        yield at.expect("mmio-pmu report before after", 0, "80.00 % 60.00 % -20.0 pt")
        yield at.expect("mmio-pmu report before ramp", 0, "hits", "80.00 % - -", "reads",
                        "pmu_0 - 50.50 GB/s -", name="metrics that only one run has")


def _released_rows(style: str) -> list[list[tuple[str, float | None, float]]]:
    """Return the name, value and length of each row, for each report."""
    with open(_RELEASED / f"run.{style}", newline="") as file:
        if style == "json":
            return [[(part.get("name", "total"), part["value"], part["seconds"])
                     for metric in json.loads(text)["metrics"]
                     for part in (*metric["pmus"], metric["total"])] for text in file]
        records = list(csv.DictReader(file))
    return [[(record["pmu"], float(record["value"]) if record["value"] else None,
              float(record["seconds"])) for record in records if record["time"] == time]
            for time in dict.fromkeys(record["time"] for record in records)]


def released() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for style in ("json", "csv"):
            command = f"mmio-pmu report --html page {shlex.quote(str(_RELEASED))}/run.{style}"
            printed = at.run(command).stdout
            tracks = list(zip(*_released_rows(style)))
            # The total of one PMU would repeat it.
            tracks = [track for before, track in zip([tracks[0], *tracks], tracks)
                      if (before[0][0], track[0][0]) != ("tad", "total")]
            yield same(f"{style}: every row", [row[0] for row in rows(printed)],
                       [track[0][0] for track in tracks])
            for row, track in zip(rows(printed), tracks):
                known = [(value, seconds) for _, value, seconds in track if value is not None]
                want = (min(known)[0], sum(value * seconds for value, seconds in known)
                        / sum(seconds for _, seconds in known), max(known)[0], max(known)[0])
                yield Result(f"{style}: the figures of {row[0]}",
                             all(math.isclose(number(cell), value, rel_tol=0.006)
                                 for cell, value in zip(row[1:5], want)), f"{row} for {want}")
            yield at.expect(command, 0, "in 4 reports", "mcu_write_bandwidth/rank=1/ *",
                            r'* a "b",<c>é: Assumes two\x0alines, "quoted".',
                            name=f"{style}: filters, names and assumptions")
            yield Result(f"{style}: no warning", "mmio-pmu:" not in printed, printed)


def files() -> Iterator[Result]:
    lines = _RAMP.splitlines(keepends=True)
    table = (_RELEASED / "run.csv").read_text()
    with fake_sysfs.empty() as at:
        at.write("ramp", _RAMP)
        clean = rows(at.run("mmio-pmu report ramp").stdout)
        for name, text, warning in (
                ("CRLF and a byte order mark", "\ufeff" + _RAMP.replace("\n", "\r\n"), ""),
                ("blank lines, and no last newline", "\n" + "\n".join(lines).rstrip(), ""),
                ("a command's half line", "".join(f"50% {{done}}{text}" for text in lines), ""),
                ("a command's lines", "".join(f"{text}working\n" for text in lines),
                 "line 2 is not a report, and is left out (100 in all)"),
                ("cut short", _RAMP + lines[0][:200], "line 101 is cut short"),
                ("zeroes after a crash", _RAMP + lines[0][:9] + "\0" * 4096, "line 101 is cut"),
                ("two runs", _RAMP * 2, "it holds 2 runs")):
            at.write("run", text)
            done = at.run("mmio-pmu report run")
            yield Result(name, (done.returncode, rows(done.stdout)) == (0, clean)
                         and ("mmio-pmu:" in done.stdout) == bool(warning)
                         and warning in done.stdout, done.stdout)
        yield at.expect("tail -n 10 ramp | mmio-pmu report -", 0, "10 s in 10 reports",
                        "pmu_0 91.00 GB/s 95.50 GB/s 100.00 GB/s 100.00 GB/s 100%")
        at.write("run", table)
        plain = at.run("mmio-pmu report run").stdout
        header, *records = csv.reader(io.StringIO(table))
        resaved = io.StringIO()
        csv.writer(resaved, quoting=csv.QUOTE_ALL).writerows([map(str.title, header), *records])
        at.write("run", "\ufeff" + resaved.getvalue())
        yield same("CSV that a spreadsheet has saved", at.run("mmio-pmu report run").stdout, plain)
        at.write("run", table[:table.rindex("tad_hit_ratio,,tad") + 20])
        yield at.expect("mmio-pmu report run", 0, "is cut short", "in 4 reports", name="cut CSV")
        at.write("run", recordings.run([[1]], "\x1b[2J"))
        yield at.expect("mmio-pmu report run", 0, r"\x1b[2J *", name="a name is only text")
        at.write("run", '{"time": 1, "metrics": [1, {"pmus": [[], {"value": "x"}], "total": 2}]}\n'
                 + recordings.line(2, [1e308, -1e308]) + recordings.line(2, [1e-320, 0], 0))
        yield at.expect("mmio-pmu report --html page run run", 0, "pmu_1", name="absurd reports")

        for content, message in (
                (b"", "the file is empty"), (lines[0][:99].encode(), "only report is cut short"),
                (_RAMP.encode("utf-16"), "UTF-16"), (gzip.compress(_RAMP.encode()), "zcat"),
                (table.replace(",", ";").encode(), "not separated by commas"),
                (json.dumps(json.loads(lines[0]), indent=1).encode(), "line by line")):
            at.write("run", content)
            yield at.expect("mmio-pmu report run", 1, "run:", message, name=message)
        for arguments, status, message in (
                ("", 2, "one run, or two"), ("ramp ramp ramp", 2, "one run, or two"),
                ("- -", 2, "only one"), ("--htm1 x ramp", 2, "--html"), ("absent", 1, "No such"),
                (".", 1, "Is a directory"), ("/dev/zero", 1, "longer than 64 MiB"),
                ("--html /dev/full ramp", 1, "cannot write"), ("--html ramp run", 2, "overwrite")):
            yield at.expect(f"mmio-pmu report {arguments}", status, message)
        yield same("a run is never overwritten", (at.top / "ramp").read_text(), _RAMP)


def corrections() -> Iterator[Result]:
    def correct(formula: str, name: str = "mcu_read_bandwidth", unit: str = "1B/s",
                pmu: str = "ampere_mcu_pmu") -> None:
        at.write("new.json", json.dumps([{
            "MetricName": name, "MetricExpr": formula, "Unit": pmu, "ScaleUnit": unit,
            "BriefDescription": "Assumes better."}]))

    def means(command: str) -> list[str]:
        return [row[2] for row in rows(at.run(command).stdout)]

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
        yield at.expect(f"{report} run", 0, "corrected by --metrics", "Assumes better.")
        yield at.expect(f"{report} csv", 1, "no raw counts")
        yield at.expect(f"{report} cache", 0, "names no metric")
        correct("0", pmu=fake_server.controller(0))
        yield same("a formula for one PMU", means(f"{report} run"),
                   [f"{value}.00 MB/s" for value in (50, 300, 450, 500, 300, 800)])
        correct("1 - tad_hit_any / tad_tag_rd", "llc_hit_ratio", "100%", "tad")
        yield same("a ratio, for slices too", means(f"{report} cache"), ["25.00 %"] * 9)
        for formula, message in (("act_sent", "no 'act_sent'"), ("1 +", "new.json"),
                                 ("mcu_read_bandwidth", "refers to itself")):
            correct(formula)
            yield at.expect(f"{report} run", 1, message, name=formula)


# Whether a shape is drawn at that second of a run of 100, at any height.
_DRAWN = """
const drawn = (paths, second) => [...paths].some(path => [...Array(200).keys()].some(
    y => path.isPointInStroke(new DOMPoint(170 + 8.1 * second, y))));
const [lines, map] = document.querySelectorAll('svg');
const titled = (chart, name) => [...chart.querySelectorAll('title')].find(
    title => title.textContent == name).parentNode;
const line = (name, second) => drawn([titled(lines, name)], second);
const cells = (name, second) => [...titled(map, name).querySelectorAll('path')].filter(
    path => drawn([path], second)).map(path => getComputedStyle(path).stroke);
"""


def page() -> Iterator[Result]:
    name = "<img src=x>&amp;"
    with fake_sysfs.empty() as at, chromium.page() as browser:
        at.write("run", "".join(
            recordings.line(time, [4e9, None if 20 < time <= 30 else 1e9, 0, 1e9], name=name)
            for time in range(1, 101) if not 60 < time <= 70) + "{")
        yield at.expect("mmio-pmu report --html page.html run", 0, "total")
        browser.load(at.top / "page.html", 1100, 900)
        browser.evaluate(_DRAWN)
        yield same("it loads nothing else", [
            event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")],
            [(at.top / "page.html").as_uri()])
        yield same("the browser has no complaint", browser.seen("Log.entryAdded"), [])
        for socket, want in ((0, [True, True, False, True]), (1, [True, False, False, True])):
            yield same(f"the line of socket {socket} breaks off at its gaps", browser.evaluate(
                f"[10, 25, 65, 99].map(second => line('socket{socket}', second))"), want)
        yield same("the lines are as high as their values", browser.evaluate(
            "['socket0', 'socket1'].map(name => 178 - titled(lines, name).getBBox().y)"), [150, 75])
        yield same("in the heat map, busy is dark, zero is pale, and a gap is neither",
                   browser.evaluate("[cells('pmu_0', 10), cells('pmu_2', 10), cells('pmu_1', 25),"
                                    " cells('pmu_2', 65)]"),
                   [["rgb(18, 28, 88)"], ["rgb(253, 248, 214)"], [], []])
        text = browser.evaluate("document.body.innerText")
        for shown in (name, recordings.ASSUMPTION, "line 91 is cut short", "4.00 GB/s"):
            yield Result(f"it shows {shown}", shown in text, text)
        yield same("it needs no sideways scrolling", browser.evaluate(
            "document.documentElement.scrollWidth <= innerWidth"), True)

        yield at.expect("mmio-pmu report --html page.html run run", 0, "+0.0%")
        browser.load(at.top / "page.html", 1100, 900)
        yield same("a comparison has the change, and the charts of both runs", browser.evaluate(
            "[document.querySelector('h2').innerText, document.querySelectorAll('svg').length]"),
            ["Change", 4])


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
    for check in (figures, released, files, corrections):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from check_jobs()
    yield Check("page", page)
    yield Check("memory", functools.partial(memory, 64 if tier == "full" else 4))
