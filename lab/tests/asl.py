# SPDX-License-Identifier: GPL-2.0-only
"""The reference ACPI tables compile in silence, and are what the boards boot."""

import re
from collections.abc import Iterator

from lab.harness import boards, cache, trixie
from lab.harness.paths import TOP
from lab.harness.spec import Guest
from lab.harness.suite import Check, Job, Result, Tier

SILENT = re.compile(r"\b0 Errors, 0 Warnings, 0 Remarks")


def check() -> Iterator[Result]:
    booted = {source for root in (boards.BOARDS, boards.FAMILIES, boards.SHAPES)
              for name in boards.names(root) for source in boards.table_sources(Guest(board=name))}
    with cache.scratch() as directory:
        for source in sorted({*TOP.glob("acpi/examples/*.asl"), *booted}):
            name = source.relative_to(TOP)
            output = trixie.run(["iasl", "-p", directory / "table", source], check=False).stdout
            yield Result(f"{name} compiles with no warning", bool(SILENT.search(output)), output)
            yield Result(f"{name} is booted", source in booted, "no board's tables file names it")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("iasl", check)
