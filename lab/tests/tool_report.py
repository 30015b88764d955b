# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu report`: its figures, its summary, the change between runs, and its page."""

import gzip
import json
import math
import random
import unicodedata
from collections.abc import Iterator
from typing import Any

from lab.harness import chromium
from lab.harness.install import fake_sysfs
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _recordings as recordings
from lab.tests._recordings import RAMP, number, rows, same


def figures() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.write("ramp", RAMP)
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

        at.write("late", recordings.line(1, [10]) + recordings.line(2, [10], 1.8)
                 + recordings.line(3, [10], 0.2))
        yield same("a late reading leaves no gap",
                   rows(at.run("mmio-pmu report late").stdout)[0][5], "100%")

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


def _one_pmu(time: float, name: str, unit: str | None, seconds: float = 1,
             formula: str | None = None, **row: Any) -> str:
    row = {"measured": 1, "seconds": seconds, **row}
    metric = {"name": name, "unit": unit, "pmus": [{"name": "tad", **row}], "total": row,
              "formula": formula, "scale": 100}
    return json.dumps({"time": time, "metrics": [metric]}) + "\n"


def _lookups(time: int, hits: int, lookups: int) -> str:
    counts = {name: {"count": count, "enabled": 10**9, "running": 10**9}
              for name, count in (("hits", hits), ("lookups", lookups))}
    return _one_pmu(time, "ratio", "%", formula="hits / lookups", counts=counts,
                    value=100 * hits / lookups if lookups else None)


def values() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.write("run", "".join(_lookups(time, 100, 1000) for time in range(1, 9))
                 + _lookups(9, 0, 0) + _lookups(10, 990_000_000, 10**9))
        yield same("a ratio is that of the run's counts",
                   rows(at.run("mmio-pmu report run").stdout),
                   [["tad", "10.00 %", "99.00 %", "99.00 %", "99.00 %", "100%"]])
        yield at.expect("""sed 's/"value": 10.0/"value": 20.0/g' run | mmio-pmu report -""", 0,
                        "tad 20.00 % - 99.00 %", name="unless they do not give its values")

        for name, seconds in (("slow", 1), ("fast", 0.1)):
            at.write(name, "".join(_one_pmu(seconds * time, "act_sent", None, seconds,
                                            value=500 * seconds) for time in (1, 2)))
        yield at.expect("mmio-pmu report slow fast", 0, "tad 500.00 /s 500.00 /s +0.0%",
                        name="events are compared as rates")

        at.write("whole", _one_pmu(1, "ratio", "%", value=75))
        row: Any
        for row, shown in (
                ({"value": 150, "impossible": True}, ("150.00 % !", "! ratio on tad")),
                ({"value": 40, "measured": 0.02}, ("40.00 %", "2%")),
                ({"value": 40, "partial": "Leaves out snoops."}, ("40.00 % +", "out snoops.")),
                ({"value": None, "reason": "down", "detail": "no clock", "measured": 0},
                 ("the device is down: no clock",))):
            at.write("run", _one_pmu(1, "ratio", "%", **row))
            for runs in ("run", "whole run"):
                yield at.expect(f"mmio-pmu report {runs}", 0, *shown, name=f"{runs}: {row}")


def pairs() -> Iterator[Result]:
    def means(before: dict[int, Any], after: dict[int, Any]) -> list[list[str]]:
        for name, pmus in (("before", before), ("after", after)):
            at.write(name, json.dumps({"time": 1, "metrics": [{"name": "m", "unit": "/s", "pmus": [
                {"seconds": 1, "value": value, **pmu} for value, pmu in pmus.items()]}]}))
        return [row[:3] for row in rows(at.run("mmio-pmu report before after all").stdout)]

    unchanged = [["a", "1.00 /s", "1.00 /s"], ["b", "9.00 /s", "9.00 /s"]]
    with fake_sysfs.empty() as at:
        for key in ("address", "id"):
            yield same(f"by {key}, after a reboot",
                       means({1: {"name": "a", key: "0x1"}, 9: {"name": "b", key: "0x2"}},
                             {9: {"name": "a", key: "0x2"}, 1: {"name": "b", key: "0x1"}}),
                       unchanged)
        placed = {1: {"name": "a", "address": "0x1"}, 9: {"name": "b", "address": "0x2"}}
        yield same("by name, if a run has no addresses",
                   means(placed, {9: {"name": "b"}, 1: {"name": "a"}}), unchanged)
        yield same("never two addresses", means(placed, {5: {"name": "a", "address": "0x3"}}),
                   [["a", "1.00 /s", "-"], ["b", "9.00 /s", "-"], ["a", "-", "5.00 /s"]])
        shared = {1: {"name": "a", "address": "0x1"}, 9: {"name": "b", "address": "0x1"}}
        yield same("two PMUs of one device", means(shared, dict(reversed(shared.items()))),
                   unchanged)
        labelled = {value: {**pmu, "label": "\u5185\u5b58"} for value, pmu in placed.items()}
        yield same("one label for two", [row[0] for row in means(labelled, labelled)],
                   ["\u5185\u5b58 (a)", "\u5185\u5b58 (b)"])
        means({**labelled, 9: placed[9]}, placed)
        widths = [sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in text)
                  for text in at.run("mmio-pmu report before | grep /s").stdout.splitlines()]
        yield Result("wide characters stay in line", len(widths) == 2 and len(set(widths)) == 1,
                     str(widths))

        at.write("run", recordings.line(1, [1]).replace('"pmu_0"', '"mc_0", "address": "0x1"')
                 + recordings.line(2, [3]).replace('"pmu_0"', '"mc_7", "address": "0x1"'))
        yield same("a device that returns under another name is one row",
                   rows(at.run("mmio-pmu report run").stdout),
                   [["mc_0", "1.00 B/s", "2.00 B/s", "3.00 B/s", "3.00 B/s", "100%"]])


