# SPDX-License-Identifier: GPL-2.0
"""The fixes for perf's core cure their reproducers, on the newest kernel."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.harness import cache, debian, kernels, upstream
from lab.harness.guest import boot
from lab.harness.process import run
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.patches import series

_REPRODUCER = series.HERE / "reproducer"
_FREED_TIMER = r"ODEBUG: free active.*perf_mux_hrtimer_handler"
_FREED_PMU = r"Unable to handle kernel"


def _fixed_kernel(fixes: Sequence[Path]) -> Path:
    """Return a directory with the kernel's image, and the reproducer built for it."""
    def build(out: Path) -> None:
        with upstream.pristine() as tree, cache.scratch() as work:
            for fix in fixes:
                tree.git("am", "-q", fix)
            tree.configure()
            shutil.copy(tree.image(), out)
            shutil.copytree(_REPRODUCER, work, dirs_exist_ok=True)
            tree.make("modules")
            tree.make(f"M={work}", "modules")
            shutil.copy(work / "bare_pmu.ko", out)
        run([f"{debian.CROSS_COMPILE}gcc", "-static", "-Wall", "-Werror", "-o", out / "reproduce",
             _REPRODUCER / "reproduce.c"])

    return cache.step("perf-core", [str(kernels.source("newest")), upstream.configuration(),
                                    _REPRODUCER, *fixes], build)


def _reproduce(fixes: Sequence[Path], *faults: str) -> Run:
    built = _fixed_kernel(fixes)
    steps = [Shell(fault, f"insmod bare_pmu.ko && ./reproduce {fault}") for fault in faults]
    files = {f"/tmp/{name}": built / name for name in ("bare_pmu.ko", "reproduce")}
    # QEMU takes the last kernel that it is given.
    return boot(Guest(kernel="newest", qemu_args=["-kernel", str(built / "Image")], cpus=2,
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
