# SPDX-License-Identifier: GPL-2.0-only
"""Tables stay small and free of logic, and the manual's figures for them are true."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian, in_tree, kernels, process
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

PAGE = TOP / "Documentation/devices/index.rst"
VENDORS = TOP / "vendors"
FRAMEWORK_LIMIT = 2500
# For figures that the page calls approximate: stable kernels and the core change a little.
TOLERANCE = 0.05

# An array of events or of MPMU_FIXED64() counters, or a macro of rows that such arrays share
EVENT_LIST = re.compile(r"^static const struct mpmu_event \w+\[\] = \{\n(?:\t.*\n)*\};\n"
                        r"|^static const struct mpmu_fixed \w+\[\] = \{\n"
                        r"(?:\tMPMU_FIXED64.*\n)+\t\{ \}\n\};\n"
                        r'|^#define \w+_EVENTS\s*\\\n(?:\t.*\{ ".*\n)+', re.M)
# In the kernel's style, only a function's brace begins a line.
FUNCTION = re.compile(r"^\{", re.M)


@dataclass(frozen=True)
class Family:
    title: str
    files: tuple[str, ...]  # under vendors/
    driver: str  # under Linux's drivers/perf/
    limit: int | None = None  # of lines beside the event lists; only for pure data
    hooks: tuple[str, ...] = ()

    def source(self) -> str:
        return "".join((VENDORS / name).read_text() for name in self.files)


FAMILIES = (
    Family("Marvell LLC-TAD", ("marvell/tad.c",), "marvell_cn10k_tad_pmu.c", 49),
    Family("Marvell PEM", ("marvell/pem.c",), "marvell_pem_pmu.c", 49),
    Family("Marvell DDR", ("marvell/ddr.c",), "marvell_cn10k_ddr_pmu.c", hooks=("encode",)),
    Family("Arm CoreSight", ("arm/cspmu.c",), "arm_cspmu/arm_cspmu.c", hooks=("probe",)),
    Family("AmpereOne MCU", ("ampere/cspmu-mcu.c",), "arm_cspmu/ampere_cspmu.c", 49),
    Family("NVIDIA", ("nvidia/cspmu-grace.c", "nvidia/cspmu-tegra410.c"),
           "arm_cspmu/nvidia_cspmu.c",
           hooks=("encode",)),
    Family("Arm DMC-620", ("arm/dmc620.c",), "arm_dmc620_pmu.c", 80),
    Family("Fujitsu", ("fujitsu/fujitsu.c",), "fujitsu_uncore_pmu.c", 80),
    Family("Qualcomm L3", ("qualcomm/qcom_l3.c",), "qcom_l3_pmu.c", 80),
)
# The half of its family that needs no hook
GRACE = Family("NVIDIA Grace", ("nvidia/cspmu-grace.c",), "", 80)


def code_lines(source: str) -> int:
    """Return the lines of C that are neither blank nor comment."""
    def count(out: Path) -> None:
        debian.install("cloc")
        (out / "source.c").write_text(source)
        process.run(["cloc", "--json", "--report-file=count.json", "source.c"], out)

    report = cache.step("cloc", [source], count) / "count.json"
    return int(json.loads(report.read_text())["SUM"]["code"])


def beside_events(source: str) -> int:
    return code_lines(EVENT_LIST.sub("", source))


def files_lines(paths: Iterable[Path]) -> int:
    return code_lines("".join(path.read_text() for path in sorted(paths)))


def framework_lines(pattern: str) -> int:
    return files_lines((TOP / "framework").glob(pattern))


def method() -> Iterator[Result]:
    sample = ('/*\n * x\n */\n\nstatic const struct mpmu_event e[] = {\n\t{ "a", 1 },\n\t{ }\n};\n'
              "static int f(void)\n{\n\treturn 0; /* y */\n}\n")
    got = code_lines(sample), beside_events(sample), len(FUNCTION.findall(sample))
    yield Result("a sample has 8 lines, 4 beside its events, and a function", got == (8, 4, 1),
                 str(got))


def limits() -> Iterator[Result]:
    for family in (*FAMILIES, GRACE):
        source = family.source()
        hooks = tuple(sorted(set(re.findall(r"\.(probe|encode) = ", source))))
        yield Result(f"{family.title} has the hooks {family.hooks}", hooks == family.hooks,
                     f"it has {hooks}")
        if family.limit:
            lines = beside_events(source)
            yield Result(f"{family.title} has at most {family.limit} lines beside its events",
                         lines <= family.limit, f"it has {lines}")
            yield Result(f"{family.title} has no function", not FUNCTION.search(source))
    lines = framework_lines("*.c")
    yield Result(f"the framework's C files have at most {FRAMEWORK_LIMIT} lines",
                 lines <= FRAMEWORK_LIMIT, f"they have {lines}")


def is_near(shown: str, measured: int) -> bool:
    return abs(int(shown.replace(",", "")) - measured) <= measured * TOLERANCE


def manual() -> Iterator[Result]:
    page = PAGE.read_text()
    theirs = kernels.source(in_tree.KERNEL) / "drivers/perf"
    for family in FAMILIES:
        source = family.source()
        hook = ", ".join(family.hooks) or "none"
        ours = f"{hook} +{beside_events(source)} +{code_lines(source)}"
        linux = files_lines([theirs / family.driver])
        row = re.search(rf"^{family.title} +{ours} +([\d,]+)$", page, re.M)
        yield Result(f"the row of {family.title}", bool(row and is_near(row[1], linux)),
                     f"it should be: {ours.replace('+', '')} {linux}")

    for pattern, kind in (("*.c", "C files"), ("*.h", "headers")):
        lines = framework_lines(pattern)
        shown = re.search(rf"about\s+([\d,]+)\s+lines\s+in\s+{kind}", page)
        yield Result(f"the size of the framework's {kind}",
                     bool(shown and is_near(shown[1], lines)), f"it is {lines}")

    tables = {str(path.relative_to(VENDORS)) for path in VENDORS.rglob("*.c")
              if not path.stem.endswith("_terms")}
    unlisted = tables - {name for family in FAMILIES for name in family.files}
    yield Result("every table has a row", not unlisted,
                 f"add {', '.join(unlisted)} to lab/tests/size.py and {PAGE.relative_to(TOP)}")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("method", method)
    yield Check("limits", limits)
    yield Check("manual", manual)
