# SPDX-License-Identifier: GPL-2.0
"""`make demo`: inject known traffic into the models, and see what the real tools make of it."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lab.harness.guest import Guest, Run, Shell, boot, prepare
from lab.harness.install import tool
from lab.harness.process import say
from lab.harness.spec import Result

_PEM = "mrvl_pcie_rc_pmu_8e{}000005000"
_FILTERED = "ampere_mcu_pmu_0/act_sent,bank=5,rank=3,threshold=2/"


@dataclass(frozen=True)
class _Act:
    story: str
    command: str
    traffic: str  # the arguments of `model inject`
    lines: Mapping[str, str]  # a pattern for each line that must be printed, by its meaning


def _counts(totals: Mapping[str, int]) -> dict[str, str]:
    return {f"{event} is {total}": rf"^ *{total} +{re.escape(event)}( |$)"
            for event, total in totals.items()}


_ACTS = (
    _Act("A cache of 48 slices sees 250000 allocations, 750000 hits and 1000003 lookups.",
         "perf stat -e tad_alloc_any,tad_hit_any,tad_tag_rd",
         "tad 0x1c 250000 tad 0x1f 750000 tad 0x20 1000003",
         _counts({"tad_alloc_any": 250000, "tad_hit_any": 750000, "tad_tag_rd": 1000003})),
    _Act("Four PCIe root complexes receive 4000, 300, 20 and 1 posted packets.",
         "perf stat -e ib_tlp_pr",
         " ".join(f"{_PEM.format(n)} 0x01 {count}" for n, count in enumerate((4000, 300, 20, 1))),
         _counts({"ib_tlp_pr": 4000 + 300 + 20 + 1})),
    _Act("A memory controller activates 5000 rows in banks 0 and 2 of ranks 0 and 1, which the "
         "masks select, and 777 elsewhere.",
         f"perf stat -a -e {_FILTERED}",
         " ".join(f"ampere_mcu_pmu_0 0x01 {count} bank={bank} rank={rank}" for count, bank, rank
                  in ((3000, 0, 0), (2000, 2, 1), (700, 1, 0), (77, 2, 2))),
         _counts({_FILTERED: 3000 + 2000})),
    _Act("One controller reads 640 MB of memory, another 320 MB, and three of four cache lookups "
         "hit.",
         "mmio-pmu stat --",
         f"tad 0x20 1000000 tad 0x1f 750000 ampere_mcu_pmu_0 0x0f {640_000_000 // 64} "
         f"ampere_mcu_pmu_1 0x0f {320_000_000 // 64} {_PEM.format(0)} 0x04 {64_000_000 // 4}",
         {"960 MB were moved": r"^\S.* 960 ?MB? ", "the hit ratio is 75%": r" 75\.0%",
          "the first controller is the busiest": r"[#_]0 "}),
)


def guest() -> Guest:
    # Scripts, so that the commands are as short as a user's.
    scripts = {f"tmp/workload{number}": f"#!/bin/sh\nexec model inject {act.traffic}\n".encode()
               for number, act in enumerate(_ACTS, 1)}
    return Guest(perf=True, tests=False, cpus=2, files={**tool.guest_files(), **scripts},
                 steps=[Shell(act.command, f"{act.command} ./workload{number}")
                        for number, act in enumerate(_ACTS, 1)])


def _check(act: _Act, run: Run) -> list[Result]:
    output = run.output.get(act.command, "")
    return [Result(meaning, bool(re.search(pattern, output, re.M)), output)
            for meaning, pattern in act.lines.items()]


def judge(run: Run) -> Iterator[Result]:
    return (result for act in _ACTS for result in _check(act, run))


def show() -> int:
    prepare([Guest.kernel], guest)
    say("booting the emulated server")
    demo = guest()
    run = boot(demo)
    print(f"\nDebian's Linux {run.release}, unmodified, on QEMU models of a server's PMUs.")
    for act, step in zip(_ACTS, demo.steps):
        output = re.sub(r"\n+", "\n", run.output.get(step.name, "")).strip("\n")
        print(f"\n{textwrap.fill(act.story, 90)}\n\n# {step.command}\n{output}\n")
        for result in _check(act, run):
            print(f"{'ok' if result.ok else 'NOT OK'}: {result.name}")
    for result in run.results:
        if not result.ok:
            print(f"NOT OK: {result.name}\n{result.detail}")
    good = run.ok and all(result.ok for result in judge(run))
    print("\nEvery count is what was injected. `make shell` gives a prompt on this machine."
          if good else "\nThe demo has failed.")
    return int(not good)
