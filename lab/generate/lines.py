# SPDX-License-Identifier: GPL-2.0
"""Counting lines of C: those that are neither blank nor comment."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from lab.harness import cache, debian, kernels, process
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.tables import Table

# An array of events or of MPMU_FIXED64() counters, or a macro of rows that such arrays share
_EVENT_LIST = re.compile(r"^static const struct mpmu_event \w+\[\] = \{\n(?:\t.*\n)*\};\n"
                         r"|^MPMU_LIST\(struct mpmu_event, \w+, \{\n(?:\t.*\n)*\}\);\n"
                         r'|^MPMU_LIST\(struct mpmu_event, \w+,\n(?:\t.*\{ ".*\n)+'
                         r"|^static const struct mpmu_fixed \w+\[\] = \{\n"
                         r"(?:\tMPMU_FIXED64.*\n)+\t\{ \}\n\};\n"
                         r'|^#define \w+_EVENTS\b.*\\\n(?:\t.*\{ ".*\n)+'
                         r"(?:\t__VA_ARGS__.*\n(?:\}\n)?)?", re.M)


def code(source: str) -> int:
    def count(out: Path) -> None:
        debian.install("cloc")
        (out / "source.c").write_text(source)
        process.run(["cloc", "--json", "--report-file=count.json", "source.c"], out)

    report = cache.step("cloc", [source], count) / "count.json"
    return int(json.loads(report.read_text())["SUM"]["code"])


def beside_events(source: str) -> int:
    return code(_EVENT_LIST.sub("", source))


def in_files(paths: Iterable[Path]) -> int:
    return code("".join(path.read_text() for path in sorted(paths)))


def in_linux(table: Table) -> int:
    """Return the size of the driver that a table replaces, in the newest kernel."""
    perf = kernels.source("newest") / "drivers/perf"
    for name in table.linux_sources:
        if not (perf / name).is_file():
            raise LabError(f"{table.place}: Linux has no drivers/perf/{name}")
    return in_files(perf / name for name in table.linux_sources)


def hooks(source: str) -> list[str]:
    """Return the members that a table sets, of those that the public header gives a function."""
    header = (TOP / "framework/mmio_pmu.h").read_text()
    descriptor = re.findall(r"^struct mpmu_desc \{.*?^\};", header, re.M | re.S)[0]
    return sorted(name for name in re.findall(r"\(\*(\w+)\)\(", descriptor)
                  if re.search(rf"\.{name} = ", source))
