# SPDX-License-Identifier: GPL-2.0-only
"""The reference ACPI tables compile in silence, and are what the boards boot."""

import re
from collections.abc import Iterator

from lab.harness import cache, trixie
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Check, Job, Result, Tier

SILENT = re.compile(r"\b0 Errors, 0 Warnings, 0 Remarks")


def check() -> Iterator[Result]:
    booted = {TOP / line for path in LAB.glob("boards/*/tables")
              for line in path.read_text().splitlines() if line and not line.startswith("#")}
    with cache.scratch() as directory:
        for source in sorted({*TOP.glob("acpi/examples/*.asl"), *booted}):
            name = source.relative_to(TOP)
            output = trixie.run(["iasl", "-p", directory / "table", source], check=False).stdout
            yield Result(f"{name} compiles with no warning", bool(SILENT.search(output)), output)
            yield Result(f"{name} is booted", source in booted, "no board's tables file names it")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("iasl", check)
