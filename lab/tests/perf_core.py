# SPDX-License-Identifier: GPL-2.0
"""The fixes for perf's core cure their reproducers, on the newest kernel."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.harness.guest import boot
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.patches import series
from lab.tests import _fixed_kernel

_FREED_TIMER = r"ODEBUG: free active.*perf_mux_hrtimer_handler"
_FREED_PMU = r"Unable to handle kernel"


def _reproduce(fixes: Sequence[Path], *faults: str) -> Run:
    built = _fixed_kernel.built(fixes)
    steps = [Shell(fault, f"insmod bare_pmu.ko && ./reproduce {fault}") for fault in faults]
    files = {f"/tmp/{name}": built / name for name in ("bare_pmu.ko", "reproduce")}
    return boot(Guest(kernel="newest", image=built / "Image", cpus=2,
                      board=None, drivers=False, tests=False, autoload=False, files=files,
                      append="slub_debug=P", steps=steps))


def _fixes() -> Iterator[Result]:
    """Each fault shows just before its fix is applied, and not after."""
    for number, (faults, symptom) in enumerate([(["timer"], _FREED_TIMER),
                                                (["leader", "sibling"], _FREED_PMU)]):
        for fault in faults:
            console = _reproduce(series.FIXES[:number], fault).console
            yield Result(f"{fault}: the fault shows", bool(re.search(symptom, console)),
                         console[-3000:])
        for result in _reproduce(series.FIXES[:number + 1], *faults).results:
            yield Result(f"with fix {number + 1}: {result.name}", result.ok, result.detail)


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Check("fixes", _fixes)
