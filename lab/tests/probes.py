# SPDX-License-Identifier: GPL-2.0
"""The build follows what a kernel's headers have, whatever its version number."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, header_trees, kernels, modules
from lab.harness.kernels import Kernel
from lab.harness.suite import Check, Job, Result, Tier
from lab.quality import compiler


@dataclass(frozen=True)
class Backport:
    probe: str
    after: bool  # what the probe finds once it is applied; before, it finds the opposite
    header: str
    pattern: str
    replacement: str


# As in RHEL 10.2, which is numbered 6.12: hrtimer_setup(), and no hrtimer_init().
_TIMERS = (
    Backport("HRTIMER_SETUP", True, "linux/hrtimer.h", r"void hrtimer_init\(struct hrtimer .timer,",
             "void hrtimer_setup(struct hrtimer *, enum hrtimer_restart (*)(struct hrtimer *),"),
    Backport("HRTIMER_SETUP", True, "linux/hrtimer.h", r"hrtimer_init\(timer,",
             "hrtimer_setup(timer, NULL,"))
_PARENT = Backport("PMU_PARENT", True, "linux/perf_event.h", r"\nstruct pmu \{\n",
                   r"\g<0>struct device *parent;\n")
_ARM_PMU = "linux/perf/arm_pmu.h"
_COUNTER_MASK = (
    Backport("ARM_PMU_CNTR_MASK", True, _ARM_PMU, r"\tint\s+num_events;",
             r"\g<0> DECLARE_BITMAP(cntr_mask, ARMPMU_MAX_HWEVENTS);"),
    Backport("ARM_PMU_NUM_EVENTS", False, _ARM_PMU, r"\tint\s+num_events;", ""))
_OTHER_CALLBACK = Backport("ARM_PMU_CALLBACKS", False, _ARM_PMU,
                           r"\(\*enable\)\(struct perf_event \*event", r"\g<0>, int flags")

# For each kernel, its backports, and whether the hooks still wrap the CPU PMU.
_CASES = {"6.1": ((*_TIMERS, _PARENT, *_COUNTER_MASK), True),
          "6.12": ((*_TIMERS, _OTHER_CALLBACK), False)}
_DEPENDS_ON_PROBES = re.compile(rb"MPMU_HAVE_|hrtimer_setup|mpmu_set_parent")


def _answers(work: Path) -> dict[str, bool]:
    text = (work / "framework/compat/probed.inc").read_text()
    return {name: value == "1" for name, value in re.findall(r"MPMU_HAVE_(\w+) (\d)", text)}


def _finds(when: str, work: Path, wanted: Mapping[str, bool]) -> Result:
    found = _answers(work)
    return Result(f"the probes' answers {when}", wanted.items() <= found.items(), str(found))


def _probe_times(work: Path) -> dict[str, int]:
    return {path.stem: path.stat().st_mtime_ns for path in work.rglob("*.probe")}


def _backports(name: str, whole: bool) -> Iterator[Result]:
    backports, wraps = _CASES[name]
    sources = modules.driver_sources()
    affected = [f"{path[:-2]}.o" for path, content in sources.items()
                if re.fullmatch(r"framework/\w+/[^/]+\.c", path)
                and _DEPENDS_ON_PROBES.search(content)]
    with header_trees.editable(name) as kernel, cache.scratch() as work:
        def make(*targets: str) -> str:
            # No kernel exports what has only been declared here.
            return kernel.make([f"M={work}", "KBUILD_MODPOST_WARN=1", *targets]).stdout

        for path, content in sources.items():
            cache.update(work / path, content)
        make("framework/arch/terms.o")
        yield _finds("as released", work, {port.probe: not port.after for port in backports})
        before = _probe_times(work)
        make("framework/arch/terms.o")
        yield Result("a second build repeats none", _probe_times(work) == before and bool(before))

        for port in backports:
            header_trees.edit(kernel, port.header, port.pattern, port.replacement)
        log = make("modules") if whole else make(*affected)
        yield _finds("after the backports", work, {port.probe: port.after for port in backports})
        yield Result("no compiler warning", "warning:" not in log, log)
        aside = b"not as expected; standing aside" in (work / "framework/arch/pmuv3.o").read_bytes()
        yield Result(f"the hooks {'wrap the CPU PMU' if wraps else 'stand aside'}", aside != wraps)

        cache.update(work / "framework/compat/probes/broken.c", b"#include <linux/absent.h>\n")
        done = kernel.make([f"M={work}", "framework/arch/terms.o"], check=False)
        yield Result("a probe that cannot be tried stops the build",
                     done.returncode != 0 and "absent.h" in done.stdout, done.stdout)


def _builds(series: str, kernel: Kernel) -> Iterator[Result]:
    log = modules.diagnostics(kernel, "driver", modules.driver_sources(), compiler.WARNINGS)
    yield Result(f"{series}: Linux {kernel.release} gives no warning", not log, log)
    found = _answers(modules.tree(kernel))
    yield Result(f"{series}: the hooks know its struct arm_pmu", found["ARM_PMU_CALLBACKS"]
                 and found["ARM_PMU_CNTR_MASK"] != found["ARM_PMU_NUM_EVENTS"], str(found))


def _every_series() -> Iterator[Result]:
    booted = {".".join(map(str, kernel.version)): kernel
              for kernel in map(kernels.get, ("6.1", "6.12", "newest"))}
    offered = header_trees.offered()
    yield Result("those that the lab boots are on offer", booted.keys() <= offered.keys(),
                 str(offered))
    for series, package in offered.items():
        yield from _builds(series, booted.get(series) or header_trees.download(*package))


def jobs(tier: Tier) -> Iterator[Job]:
    for name in _CASES if tier == "full" else ["6.12"]:
        yield Check(f"backports-{name}", functools.partial(_backports, name, tier == "full"))
    if tier == "full":
        yield Check("every-series", _every_series)
