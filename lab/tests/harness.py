# SPDX-License-Identifier: GPL-2.0
"""The lab itself: whatever goes wrong in a guest must fail the run."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from lab.harness import cache, cases, kernels, ktap, modules, process, runner
from lab.harness.guest import Guest, Ktap, Run, Shell, boot
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError
from lab.harness.suite import Boot, Check, Job, Result, Tier, outcome
from lab.quality import layers, mutations

_BARE = partial(Guest, board=None, drivers=False, tests=False, autoload=False, cpus=1, nodes=1)
_FLAWED_KTAP = {
    "nothing": "",
    "no plan": "ok 1 a",
    "an empty plan": "1..0",
    "a missing result": "1..2\nok 1 a",
    "a result too many": "1..1\nok 1 a\nok 2 b",
    "a repeated result": "1..2\nok 1 a\nok 1 a",
    "a failure": "1..1\nnot ok 1 a",
    "a skip": "1..1\nok 1 a # SKIP no device",
    "a bail-out": "1..1\nok 1 a\nBail out!",
    "a failure under a pass": "1..1\n  1..1\n  not ok 1 b\nok 1 a",
    "a missing inner result": "1..1\n  1..2\n  ok 1 b\nok 1 a",
    "a subtest without an end": "1..1\nok 1 a\n  1..1\n  ok 1 b",
}
# With one slot, the first job needs a lock that only the second can free.
_ONE_SLOT = """
import contextlib, os
from lab.harness import cache, runner
from lab.harness.suite import Check, Result
name, held = f"harness-{os.getpid()}", contextlib.ExitStack()
held.enter_context(cache.lock(name))
def first():
    with cache.lock(name):
        yield Result("first", True)
def second():
    held.close()
    yield Result("second", True)
