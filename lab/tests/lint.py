# SPDX-License-Identifier: GPL-2.0
"""This is `make lint`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from lab.harness import checkout
from lab.harness.firmware import schema
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier
from lab.quality import compiler, style


def style_jobs(files: Sequence[Path]) -> list[Job]:
    return [Check(linter.__name__, partial(linter, own))
            for linter, own in style.assign(files).items()]


def sparse(kernel: str) -> Iterator[Result]:
    return chain(compiler.complains(kernel), compiler.silent(kernel, compiler.SPARSE))


def compatibles() -> Iterator[Result]:
    documented = set().union(*map(schema.compatibles, schema.bindings().values()))
    for table in sorted(TOP.glob("vendors/*/*.c")):
        for name in re.findall(r'\.compatible = "(.+?)"', table.read_text()):
            yield Result(f"{name} has a binding", name in documented)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from style_jobs(checkout.files())
    yield Check("compatibles", compatibles)
    # Debian's kernels lack KUnit, which the second has.
    for kernel in ("6.12", "64k"):
        yield Check(f"sparse-{kernel}", partial(sparse, kernel))
