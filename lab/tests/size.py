# SPDX-License-Identifier: GPL-2.0-only
"""Tables stay small and free of logic, and the sizes in the manual are true."""

import re
from collections.abc import Iterator
from pathlib import Path

from lab.generate import lines, pages
from lab.harness import process, tables
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

# Of lines beside the event lists, for each of Linux's drivers that a table without a hook replaces
TABLE_LIMIT = 80
# The simplest devices show how short a table can be, and are held to less.
SHORT_TABLES = {"tad": 49, "pem": 49, "cspmu-mcu": 49}
# These miss TABLE_LIMIT: each of ten counters has events of its own, and there are two filters.
LONG_TABLES = {"imx9_ddr": 138}
# For figures that the page calls approximate: stable kernels and the core change a little.
TOLERANCE = 0.05
# In the kernel's style, only a function's brace begins a line.
FUNCTION = re.compile(r"^\{", re.M)
# An array of events or of MPMU_FIXED64() counters, or a macro of rows that such arrays share
_EVENT_LIST = re.compile(r"^static const struct mpmu_event \w+\[\] = \{\n(?:\t.*\n)*\};\n"
                         r"|^MPMU_LIST\(struct mpmu_event, \w+, \{\n(?:\t.*\n)*\}\);\n"
                         r'|^MPMU_LIST\(struct mpmu_event, \w+,\n(?:\t.*\{ ".*\n)+'
                         r"|^MPMU_LIST\(struct mpmu_fixed, \w+, \{\n"
                         r"(?:\tMPMU_FIXED64.*\n)+\}\);\n"
                         r'|^#define \w+_EVENTS\b.*\\\n(?:\t.*\{ ".*\n)+'
                         r"(?:\t__VA_ARGS__.*\n(?:\}\n)?)?", re.M)


def beside_events(source: str) -> int:
    """A list that the pattern misses counts against the table, so a miss cannot hide."""
    return lines.code(_EVENT_LIST.sub("", source))


def with_headers(sources: list[Path]) -> list[Path]:
    found = list(sources)
    for path in found:
        for name in re.findall(r'^#\s*include "(.+?)"', path.read_text(), re.M):
            candidates = ((base / name).resolve() for base in (path.parent, TOP / "framework"))
            found += [header for header in candidates if header.is_file() and header not in found]
    return found


def core_files() -> set[Path]:
    """Return all that is linked into mmio_pmu.ko on any kernel, the APMT code, and the headers."""
    kbuild = (TOP / "Kbuild").read_text()
    options = [f"{name}=y" for name in re.findall(r"^mmio_pmu-\$\((\w+)\)", kbuild, re.M)]
    printed = process.run(["make", "-s", "-f", "Kbuild", "-f", "-", "src=.", "obj=.", *options,
                           "objects"], TOP, input="objects:; @echo $(mmio_pmu-y)\n").stdout
    linked = [(TOP / name).with_suffix(".c") for name in printed.split()]
    # Whatever else lies in framework/ counts too, but for what builds apart from the core:
    # the CPU hooks, the feature probes, and selftest/, which is mmio_pmu_check.ko.
    others = [path for path in (TOP / "framework").rglob("*.[ch]")
              if not {"arch", "probes", "selftest"} & set(path.relative_to(TOP).parts)]
    return {path for path in with_headers([*linked, *others, *TOP.glob("acpi/*.[ch]")])
            if not path.name.endswith(".mod.c") and not path.is_relative_to(TOP / "vendors")}


def method() -> Iterator[Result]:
    sample = ('/*\n * x\n */\n\nstatic const struct mpmu_event e[] = {\n\t{ "a", 1 },\n\t{ }\n};\n'
              "static int f(void)\n{\n\treturn 0; /* y */\n}\n")
    got = lines.code(sample), beside_events(sample), len(FUNCTION.findall(sample))
    yield Result("a sample has 8 lines, 4 beside its events, and a function", got == (8, 4, 1),
                 str(got))
    kinds = {(path.relative_to(TOP).parts[0], path.suffix) for path in core_files()}
    yield Result("the core's figure has the C files and headers of framework/ and acpi/",
                 kinds == {(top, kind) for top in ("framework", "acpi") for kind in (".c", ".h")},
                 str(kinds))


def limits() -> Iterator[Result]:
    for table in tables.read_all():
        source = "".join((TOP / name).read_text() for name in table.files)
        has_logic = bool(FUNCTION.search(source))
        yield Result(f"{table.family} has a function only if 'hook' says why",
                     has_logic == bool(table.hook))
        if has_logic and table.name not in SHORT_TABLES:
            continue
        limit = {**SHORT_TABLES, **LONG_TABLES}.get(table.name,
                                                    TABLE_LIMIT * max(len(table.linux), 1))
        count = beside_events(source)
        yield Result(f"{table.family} has at most {limit} lines beside its events", count <= limit,
                     f"it has {count}")


def is_near(shown: str, measured: int) -> bool:
    return abs(int(shown.replace(",", "") or 0) - measured) <= measured * TOLERANCE


def manual() -> Iterator[Result]:
    for table in tables.read_all():
        if table.linux_sources:
            count = lines.in_linux(table)
            yield Result(f"the size of Linux's driver for {table.family}",
                         is_near(pages.shown_for_linux(table), count),
                         f"it is {count}: delete the row in {pages.INDEX}, and run make generate")
    count = lines.in_files(core_files())
    shown = re.search(r"about\s+([\d,]+)\s+lines", (TOP / pages.INDEX).read_text())
    yield Result("the size of mmio_pmu.ko", bool(shown and is_near(shown[1], count)),
                 f"it is {count}: correct {pages.INDEX}")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("method", method)
    yield Check("limits", limits)
    yield Check("manual", manual)
