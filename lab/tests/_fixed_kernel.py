# SPDX-License-Identifier: GPL-2.0
"""The newest kernel, built with some of the fixes for perf's core."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from lab.harness import cache, debian, kernels, upstream
from lab.harness.process import run
from lab.patches import series

_REPRODUCER = series.HERE / "reproducer"


def built(fixes: Sequence[Path]) -> Path:
    """Return a directory with the kernel's image, and the reproducer built for it."""
    def build(out: Path) -> None:
        with upstream.pristine(upstream.BOOTED) as tree, cache.scratch() as work:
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
