# SPDX-License-Identifier: GPL-2.0
"""Every shipped metric: against its table's events, against injected traffic, and in perf."""

import fnmatch
import functools
import json
import math
import re
import tomllib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lab.harness import boards, cache, families, perf_build
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _mesh
from lab.tests._no_model import WITHOUT_MODEL


class Formula(NamedTuple):
    """What a metric should come to, stated in a family's metrics.toml apart from its JSON."""

    metric: str
    unit: str
    expression: str  # Python, over t, the seconds measured, and the events' counts (- is __)
    assumed: str = ""  # the word, if the metric must state an assumption


Board = Mapping[str, Sequence[Formula]]

# So few that their events fit in the counters, and no count is an estimate.
_METRICS_A_RUN = 2


def formulas(guest: Guest) -> Board:
    found: dict[str, list[Formula]] = {}
    for folder in boards.folders(guest):
        path = folder / "metrics.toml"
        pmus = boards.pmus(replace(guest, board=folder))
        for pattern, rows in (tomllib.loads(path.read_text()) if path.exists() else {}).items():
            for pmu in fnmatch.filter(pmus, pattern):
                found.setdefault(pmu, []).extend(Formula(name, *row) for name, row in rows.items())
    return found


def guests() -> dict[str, Guest]:
    return {name: guest for name, guest in families.each_once().items() if formulas(guest)}


def counts(formula: Formula) -> dict[str, int]:
    """Return a different count for each event, so that a wrong one cannot pass for it."""
    events = set(re.findall(r"\b[a-z]\w+", formula.expression))
    return {event: 100_000 + zlib.crc32(event.encode()) % 900_000 for event in events}


def traffic(pmu: str, batch: Sequence[Formula]) -> str:
    """Return the arguments with which the guest's "traffic" injects the counts."""
    wanted = {event: count for each in batch for event, count in counts(each).items()}
    return " ".join([pmu, *(f"{event.replace('__', '-')}={n}" for event, n in wanted.items())])


def _step(board: Board, first: int) -> Shell:
    """Measure some metrics of every PMU at once, since starting the command is the main cost."""
    wanted, injected = [], []
    for pmu, expected in board.items():
        if batch := expected[first:first + _METRICS_A_RUN]:
            injected.append(traffic(pmu, batch))
            wanted.append(f"{pmu}/{','.join(formula.metric for formula in batch)}/")
    return Shell(f"metrics from number {first}", f"mmio-pmu stat --json -o /out/stat.{first} "
                 f"{' '.join(wanted)} -- traffic {' '.join(injected)}")


def _over_common_time(formula: Formula, row: Mapping[str, Any]) -> Mapping[str, float]:
    """Where a driver refuses groups, each event of a rate has a time of its own."""
    times = {name: each["enabled"] / 1e9 for name, each in row["counts"].items()}
    if len(set(times.values())) == 1 or not re.search(r"\bt\b", formula.expression):
        return counts(formula)
    return {event: count * row["seconds"] / times.get(event, row["seconds"])
            for event, count in counts(formula).items()}


def judge(board: Board, run: Run) -> Iterator[Result]:
    listed = {pmu["name"]: pmu["metrics"] for pmu in json.loads(run.files["list"])["pmus"]}
    errors = [metric["error"] for metrics in listed.values() for metric in metrics
              if metric["error"]]
    yield Result("each formula names only events of its table", not errors, "\n".join(errors))

    measured = {(row["name"], metric["name"]): (metric, row)
                for name, text in run.files.items() if name.startswith("stat.")
                for metric in json.loads(text)["metrics"] for row in metric["pmus"]}
    for pmu, expected in board.items():
        names = sorted(metric["name"] for metric in listed.get(pmu, ()))
        yield Result(f"{pmu} has its metrics and no others",
                     names == sorted(formula.metric for formula in expected), f"it has {names}")
        for formula in expected:
            metric, row = measured.get((pmu, formula.metric), ({}, {}))
            if row.get("value") is None:
                yield Result(f"{formula.metric} on {pmu}", False, f"not measured: {metric}")
                continue
            want = eval(formula.expression,
                        {"t": row["seconds"], **_over_common_time(formula, row)})
            assumption = row.get("assumption", metric["assumption"])
            yield Result(f"{formula.metric} on {pmu}",
                         math.isclose(row["value"], want) and metric["unit"] == formula.unit
                         and bool(assumption) == (formula.assumed == "assumed"),
                         f"expected {want} for {formula}, got {metric}")


def steps(board: Board) -> list[Shell]:
    return [Shell("list", "mmio-pmu list --json > /out/list"),
            *(_step(board, first)
              for first in range(0, max(map(len, board.values())), _METRICS_A_RUN))]


def _measure(guest: Guest) -> Iterator[Result]:
    board = formulas(guest)
    measured = boot(replace(guest, steps=steps(board), files=tool.guest_files()))
    yield from measured.results
    yield from judge(board, measured)


def _files() -> Iterator[Result]:
    shipped = {metric["MetricName"] for path in tool.METRIC_FILES
               for metric in json.loads(path.read_text()) if "MetricName" in metric}
    tested = {formula.metric for guest in guests().values()
              for expected in formulas(guest).values() for formula in expected}
    tested |= {metric for device in WITHOUT_MODEL for metric in device.values}
    tested |= set(_mesh.meshes(Guest(board="cmn/altra"))["arm_cmn_0"].metrics())
    yield Result("every shipped metric is measured", shipped == tested,
                 " ".join(sorted(shipped ^ tested)))

    with cache.scratch() as events:
        text = "".join(path.read_text() for path in perf_build.generate(tool.METRIC_FILES, events))
        compiled = set(re.findall(r'"(\w+)\\000', text))
    yield Result("perf's jevents.py takes every metric", shipped <= compiled,
                 " ".join(sorted(shipped - compiled)))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("files", _files)
    for name, guest in guests().items():
        yield Check(name, functools.partial(_measure, guest))
