# SPDX-License-Identifier: GPL-2.0
"""The same counts give the same values and marks in stat, top, serve and report.

A seed makes up a history of memory controllers. It is played to each command, at intervals of
several lengths, and each must show what the history says.
"""

import csv
import functools
import json
import math
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lab.harness.install import fake_server, serving
from lab.harness.install.fake_server import FakeServer, controller, controller_address
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _recordings
from lab.tests._recordings import same

_CONTROLLERS, _INTERVALS = 6, 9
_FAULTS = ("reset", "down", "no_counter", "gone", "offline")
_ON_SCREEN = {"reset": "were reset", "down": "is down", "no_counter": "never had a counter",
              "gone": "was removed", "offline": "are offline"}
_READ, _ACTIVATE = 0x0f, 0x11

Outcome = float | str  # bytes read a second, or why there is no value


@dataclass
class History:
    scripts: list[str] = field(default_factory=lambda: [""] * _INTERVALS)  # before each read
    outcomes: list[list[Outcome]] = field(default_factory=list)  # by controller, then interval
    activations: list[list[int]] = field(default_factory=list)


def _begin_and_end(fault: str, number: int) -> tuple[str, str]:
    """Return the commands, which find the controller's files by a link that is named $d."""
    return {"reset": ("", ""),
            "down": ("echo down: no answer > $d/status", "echo ok > $d/status"),
            "no_counter": ("echo 4 > $d/fake/pinned", "echo 0 > $d/fake/pinned"),
            "offline": ("echo > $d/cpumask", f"echo {number % 2} > $d/cpumask"),
            "gone": ("mv $(readlink $d) away; ln -sfn away $d",
                     f"to=$bus/{controller(number + 10)}; mv away $to; ln -sfn $to $d")}[fault]


def _history(seed: int) -> History:
    """Each controller but the first has one kind of fault, for a while."""
    chance, history = random.Random(seed), History()
    for number, fault in enumerate(("", *chance.sample(_FAULTS, len(_FAULTS)))):
        rates = [chance.randrange(10, 900) * 64e6 for _ in range(_INTERVALS)]
        activations = [int(rate / 64 / chance.choice((2, 10, 100))) for rate in rates]
        first = chance.randrange(1, _INTERVALS - 4)
        last = first + chance.randrange(2)
        outcomes: list[Outcome] = [*rates]
        for interval, rate in enumerate(rates):
            if fault == "reset" and first <= interval <= last:
                rate = -1e6
            history.scripts[interval] += (
                f"d=link{number}; echo '{_READ} * * * {rate / 64}\n"
                f"{_ACTIVATE} * * * {activations[interval]}' > $d/fake/rates\n")
        if fault:
            for interval, command in zip((first, last + 1), _begin_and_end(fault, number)):
                history.scripts[interval] += f"d=link{number}; {command}\n"
            # Events that have stopped are opened again after the interval in which they could be.
            for interval in range(first, last + 1 + (fault in ("gone", "offline"))):
                outcomes[interval] = fault
        history.outcomes.append(outcomes)
        history.activations.append(activations)
    return history


@contextmanager
def _play(history: History, command: str, seconds: int, baselines: int
          ) -> Iterator[tuple[FakeServer, str]]:
    """The first controller is read first, so its reads can count the intervals."""
    with fake_server.server(_CONTROLLERS) as at:
        for number in range(_CONTROLLERS):
            (at.top / f"link{number}").symlink_to(at.pmu(controller(number)))
            at.write(f"link{number}/fake/counters", "4\n")
        for interval, script in enumerate(history.scripts):
            at.write(f"script{interval}", script)
        at.write("next", f"{-baselines}\n")
        at.write("link0/fake/on_read", """
            read n < next; echo $((n + 1)) > next; bus=$SYSFS_PATH/bus/event_source/devices
            [ $n -lt 0 ] || . ./script$n""")
        yield at, at.run(f"FAKE_PERF_STEP={seconds} COLUMNS=120 LINES=40 mmio-pmu {command}").stdout


def _at(history: History, interval: int) -> list[Outcome]:
    return [outcomes[interval] for outcomes in history.outcomes]


def _total(outcomes: list[Outcome]) -> float | None:
    rates = [each for each in outcomes if isinstance(each, float)]
    return sum(rates) if len(rates) == len(outcomes) else None


def _by_place(pairs: list[tuple[str, Outcome]]) -> list[Outcome]:
    return [outcome for _, outcome in sorted(pairs, key=lambda pair: pair[0])]


def _stat_json(history: History, at: FakeServer, name: str) -> Iterator[Result]:
    series = [json.loads(line)["metrics"][0] for line in at.read("run").splitlines()]
    yield same(name, [(_by_place([(row["id"], row.get("reason", row["value"]))
                                  for row in each["pmus"]]), each["total"]["value"])
                      for each in series],
               [(_at(history, n), _total(_at(history, n))) for n in range(_INTERVALS)])