def _write_servers(at: FakeSysfs) -> None:
    """32 channels of 20 GB/s. Before, each reads 1 GB/s for 4 s and 2 GB/s for 6 s, and the
    eighth nine times that. After, each reads 5 GB/s for 4 s."""
    at.write("before", recordings.server(
        [rate * (9 if channel == 7 else 1) for channel in range(32)]
        for rate in [1e9] * 4 + [2e9] * 6))
    at.write("after", recordings.server([[5e9] * 32] * 4))


def summary() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        _write_servers(at)
        yield at.expect("mmio-pmu report before", 0, "Run time 10 s", "Memory read 640.00 GB",
                        "Memory written 320.00 GB", "Memory moved 960.00 GB",
                        "Mean bandwidth 96.00 GB/s", "Mean share of peak 15.00 %",
                        "Highest share 18.75 %", "Hottest socket 18.00 % * socket1 (2364)",
                        "Hottest channel 21.60 GB/s * mc_7", "mc_clock 1.60 GHz")
        yield at.expect("mmio-pmu report before after", 0, "Run time 10 s 4 s -60.0%",
                        "Memory moved 960.00 GB * 960.00 GB * +0.0%",
                        "Mean share of peak 15.00 % * 37.50 % * +22.5 pt",
                        "Hottest channel 21.60 GB/s * 7.50 GB/s * -65.3%",
                        "Hottest channel: mc_7, then mc_0")
        yield at.expect("""sed 's/"peak"/"peak_is_bound": true, &/g' after | mmio-pmu report -""",
                        0, "Mean share of peak at least 37.50 %", name="a peak that is a bound")
        yield at.expect("sed 2d after | mmio-pmu report -", 0, "moved 720.00 GB ~*+ measured 75%",
                        name="the bytes of absent reports are not made up")
        at.write("port", recordings.run([[7]], "pcie_inbound_bandwidth").replace(
            '"pmu_0"', '"pcie_0", "device": {"name": "eth1, eth2", "scope": "whole port"}'))
        yield at.expect("mmio-pmu report port eth2", 0, "Device 7.00 B/s * eth1, eth2 (whole port)",
                        "MEASURED", "eth1, eth2 (whole port) 7.00 B/s", name="a device's run")
        for arguments, most in (("before", 23), ("before after", 23), ("before after all", 200)):
            lines = at.run(f"script -qc 'stty cols 80; mmio-pmu report {arguments}' /dev/null"
                           ).stdout.splitlines()
            yield Result(f"{arguments} fits a terminal",
                         12 < len(lines) <= most and max(map(len, lines)) <= 80, "\n".join(lines))

        memory = ["memory_read_bandwidth", "memory_write_bandwidth", "memory_bandwidth"]
        for names, metrics, count in (
                ("", [], 0), ("all", [*memory, "mc_clock"], 140), ("MC_clock", ["mc_clock"], 35),
                ("common", memory, 105), ("mc_7", [*memory, "mc_clock"], 4),
                ("mc/mc_clock/", ["mc_clock"], 35), ("-e mc_7/mc_clock/,mc_8/mc_clock/",
                                                     ["mc_clock"], 2)):
            table = at.run(f"mmio-pmu report before {names}").stdout.partition("MEASURED")[2]
            titles = [text.split()[0] for text in table.splitlines() if text[:1] == "m"]
            yield same(f"the details of '{names}'", (titles, len(rows(table))), (metrics, count))

        at.write("packed", gzip.compress(RAMP.encode()))
        for arguments, status, message in (
                ("", 2, "one run, or two"), ("after after after", 2, "one run, or two"),
                ("- -", 2, "only one"), ("--htm1 x after", 2, "--html"), ("absent", 1, "No such"),
                (".", 1, "Is a directory"), ("after mc_clok", 1, "mc_clock"),
                ("after absent.json", 1, "'absent.json' is no file"),
                ("after mc_clock/rank=1/", 1, "that was recorded"),
                ("--html /dev/full after", 1, "cannot write"),
                ("--html packed after", 2, "overwrite")):
            yield at.expect(f"mmio-pmu report {arguments}", status, message)
        yield same("a run is never overwritten",
                   gzip.decompress((at.top / "packed").read_bytes()).decode(), RAMP)


