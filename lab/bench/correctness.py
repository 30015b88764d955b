# SPDX-License-Identifier: GPL-2.0
"""The counting tests on both sets of drivers.

The in-tree drivers have met real hardware. Where they fail a test and no fault of theirs explains
it, the model is in doubt.
"""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lab.bench import board, measure
from lab.bench.report import Outcome
from lab.harness import known_failures, programs
from lab.harness.console import DEVICE_DOWN
from lab.harness.spec import Guest, Ktap, Run

# The program leaves these out for the in-tree drivers, but they need nothing that those lack.
_DEMANDING = "bystander sharing.twenty_users overflow. split. wrap.between_reads wrap.seen_by"
# Its linux.toml explains only the cases of the families suite.
_LEFT_OUT = "'!smmuv3'"


@dataclass(frozen=True)
class Test:
    device: str
    name: str
    in_tree: bool | None  # None if it tests something that they do not offer
    ours: bool
    fault: str | None  # why the in-tree driver fails


def guest(ours: bool) -> Guest:
    steps = [Ktap(f"counting {_LEFT_OUT}", "counting")]
    if not ours:
        steps.append(Ktap(f"LAB_IN_TREE=0 counting {_DEMANDING} {_LEFT_OUT}", "demanding"))
    program = programs.build("counting", sorted(programs.GUEST.glob("tests/counting/*.c")))
    return dataclasses.replace(measure.running(board.PLAIN, ours, steps), allow=[DEVICE_DOWN],
                               files={"/usr/bin/counting": program})


def _verdicts(run: Run) -> dict[tuple[str, str], bool]:
    """Return the result of each case. All else in the run must have gone well."""
    names = {device.pmu: name for name, device in board.measured(board.PLAIN).items()}
    verdicts, others = {}, []
    for result in run.results:
        path = result.name.split(": ")
        if len(path) == 3 and path[1] in names:
            verdicts[names[path[1]], path[2]] = result.ok
        else:
            others.append(result)
    measure.checked(dataclasses.replace(run, results=others))
    return verdicts


def _fault(device: str, name: str) -> str | None:
    return known_failures.cause(board.measured(board.PLAIN)[device].pmu, name)


def compare(in_tree: Run, ours: Run) -> list[Test]:
    theirs = _verdicts(in_tree)
    return [Test(*key, theirs.get(key), ok, _fault(*key) if theirs.get(key) is False else None)
            for key, ok in _verdicts(ours).items()]


def text(tests: Sequence[Test]) -> str:
    def score(verdicts: Sequence[bool | None]) -> str:
        return f"{verdicts.count(True)} of {len(verdicts) - verdicts.count(None)}"

    lines = [f"{'Guest tests passed':30} {'in-tree':>10} {'ours':>10}"]
    for device in dict.fromkeys(test.device for test in tests):
        own = [test for test in tests if test.device == device]
        lines.append(f"  {device:28} {score([test.in_tree for test in own]):>10} "
                     f"{score([test.ours for test in own]):>10}")
    lines.append("Why the in-tree drivers fail")
    reasons = Counter(test.fault or "unexplained" for test in tests if test.in_tree is False)
    lines += [f"{count:5}  {reason}" for reason, count in reasons.most_common()]
    return "\n".join(lines) + "\n"


def failures(tests: Sequence[Test]) -> list[str]:
    return [*(f"failed: {test.device}, {test.name}" for test in tests if not test.ours),
            *(f"the in-tree driver fails for no known reason, so suspect the model: "
              f"{test.device}, {test.name}"
              for test in tests if test.in_tree is False and not test.fault)]


def run() -> Outcome:
    runs = measure.boot_all({"tests-in-tree": guest(ours=False), "tests-ours": guest(ours=True)})
    tests = compare(runs["tests-in-tree"], runs["tests-ours"])
    return Outcome(text(tests), {"tests": [*map(dataclasses.asdict, tests)]}, failures(tests))
