# SPDX-License-Identifier: GPL-2.0
"""The cost of `mmio-pmu report` on the host, beside jq and gawk, which do less with the file."""

from collections.abc import Iterator

from lab.bench.report import Outcome
from lab.harness import debian
from lab.harness.install import fake_server, tool
from lab.harness.process import LabError

_CONTROLLERS = (32, 320)
_REPORTS = 300


def _commands(program: str) -> Iterator[tuple[str, str]]:
    yield "JSON", f"{program} report run.json"
    yield "JSON, with a page", f"{program} report --html page run.json"
    yield "JSON, by jq", "jq '.metrics[0].total.value' run.json"
    yield "CSV", f"{program} report run.csv"
    yield "CSV, by gawk", "gawk -F, '{ sum[$2, $4] += $5 * $8 }' run.csv"


def _costs(controllers: int) -> Iterator[tuple[str, dict[str, float]]]:
    program = str(tool.optimised_for_host() / "usr/bin/mmio-pmu")
    with fake_server.server(controllers) as at:
        def checked(command: str) -> None:
            done = at.run(command)
            if done.returncode:
                raise LabError(f"{command}: status {done.returncode}: {done.stdout[-500:]}")

        for style in ("json", "csv"):
            checked(f"{program} stat --{style} -I 10 -n {_REPORTS} -o run.{style}")
        for name, command in _commands(program):
            checked(f"LD_PRELOAD= /usr/bin/time -o cost -f '%U %S %M' {command} > /dev/null")
            user, system, kib = map(float, at.read("cost").split())
            yield name, {"cpu_seconds": round(user + system, 2), "peak_kib": kib}


def run() -> Outcome:
    debian.install("gawk", "jq", "time")
    costs = {controllers: dict(_costs(controllers)) for controllers in _CONTROLLERS}
    lines = [f"Reading {_REPORTS} reports of plain stat, on the host",
             f"{'':18}" + "".join(f"{f'{count} controllers':>20}" for count in costs)]
    for name in costs[_CONTROLLERS[0]]:
        lines.append(f"{name:18}" + "".join(
            f"{cost[name]['cpu_seconds']:10.2f} s{cost[name]['peak_kib'] / 1024:4.0f} MiB"
            for cost in costs.values()))
    return Outcome("\n".join(lines) + "\n", {"report": costs})