# Whether a shape is drawn at a share of its plot's width, at any height.
_DRAWN = """
var drawn = (paths, left, right, share) => [...paths].some(path => [...Array(400).keys()].some(
    y => path.isPointInStroke(new DOMPoint(left + (right - left) * share, y))));
var titled = (within, name) => [...document.querySelectorAll(within + ' title')].find(
    title => title.textContent == name).parentNode;
var line = (name, share) => drawn([titled('.lead', name)], 76, 496, share);
var height = name => Math.round(248 - titled('.lead', name).getBBox().y);
var cells = (name, share) => [...titled('.map', name).querySelectorAll('path')].filter(
    path => drawn([path], 170, 1076, share)).map(path => getComputedStyle(path).stroke);
var colours = (run, name) => [...titled('.map ' + run, name).querySelectorAll('path')].map(
    path => path.getAttribute('stroke'));
var metrics = () => [...document.querySelectorAll('.metric')].map(metric => [
    metric.querySelector('.remark').innerText, metric.querySelectorAll('svg').length, metric.open]);
"""


def _page_of_gaps(at: FakeSysfs, browser: chromium.Page) -> Iterator[Result]:
    name = "<img src=x>&amp;"
    at.write("run", "".join(
        recordings.line(time, [4e9 if time < 90 else 2e9, None if 20 < time <= 30 else 1e9, 0, 1e9],
                        name=name) for time in range(1, 101) if not 60 < time <= 70) + "{")
    yield at.expect("mmio-pmu report --html page.html run", 0, "total")
    browser.load(at.top / "page.html", 1280, 720)
    browser.evaluate(_DRAWN)
    yield same("it loads nothing else", [
        event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")],
        [(at.top / "page.html").as_uri()])
    yield same("the browser has no complaint", browser.seen("Log.entryAdded"), [])
    for socket, want in ((0, [True, True, False, True]), (1, [True, False, False, True])):
        yield same(f"the line of socket {socket} breaks off at its gaps", browser.evaluate(
            f"[.1, .25, .65, .99].map(share => line('socket{socket}', share))"), want)
    yield same("the lines are as high as their values",
               browser.evaluate("['socket0', 'socket1'].map(height)"), [220, 110])
    yield same("in the heat map, busy is dark, zero is pale, and a gap is neither",
               browser.evaluate("[cells('pmu_0', .1), cells('pmu_2', .1), cells('pmu_1', .25),"
                                " cells('pmu_2', .65)]"),
               [["rgb(18, 28, 88)"], ["rgb(253, 248, 214)"], [], []])
    text = browser.evaluate("document.body.innerText")
    for shown in (name, recordings.ASSUMPTION, "line 91 is cut short"):
        yield Result(f"it shows {shown}", shown in text, text)


def _page_of_change(at: FakeSysfs, browser: chromium.Page) -> Iterator[Result]:
    _write_servers(at)
    yield at.expect("mmio-pmu report --html page.html before after", 0, "-60.0%")
    browser.load(at.top / "page.html", 1280, 720)
    browser.evaluate(_DRAWN)
    yield same("the summary and both runs are on the first screen", browser.evaluate(
        "[document.querySelector('.lead').getBoundingClientRect().bottom < innerHeight,"
        " /Hottest channel[^]*-65.3%/.test(document.querySelector('.lead').innerText),"
        " document.documentElement.scrollWidth <= innerWidth]"), [True] * 3)
    first, second = browser.evaluate("['run 1', 'run 2'].map(height)")
    yield Result("120 and 240 GB/s share a scale", abs(2 * first - second) <= 1 < first,
                 f"{first} and {second}")
    yield same("and so does time", browser.evaluate(
        "['run 1', 'run 2'].map(run => [line(run, .35), line(run, .45)])"),
        [[True, True], [True, False]])
    hot, cooler = browser.evaluate("[colours('.run1', 'mc_7').pop(), colours('.run2', 'mc_7')[0]]")
    yield Result("the better run is paler", hot == "#121c58" and cooler > "#7", f"{hot} {cooler}")
    yield same("a constant takes one line", browser.evaluate("metrics().pop()"),
               ["constant; the same on all PMUs", 0, False])

    at.write("even", recordings.server([rate] * 32 for rate in (1e9, 2e9)))
    at.run("mmio-pmu report --html page.html even")
    browser.load(at.top / "page.html", 1280, 720)
    browser.evaluate(_DRAWN)
    yield same("what is the same on all PMUs takes one line, and no heat map", browser.evaluate(
        "[metrics()[1], document.querySelectorAll('.map').length]"),
        [["the same on all PMUs", 1, False], 0])


def page() -> Iterator[Result]:
    with fake_sysfs.empty() as at, chromium.page() as browser:
        yield from _page_of_gaps(at, browser)
        yield from _page_of_change(at, browser)


def check_jobs() -> Iterator[Job]:
    for check in (figures, values, pairs, summary):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from check_jobs()
    yield Check("page", page)
