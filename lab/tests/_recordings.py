# SPDX-License-Identifier: GPL-2.0
"""Made-up files of `mmio-pmu stat --json`, and the table that `mmio-pmu report` prints."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from lab.harness.spec import Result

Values = Sequence[float | None]
ASSUMPTION = "Assumes <b>64</b> bytes."
_PREFIXES = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}


def _result(values: Values, seconds: float) -> dict[str, float | None]:
    known = [value for value in values if value is not None]
    whole = len(known) == len(values)
    return {"value": sum(known) if whole else None, "measured": whole * 1.0, "seconds": seconds}


def line(time: float, values: Values, seconds: float = 1, name: str = "reads",
         unit: str = "B/s", **more: str) -> str:
    """Return a report with a PMU for each value. The even ones are in socket 0."""
    metric: dict[str, Any] = {
        "name": name, "filter": None, "unit": unit, "assumption": ASSUMPTION,
        "pmus": [{"name": f"pmu_{number}", **_result([value], seconds)}
                 for number, value in enumerate(values)],
        "total": _result(values, seconds),
        "sockets": [{"socket": socket, **_result(values[socket::2], seconds)}
                    for socket in range(min(len(values), 2))]}
    return json.dumps({"time": time, "metrics": [metric], **more}) + "\n"


def run(intervals: Iterable[Values], name: str = "reads", unit: str = "B/s") -> str:
    return "".join(line(time, values, 1, name, unit) for time, values in enumerate(intervals, 1))


RAMP = run([second * 1e9, 5e6] for second in range(1, 101))


def _server_metric(name: str, unit: str, values: Sequence[float], peak: float) -> dict[str, Any]:
    def result(parts: Sequence[float]) -> dict[str, Any]:
        value = sum(parts) if unit == "B/s" else parts[0]
        return {"value": value, "measured": 1, "seconds": 1, "peak": peak * len(parts)}

    sockets = (36, 2364)
    return {"name": name, "unit": unit, "assumption": ASSUMPTION if unit == "B/s" else None,
            "pmus": [{"name": f"mc_{index}", "socket": sockets[index % 2], **result([value])}
                     for index, value in enumerate(values)],
            "sockets": [{"socket": socket, **result(values[index::2])}
                        for index, socket in enumerate(sockets)],
            "total": result(values)}


def server(reads: Iterable[Sequence[float]]) -> str:
    """Return a run of channels of 20 GB/s that read so much each second, and write half that."""
    return "".join(json.dumps({"time": time, "metrics": [
        *(_server_metric(f"memory_{way}bandwidth", "B/s", [rate * share for rate in rates], 20e9)
          for way, share in (("read_", 1), ("write_", 0.5), ("", 1.5))),
        _server_metric("mc_clock", "Hz", [1.6e9] * len(rates), 0)]}) + "\n"
        for time, rates in enumerate(reads, 1))


def rows(report: str) -> list[list[str]]:
    """Return the cells of each row of the table, its name first."""
    return [re.split(r"  +", text.strip())
            for text in report.splitlines() if re.match(r"  \S", text)]


def number(cell: str) -> float:
    digits, _, unit = cell.partition(" ")
    return float(digits) * _PREFIXES.get(unit[:1], 1)


def same(name: str, got: object, want: object) -> Result:
    return Result(name, got == want, f"expected {want!r}, got {got!r}")
