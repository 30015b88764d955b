# SPDX-License-Identifier: GPL-2.0
"""`make mutations`: build the drivers with one deliberate fault at a time, and see a test fail."""

import dataclasses
import functools
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar

from lab.host import guest, kernels, modules, suite
from lab.host.paths import LAB, TOP
from lab.host.process import LabError, say
from lab.host.spec import Guest, Ktap, Result, Run

_LIST = LAB / "quality/mutations.toml"
# Where a fault that gets past its own cases is tried next, cheapest first.
_WHOLE_JOBS = ("kunit/debug", "counting/server-6.12-dt", "counting/coresight-6.12-dt",
               "lifetime/6.12-dt")


@dataclasses.dataclass(frozen=True)
class Mutation:
    name: str
    file: str
    old: str
    new: str
    cases: str = ""  # a guest command that runs a part of `make test`
    board: str = "server"

    def sources(self) -> dict[str, bytes]:
        text = (TOP / self.file).read_text()
        if text.count(self.old) != 1:
            raise LabError(f"{self.file} has '{self.old}' {text.count(self.old)} times; "
                           f"bring {_LIST.relative_to(TOP)} up to date")
        return {**modules.driver_sources(), self.file: text.replace(self.old, self.new).encode()}


_current: ContextVar[Mutation | None] = ContextVar("mutation", default=None)


def listed() -> list[Mutation]:
    return [Mutation(name, **rest) for name, rest in tomllib.loads(_LIST.read_text()).items()]


def _mutate(boot: Callable[[Guest], Run], plain: Guest) -> Run:
    if not (mutation := _current.get()):
        return boot(plain)
    built = modules.build_sources(kernels.get(plain.kernel), "mutant", mutation.sources())
    return boot(dataclasses.replace(plain, modules=[*plain.modules, *built.glob("*.ko")]))


def _quick_job(board: str, commands: Sequence[str]) -> suite.Job:
    return suite.Boot(f"cases on {board}", Guest(board=board, cpus=2 if board == "server" else 4,
                                                 steps=[*map(Ktap, dict.fromkeys(commands))]))


def _failures(job: suite.Job, mutation: Mutation | None) -> list[Result]:
    """A build that breaks is an exception, and so does not pass for a catch."""
    _current.set(mutation)
    return [result for result in job.results() if not result.ok]


@functools.cache
def _whole_job(name: str) -> suite.Job:
    job, = suite.discover("test", [name])
    if _failures(job, None):
        raise LabError(f"{name} fails even without a fault")
    return job


def _jobs(mutation: Mutation) -> Iterator[suite.Job]:
    if mutation.cases:
        yield _quick_job(mutation.board, [mutation.cases])
    yield from map(_whole_job, _WHOLE_JOBS)


def _try(mutation: Mutation) -> Iterator[Result]:
    for job in _jobs(mutation):
        if failures := _failures(job, mutation):
            say(f"{mutation.name} is caught by {failures[0].name}")
            yield Result("a test fails", True)
            return
    yield Result("a test fails", False, f"it survives {', '.join(_WHOLE_JOBS)}")


def report(patterns: Sequence[str], parallel: int) -> int:
    chosen = [each for each in listed() if not patterns or any(p in each.name for p in patterns)]
    if not chosen:
        raise LabError(f"no mutation in {_LIST.relative_to(TOP)} matches {' or '.join(patterns)}")
    cases: dict[str, list[str]] = {}
    for mutation in chosen:
        if mutation.cases:
            cases.setdefault(mutation.board, []).append(mutation.cases)
    say("first without a fault, as a case that fails anyway would prove nothing")
    if cases and suite.execute(map(_quick_job, cases, cases.values()), parallel=parallel):
        return 1
    guest.wrappers.append(_mutate)
    return suite.execute((suite.Check(each.name, functools.partial(_try, each)) for each in chosen),
                         parallel=parallel)
