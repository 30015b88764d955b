# SPDX-License-Identifier: GPL-2.0
"""The command under files that are too much, and with signals, full disks and odd text."""

import csv
import io
import json
import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from lab.harness import debian
from lab.harness.install import fake_sysfs, tool
from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._stat import STAT, totals

_MOST_SECONDS, _MOST_MB = 1, 100


def _metric(name: str, formula: str, **more: str) -> dict[str, str]:
    return {"MetricName": name, "MetricExpr": formula, "Unit": "toy_pmu", **more}


def _bounded(at: FakeSysfs, name: str, content: object, arguments: str, cause: str = "") -> Result:
    """Check that the command is quick and small, and succeeds or refuses the file for `cause`."""
    at.write("m.json", content if isinstance(content, str) else json.dumps(content))
    # A process that Python starts would inherit Python's peak of memory.
    done = at.run(f"/usr/bin/time -o used -f '%U %S %M' {tool.optimised_for_host()}/usr/bin/"
                  f"mmio-pmu {arguments} --metrics m.json > /dev/null")
    user, system, kilobytes = map(float, (at.top / "used").read_text().split()[-3:])
    right = (done.returncode == 1 and "m.json" in done.stdout and cause in done.stdout
             if cause else (done.returncode, done.stdout) == (0, ""))
    return Result(name, right and user + system < _MOST_SECONDS and kilobytes < _MOST_MB * 1000,
                  f"{user + system:.2f} s, {kilobytes / 1000:.0f} MB, status {done.returncode}:"
                  f" {done.stdout[:300]}")


def _chain(length: int, times: int = 1) -> list[dict[str, str]]:
    return [*(_metric(f"m{number}", "+".join([f"m{number + 1}"] * times))
              for number in range(length)), _metric(f"m{length}", "hits")]


def size() -> Iterator[Result]:
    debian.install("time")
    stat = "stat -n 1 -I 10"
    with fake_sysfs.empty() as at:
        for number in range(4):
            at.add_counting_pmu(f"toy_pmu_{number}", {"fake/rates": "* * * * 1"})
        many = [_metric(f"m{number}", f"hits / reads + {number}") for number in range(10_000)]
        for arguments in ("list", "list --json", "list --names", f"{stat} --csv"):
            yield _bounded(at, f"10,000 metrics: {arguments}", many, arguments)
        yield _bounded(at, "10,000 patterns", [
            {**metric, "Compat": f"toy_v1|{number}"} for number, metric in enumerate(many)], "list")
        yield _bounded(at, "10,000 in a chain", _chain(10_000), "list toy_pmu_0")
        yield _bounded(at, "300 long formulas", [
            _metric(f"m{number}", "+".join("a" * 2048)) for number in range(300)], "list --names")
        yield _bounded(at, "each of 32 names the next 20 times", _chain(32, 20), f"{stat} m0")
        at.write("m.json", json.dumps(_chain(8, 10)))
        yield same("with the right value", totals(at, "--metrics m.json m0"), {"m0": 4e8})
        at.write("m.json", json.dumps([_metric("a", "(" * 2040 + "hits" + ")" * 2040)]))
        yield same("parentheses as deep as fit", totals(at, "--metrics m.json a"), {"a": 4})

        wide = [_metric("m0", "+".join(f"w{number}" for number in range(600))),
                *(_metric(f"w{number}", "hits") for number in range(600))]
        for content, cause in (
                (_chain(33), "nested more than 32 deep"), (wide, "more than 512"),
                ([_metric("m0", "hits+" * 1_000_000 + "1")], "longer than 4096"),
                ([_metric("m0", "hits", BriefDescription="x" * 20_000)], "longer than 16384"),
                (" " * (9 << 20), "larger than 8 MiB"),
                ([_metric("m0", "hits", Compat="((ab{1,200}){1,200}){1,200}")], "too large"),
                ([_metric("m0", "hits", Compat="(" * 20_000)], "longer than")):
            yield _bounded(at, cause, content, f"{stat} m0", cause)

        at.add_other_pmu("long", {"identifier": "a" * 60})
        at.write("m.json", json.dumps([{**_metric("m0", "hits"), "Unit": "long",
                                        "Compat": "(a|aa)+[^a]"}]))
        yield at.expect("mmio-pmu list long --metrics m.json", 0, "takes over 10000 steps",
                        "Metrics: none", name="a pattern that backtracks without end")

        at.write("d/m.json", json.dumps([_metric("once", "hits")]))
        for link in "ab":
            (at.top / "d" / link).symlink_to(".")
        yield same("links in a circle", totals(at, "--metrics d"), {"once": 4})
        os.mkfifo(at.top / "d/pipe.json")
        yield at.expect("mmio-pmu list --metrics d", 1, "pipe.json is not a file")
        yield at.expect("mmio-pmu list --metrics /dev/zero", 1, "/dev/zero:1:1: not valid JSON")