def _stat_csv(history: History, at: FakeServer, name: str) -> Iterator[Result]:
    rows = [row for row in csv.DictReader(at.read("run").splitlines())
            if row["id"] and row["metric"] == "memory_read_bandwidth"]
    yield same(name, [[row["reason"] or float(row["value"]) for row in rows
                       if int(row["id"], 16) == controller_address(number)]
                      for number in range(_CONTROLLERS)], history.outcomes)


def _reported(at: FakeServer, metric: str) -> list[list[str]]:
    rows = _recordings.rows(at.run(f"mmio-pmu report run {metric}").stdout)
    return sorted((row for row in rows if row[0].startswith("ampere")), key=lambda row: row[0][-1])


def _report(history: History, at: FakeServer, name: str) -> Iterator[Result]:
    counted = [[each for each in outcomes if isinstance(each, float)]
               for outcomes in history.outcomes]
    yield same(name, [(row[2].split()[:2], row[-1]) for row in
                      _reported(at, "memory_read_bandwidth")],
               [([f"{sum(rates) / len(rates) / 1e9:.2f}", "GB/s"],
                 f"{100 * len(rates) // _INTERVALS}%") for rates in counted])


def _ratios(history: History, at: FakeServer, name: str) -> Iterator[Result]:
    want = []
    for outcomes, activations in zip(history.outcomes, history.activations):
        pairs = [pair for pair in zip(outcomes, activations) if isinstance(pair[0], float)]
        reads, misses = (sum(map(float, column)) for column in zip(*pairs))
        want.append(f"{100 * (1 - misses / (reads / 64)):.2f}")
    yield same(name, [row[2].split()[0] for row in _reported(at, "mcu_row_hit_ratio")], want)


def _top(history: History, intervals: int, seconds: int) -> Result:
    with _play(history, f"top --ascii -I 50 -n {intervals} memory_read_bandwidth", seconds,
               1) as (_, screen):
        rows = sorted(re.findall(r"^.ampere_mcu_pmu_1?(\d) +\d +(.*)", screen, re.M))
    want = [rf"- .*{_ON_SCREEN[each]}" if isinstance(each, str) else
            rf"{each / 1e9:.2f} GB/s\*|{each / 1e6:.2f} MB/s\*"
            for each in _at(history, intervals - 1)]
    return Result(f"top after {intervals} intervals of {seconds} s", len(rows) == len(want) and
                  all(re.match(each, row[1]) for each, row in zip(want, rows)), f"{want}\n{screen}")


def _exported(outcomes: list[Outcome]) -> float:
    """A gap is filled at the lower of the rates around it; within one there is no value."""
    rates = [each if isinstance(each, float) else math.nan for each in outcomes]
    known = [index for index, rate in enumerate(rates) if not math.isnan(rate)]
    return rates[-1] + sum(rates[before] + (after - before - 1) * min(rates[before], rates[after])
                           for before, after in zip(known, known[1:]))


def _serve(history: History, intervals: int, seconds: int) -> Result:
    command = f"serve -I 100 -n {intervals} --textfile out.prom memory_read_bandwidth"
    with _play(history, command, seconds, 1) as (at, _):
        page = at.read("out.prom")
    got: list[Outcome] = []
    for number in range(_CONTROLLERS):
        total = serving.samples(page).get(serving.bytes_read(number), math.nan)
        reasons = re.findall(rf'^mmio_pmu_standing{{{serving.labels(number)}.*'
                             r'standing="missing",reason="(\w+)"', page, re.M)
        got.append(" ".join(reasons) if math.isnan(total) else total / seconds)
    return same(f"serve after {intervals} intervals of {seconds} s", got, [
        each[intervals - 1] if isinstance(each[intervals - 1], str) else _exported(each[:intervals])
        for each in history.outcomes])


def agree(seed: int) -> Iterator[Result]:
    history = _history(seed)
    stat = f"stat -I 10 -n {_INTERVALS} -o run memory_read_bandwidth mcu_row_hit_ratio"
    for seconds in (20, 3600):
        with _play(history, f"{stat} --json", seconds, 2) as (at, _):
            for check in (_stat_json, _report, _ratios):
                yield from check(history, at, f"{check.__name__[1:]}, JSON of {seconds} s")
    with _play(history, f"{stat} --csv", 60, 2) as (at, _):
        for check in (_stat_csv, _report):
            yield from check(history, at, f"{check.__name__[1:]}, CSV")
    for intervals, seconds in ((3, 20), (5, 3600), (_INTERVALS, 60)):
        yield _top(history, intervals, seconds)
        yield _serve(history, intervals, seconds)


def jobs(tier: Tier) -> Iterator[Job]:
    for seed in range(20 if tier == "full" else 1):
        yield Check(f"seed {seed}", functools.partial(agree, seed))