runner.execute([], parallel=1, last=[Check("first", first), Check("second", second)])
"""


def failures(run: Run) -> dict[str, str]:
    return {result.name: result.detail for result in run.results if not result.ok}


def reader() -> Iterator[Result]:
    good = ktap.parse("KTAP version 1\n1..2\n  1..1\n  ok 1 b\nok 1 a\n# note\nok 2 c")
    yield Result("good KTAP passes",
                 [(result.name, result.ok) for result in good] == [("a: b", True), ("c", True)])
    for flaw, text in _FLAWED_KTAP.items():
        yield Result(f"KTAP with {flaw} fails", not all(result.ok for result in ktap.parse(text)))


def broken_jobs() -> Iterator[Result]:
    def crash() -> Iterator[Result]:
        yield Result("first", True)
        raise LabError("no second")

    for job in (Check("without results", lambda: []), Check("that stops half way", crash)):
        yield Result(f"a job {job.name} fails", not all(result.ok for result in outcome(job)))


def scheduling() -> Iterator[Result]:
    jobs = [Check(name, list) for name in ("short", "long", "new")]
    order = runner.longest_first(jobs, {"short": {"wall": 1}, "long": {"wall": 500}})
    yield Result("the longest is first", [job.name for job in order] == ["long", "new", "short"])
    times = {"short": {"wall": 10.0, "cpu": 0.3}, "long": {"wall": 500.0, "cpu": 400.0}}
    yield Result("only a job that is known to wait goes without a CPU",
                 [job.name for job in jobs if runner.mostly_waits(job, times)] == ["short"])
    yield Result("a case counts once", runner.distinct(
        Result(name, True) for name in ("tad: wrap", "pem: wrap", "pem: count")) == 2)
    done = process.run(["timeout", "300", sys.executable, "-c", _ONE_SLOT], TOP, check=False)
    yield Result("a job that waits for a build lets the next one run",
                 done.stdout.endswith("2 passed, 0 failed\n"), done.stdout)


def ledger() -> Iterator[Result]:
    declared = "# case: p one\n# case: p two\n"
    for name, steps, programs, excused, good in (
            ("cases may run in different jobs", ["ok 1 one", "  ok 1 two"], "p", "-", True),
            ("a case that ran nowhere fails", ["ok 1 one", "ok 1 one"], "p", "-", False),
            ("unless it is for the full tier", ["ok 1 one"], "p", "p two", True),
            ("a program that ran nowhere fails", ["ok 1 one\nok 2 two"], "p q", "-", False)):
        book = cases.Ledger()
        for output in steps:
            book.add_step("p", declared + output)
        results = book.results(programs.split(), [excused])
        yield Result(name, all(result.ok for result in results) == good)


def imports() -> Iterator[Result]:
    for complaint, first, second in (("above", "harness.a", "tests.b"),
                                     ("circle", "harness.a", "harness.b")):
        package, name = second.split(".")
        found = layers.complaints({f"lab.{first}": f"from lab.{package} import {name}",
                                   f"lab.{second}": f"import lab.{first}"})
        yield Result(f"lint notices: {complaint}", complaint in "".join(found))


def interrupted_build() -> Iterator[Result]:
    def interrupted(out: Path) -> None:
        (out / "half").touch()
        raise KeyboardInterrupt

    with cache.scratch() as unique:
        with suppress(KeyboardInterrupt):
            cache.step("harness", [str(unique)], interrupted)
        out = cache.step("harness", [str(unique)], lambda out: (out / "whole").touch())
        yield Result("it is started afresh", [path.name for path in out.iterdir()] == ["whole"])


def faults() -> Iterator[Result]:
    found = failures(boot(_BARE(steps=[
        Shell("good", "true"),
        Shell("bad status", "exit 3"),
        Shell("missing program", "no-such-program"),
        Ktap("echo 1..2; echo ok 1 a", "missing result"),
        Ktap("echo 1..1; echo ok 1 a; kill -SEGV $$", "crash"),
        Shell("warning", "insmod /warn.ko"),
        Shell("power cut", "poweroff -f"),
        Shell("too late", "true"),
    ], expect=["never said"], files={"warn.ko": modules.build_alone(
        kernels.get(Guest.kernel), LAB / "tests/warn") / "warn.ko"})))
    wanted = {"bad status", "missing program", "missing result: plan", "crash", "power cut",
              "too late", "kernel log is clean", "boot completed", "message: never said"}
    for name in sorted(wanted):
        yield Result(f"'{name}' fails", name in found, str(found))
    yield Result("the warning is shown", "warn.c" in found.get("kernel log is clean", ""))
    yield Result("nothing else fails", found.keys() <= wanted, str(found))


def time_out() -> Iterator[Result]:
    found = failures(boot(_BARE(steps=[Shell("hang", "sleep 1000")], timeout=2)))
    yield Result("it fails", "hang" in found and "timed out" in found.get("boot completed", ""),
                 str(found))


def leak() -> Iterator[Result]:
    module = modules.build_alone(kernels.get("debug"), LAB / "tests/warn") / "warn.ko"
    found = failures(boot(_BARE(kernel="debug", modules=[module],
                                steps=[Shell("leak", "modprobe warn leak=1")])))
    yield Result("it fails", "no memory leaked" in found, str(found))


def mutations_apply() -> Iterator[Result]:
    for mutation in mutations.listed():
        yield Result(mutation.name, mutation.sources() != modules.driver_sources())
    yield Result("the jobs that try survivors exist", bool(mutations.whole_jobs()))


def identity(name: str, run: Run) -> Iterator[Result]:
    yield Result(f"Linux {run.release} runs", run.output["release"].strip() == run.release)
    pages = re.findall(r"\d+", run.output["page size"])
    yield Result("page size", pages == ["16" if name.endswith("-16k") else "4"], str(pages))


def jobs(tier: Tier) -> Iterator[Job]:
    for function in (reader, broken_jobs, scheduling, ledger, imports, interrupted_build, faults,
                     time_out, mutations_apply):
        yield Check(function.__name__.replace("_", "-"), function)
    if tier == "full":
        yield Check("leak", leak)
        steps = [Shell("release", "uname -r"),
                 Shell("page size", "grep -m 1 KernelPageSize /proc/self/smaps")]
        for name in kernels.STOCK:
            yield Boot(f"kernel-{name}", _BARE(kernel=name, steps=steps), partial(identity, name))