def few_files() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        for number in range(40):
            at.add_counting_pmu(f"toy_pmu_{number}", {"fake/rates": "* * * * 1"})
        yield at.expect("ulimit -n 16; mmio-pmu list | grep -c ^toy_pmu", 0, "40")
        yield at.expect(f"ulimit -Sn 16; {STAT} hits", 0, "total 40 100%")
        yield at.expect(f"ulimit -n 32; {STAT} hits", 1, "too many events")


def _waits_in(pid: int, place: str) -> bool:
    return place in Path(f"/proc/{pid}/wchan").read_text()


def endings() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_counting_pmu("toy_pmu_0", {})
        for name in ("unread", "unopened"):
            os.mkfifo(at.top / name)
        reader = os.open(at.top / "unread", os.O_RDWR)
        cases: dict[str, tuple[list[str], int, Callable[[int], bool]]] = {
            "its output is not read": (
                ["-o", "unread", "--json", "hits/port=0-7/"], 128 + signal.SIGTERM,
                lambda pid: _waits_in(pid, "pipe_write")),
            "its output is not opened": (["-o", "unopened", "hits"], -signal.SIGTERM,
                                         lambda pid: _waits_in(pid, "wait_for_partner"))}
        runs = {name: subprocess.Popen(["mmio-pmu", "stat", "-I", "10", *case[0]], cwd=at.top,
                                       env=at.environment, stdout=subprocess.DEVNULL)
                for name, case in cases.items()}
        stuck = {}
        for name, run in runs.items():
            stuck[name] = eventually(lambda: cases[name][2](run.pid))
            run.terminate()
        for name, run in runs.items():
            eventually(lambda: run.poll() is not None)
            run.kill()
            yield same(f"SIGTERM ends stat while {name}", (stuck[name], run.wait()),
                       (True, cases[name][1]))
        os.close(reader)

        # It outlasts the two seconds that a stuck output is given.
        slow = "trap 'sleep 3; exit 7' TERM; : > started; while sleep .1; do :; done"
        with subprocess.Popen(["mmio-pmu", "stat", "-o", "slow", "hits", "--", "sh", "-c", slow],
                              cwd=at.top, env=at.environment) as run:
            eventually((at.top / "started").exists)
            run.terminate()
            yield same("a command that is slow to end is left to finish",
                       (run.wait(), "elapsed" in (at.top / "slow").read_text()), (7, True))

        workload = "-- sh -c 'until grep -q cannot said; do sleep .05; done; : > finished' 2> said"
        for name, arguments in (("a full disk", f"-o /dev/full {workload}"),
                                ("a closed pipe", f"{workload} | true")):
            done = at.run(f"set -o pipefail; rm -f finished; mmio-pmu stat --csv -I 50 hits"
                          f" {arguments}")
            yield same(f"{name} is an error, and the command finishes",
                       (done.returncode, (at.top / "finished").exists()), (1, True))


def text() -> Iterator[Result]:
    odd = "\x1b[2J\x07\r\x9b\u202e"
    with fake_sysfs.empty() as at:
        at.add_counting_pmu("toy_pmu_0", {})
        at.write(".config/mmio-pmu/pmus.json", json.dumps([{"pmu": "*", "label": f"+{odd}."}]))
        at.write(".config/mmio-pmu/metrics/m.json", json.dumps([
            _metric(f"=1+2{odd}.", "hits", BriefDescription=f"Assumes {odd}.", MetricGroup=odd,
                    ScaleUnit=f"1@{odd}."), _metric("unread", f"hits {odd}."),
            _metric("unknown", "\\\x1b")]))
        for command in ("mmio-pmu list", "mmio-pmu list --names", STAT, f"{STAT} --csv",
                        f"{STAT} --line all", *(f"mmio-pmu {words}$'\\e[2J'" for words in (
                            "", "stat --", "stat -I ", "stat -o no/", "stat -- ", "report "))):
            shown = at.run(command).stdout
            yield Result(f"{command} spells control characters out",
                         r"\x1b[2J" in shown and not re.search(f"[{odd[0]}{odd[4:]}]", shown),
                         ascii(shown))
        cells = [cell for row in csv.reader(io.StringIO(at.run(f"{STAT} --csv 2> said").stdout))
                 for cell in row if "2J" in cell]
        yield same("no CSV cell is a spreadsheet's formula", {cell[:2] for cell in cells},
                   {"'=", "'@", "'+", "As"})


def jobs(tier: Tier) -> Iterator[Job]:
    for check in (size, few_files, endings, text):
        yield Check(check.__name__, check)
