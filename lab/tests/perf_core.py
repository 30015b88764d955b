# SPDX-License-Identifier: GPL-2.0
"""The first fix for perf's core cures its reproducer, on the newest kernel."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.harness.guest import boot
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.patches import series
from lab.tests import _fixed_kernel

_FREED_PMU = r"Unable to handle kernel"


def _reproduce(fixes: Sequence[Path], *faults: str) -> Run:
    built = _fixed_kernel.built(fixes)
    steps = [Shell(fault, f"insmod bare_pmu.ko && ./reproduce {fault}") for fault in faults]
    files = {f"/tmp/{name}": built / name for name in ("bare_pmu.ko", "reproduce")}
    return boot(Guest(kernel="newest", image=built / "Image", cpus=2,
                      board=None, drivers=False, tests=False, autoload=False, files=files,
                      append="slub_debug=P", steps=steps))


def _fixes() -> Iterator[Result]:
    """The series also relies on the kernel to cancel a rotation timer before freeing it."""
    for fault in ("leader", "sibling"):
        console = _reproduce([], fault).console
        yield Result(f"{fault}: the fault shows", bool(re.search(_FREED_PMU, console)),
                     console[-3000:])
    for result in _reproduce(series.FIXES, "leader", "sibling", "timer").results:
        yield Result(f"with the fixes: {result.name}", result.ok, result.detail)


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Check("fixes", _fixes)
