# SPDX-License-Identifier: GPL-2.0
"""The CPU time of a screen of `top` and of a scrape of `serve`, on a made-up server."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from lab.bench.report import Outcome
from lab.harness.install import fake_server, serving, tool
from lab.harness.install.fake_server import FakeServer
from lab.harness.process import LabError

_SIZES = (30, 300)
_REFRESHES = 20
_SECONDS = 0.1  # the shortest interval that serve takes


def _cost(pid: int, refresh: Callable[[], object]) -> dict[str, float]:
    """Return the milliseconds of CPU for each refresh, and the peak of memory."""
    def cpu_ms() -> float:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6

    start = cpu_ms()
    for _ in range(_REFRESHES):
        time.sleep(_SECONDS)
        refresh()
    kib = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return {"cpu_ms": round((cpu_ms() - start) / _REFRESHES, 2), "mib": round(int(kib) / 1024, 1)}


def _top(at: FakeServer, program: Path) -> dict[str, float]:
    with at.background("top", "-I", f"{_SECONDS * 1000:.0f}", "-n", "100000",
                       program=program) as top:
        time.sleep(2)  # for its start
        if top.poll() is not None:
            raise LabError(f"top has ended: {at.read('log')}")
        return _cost(top.pid, lambda: None)


def _scrape(at: FakeServer, program: Path) -> dict[str, float]:
    with serving.exporter(at, "-I", f"{_SECONDS * 1000:.0f}", program=program) as served:
        served.scrape()
        return _cost(served.process.pid, lambda: serving.request(served.port, "/metrics"))


def run() -> Outcome:
    program = tool.optimised_for_host() / "usr/bin/mmio-pmu"
    lines = ["A screen of top and a scrape, on the host, with the stand-in for perf included"]
    rows = []
    for name, measure in (("top", _top), ("scrape", _scrape)):
        for controllers in _SIZES:
            with fake_server.server(controllers) as at:
                at.add_peaks(controllers, [])
                cost = measure(at, program)
            rows.append({"command": name, "controllers": controllers, **cost})
            lines.append(f"  {name:6} {controllers:3} controllers {cost['cpu_ms']:6.2f} ms of CPU "
                         f"{cost['mib']:5.1f} MiB")
    return Outcome("\n".join(lines) + "\n", {"watching": rows})
