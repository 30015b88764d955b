# SPDX-License-Identifier: GPL-2.0
"""Counting lines of C: those that are neither blank nor comment."""

import json
from collections.abc import Iterable
from pathlib import Path

from lab.harness import cache, debian, kernels, process
from lab.harness.process import LabError
from lab.harness.tables import Table


def code(source: str) -> int:
    def count(out: Path) -> None:
        debian.install("cloc")
        (out / "source.c").write_text(source)
        process.run(["cloc", "--json", "--report-file=count.json", "source.c"], out)

    report = cache.step("cloc", [source], count) / "count.json"
    return int(json.loads(report.read_text())["SUM"]["code"])


def in_files(paths: Iterable[Path]) -> int:
    return code("".join(path.read_text() for path in sorted(paths)))


def in_linux(table: Table) -> int:
    """Return the size of the driver that a table replaces, in the newest kernel."""
    perf = kernels.source("newest") / "drivers/perf"
    for name in table.linux_sources:
        if not (perf / name).is_file():
            raise LabError(f"{table.place}: Linux has no drivers/perf/{name}")
    return in_files(perf / name for name in table.linux_sources)
