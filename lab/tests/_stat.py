# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu stat` on a made-up sysfs, where each interval is exactly one second."""

import json
from typing import Any

from lab.harness.install.fake_sysfs import FakeSysfs
from lab.harness.process import LabError

STAT = "FAKE_PERF_STEP=1 mmio-pmu stat -n 1 -I 10"


def report(at: FakeSysfs, arguments: str) -> list[Any]:
    """Return the series of one report. Warnings go to "said", and opened events to "opened"."""
    done = at.run(f": > opened; FAKE_PERF_LOG=opened {STAT} --json {arguments} 2> said")
    if done.returncode:
        raise LabError(f"stat {arguments[:200]}: status {done.returncode}: {said(at)}")
    return list(json.loads(done.stdout)["metrics"])


def totals(at: FakeSysfs, arguments: str) -> dict[str, float | None]:
    return {"/".join(filter(None, (series["name"], series["filter"]))): rounded(series["total"])
            for series in report(at, arguments)}


def rounded(result: Any) -> float | None:
    return None if result["value"] is None else float(f"{result['value']:.9g}")


def said(at: FakeSysfs) -> str:
    return (at.top / "said").read_text()


def opened(at: FakeSysfs) -> list[str]:
    return (at.top / "opened").read_text().splitlines()


def listed(at: FakeSysfs, arguments: str = "") -> dict[str, Any]:
    done = at.run(f"mmio-pmu list --json {arguments} 2> said")
    if done.returncode:
        raise LabError(f"list {arguments}: status {done.returncode}: {said(at)}")
    return {pmu["name"]: pmu for pmu in json.loads(done.stdout)["pmus"]}
