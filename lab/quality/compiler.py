# SPDX-License-Identifier: GPL-2.0
"""Builds in which the compiler, kernel-doc and sparse must have nothing to say."""

from collections.abc import Iterator, Sequence

from lab.harness import debian, kernels, modules
from lab.harness.spec import Result

WARNINGS = ("W=1",)
SPARSE = (*WARNINGS, modules.SPARSE)
_FLAWED = {
    "Kbuild": b"obj-m := flawed.o\n",
    "flawed.c": b"""#include <linux/module.h>
                    int peek(int __iomem *reg) { int idle; idle = 0; return *reg; }
                    MODULE_DESCRIPTION("Flawed");
                    MODULE_LICENSE("GPL");
                 """,
}


def silent(kernel_name: str, args: Sequence[str]) -> Iterator[Result]:
    if args == SPARSE:
        debian.install("sparse")
    kernel = kernels.get(kernel_name)
    log = modules.diagnostics(kernel, "driver", modules.driver_sources(), args)
    yield Result(f"the drivers with {' '.join(args)}", not log, log)
    if kernel_name in kernels.NAMES:
        log = modules.diagnostics(kernel, "tests",
                                  modules.external_sources(kernel, modules.TEST_MODULES), args)
        yield Result(f"the test modules with {' '.join(args)}", not log, log)


def complains(kernel_name: str) -> Iterator[Result]:
    """A sparse that cannot parse the kernel's headers finds nothing, and Kbuild may not say so."""
    debian.install("sparse")
    log = modules.diagnostics(kernels.get(kernel_name), "flawed", _FLAWED, SPARSE)
    yield Result("sparse finds a misused __iomem", "dereference of noderef" in log, log)
    yield Result("W=1 finds an idle variable", "unused-but-set-variable" in log, log)
