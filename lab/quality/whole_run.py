# SPDX-License-Identifier: GPL-2.0
"""`make test` and `make test-full`: all jobs of a tier, and checks that nothing was left out."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lab.harness import (cases, guest, kernels, known_failures, manual, process, programs, qemu,
                         runner, suite, trixie)
from lab.harness.process import say
from lab.harness.spec import Guest, Result, Run
from lab.harness.suite import Check, Tier


def _suites_ran_the_manual(excused: Sequence[str]) -> Iterator[Result]:
    for block in manual.blocks():
        for word in (word for word in block.words if word.startswith("suite-")):
            for command in block.commands:
                if not any(part in f"{word} {command.text}" for part in excused):
                    yield Result(f"{block.place}: {command.text}",
                                 manual.was_run(command.text, process.history),
                                 f"it is marked {word}, but no job ran it")


def execute(tier: Tier, verbose: bool, parallel: int) -> int:
    ledger = cases.Ledger()
    names = list(dict.fromkeys(name for name, _ in suite.matrix(tier)))
    under_linux: list[known_failures.Outcome] = []
    excused = suite.only_in_full() if tier == "test" else []

    def record(boot: Callable[[Guest], Run], plain: Guest) -> Run:
        run = boot(plain)
        process.record(*(step.command for step in plain.steps if step.name in run.status))
        # A case that ran only under Linux's own driver has not tested ours.
        if "LAB_IN_TREE" not in plain.append:
            ledger.add(plain, run)
            return run
        for result in run.results:
            path = result.name.split(": ", 2)  # step, PMU, case
            if len(path) == 3:
                under_linux.append(known_failures.Outcome(path[1], path[2], result.ok))
        return run

    def all_excuses_needed() -> Iterator[Result]:
        needless = known_failures.needless(under_linux)
        unmatched = known_failures.unmatched([name.partition(" ")[2] for name in ledger.declared])
        yield Result("Linux's drivers fail what linux.toml says", not needless,
                     "\n".join(["these always passed:", *needless]))
        yield Result("linux.toml names cases that exist", not unmatched, "\n".join(unmatched))

    def all_cases_ran() -> Iterator[Result]:
        say(f"kernels: {', '.join(kernels.get(name).release for name in names)}")
        commands, broken = programs.collect("tests")
        return ledger.results([name for name in (*commands, *broken) if not name.endswith(".sh")],
                              excused)

    guest.wrappers.append(record)
    # The long builds start at once, and the jobs that do not need them run meanwhile. If one
    # fails, each job that needs it says why.
    builds: list[Callable[[], object]] = [qemu.binary, trixie.root,
                                          *(partial(kernels.get, name) for name in names)]
    with ThreadPoolExecutor(len(builds)) as pool:
        for build in builds:
            pool.submit(build)
        return runner.execute(suite.discover(tier), verbose, parallel, last=[
            Check("all-cases-ran", all_cases_ran),
            Check("all-excuses-needed", all_excuses_needed),
            Check("all-commands-ran", partial(_suites_ran_the_manual, excused))])
