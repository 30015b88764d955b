# SPDX-License-Identifier: GPL-2.0
"""`make mutations`: build the drivers with one deliberate fault at a time, and see a test fail."""

import dataclasses
import itertools
import tomllib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

from lab.harness import cache, guest, kernels, modules, runner, suite
from lab.harness.console import DEVICE_DOWN
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError
from lab.harness.spec import Guest, Ktap, Run

_LIST = LAB / "quality/mutations.toml"
# Where a fault that gets past its own cases is tried next, cheapest first.
_WHOLE_JOBS = ("kunit/debug", "counting/shapes-6.12-dt", "families/acpi-1",
               "lifetime/6.12-dt")


@dataclasses.dataclass(frozen=True)
class Mutation:
    name: str
    file: str
    old: str
    new: str
    cases: str  # a guest command that runs a part of `make test`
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


def whole_jobs() -> list[suite.Job]:
    known = {job.name: job for job in suite.discover("test")}
    if gone := set(_WHOLE_JOBS) - known.keys():
        raise LabError(f"the mutations need jobs that `make test` lacks: {' '.join(sorted(gone))}")
    return [known[name] for name in _WHOLE_JOBS]


def _mutate(boot: Callable[[Guest], Run], plain: Guest) -> Run:
    if not (mutation := _current.get()):
        return boot(plain)
    built = modules.build_sources(kernels.get(plain.kernel), "driver", mutation.sources())
    return boot(dataclasses.replace(plain, modules=[*plain.modules, *built.glob("*.ko")]))


def _quick_job(board: str, commands: Sequence[str]) -> suite.Job:
    """The guest's clock counts instructions, so that waits for a timer cost nothing."""
    qemu_args = ["-icount", "shift=0,sleep=off"]
    if board == "sequences":
        qemu_args += ["-global", "lab-shape-sequences.freezes=on"]
    return suite.Boot(f"cases on {board}", Guest(
        board=board, cpus=2 if board == "server" else 4, qemu_args=qemu_args, allow=[DEVICE_DOWN],
        append="rcupdate.rcu_expedited=1", steps=[*map(Ktap, dict.fromkeys(commands))]))


def _survives(mutation: Mutation, job: suite.Job) -> bool:
    """A build that breaks is an exception, and so does not pass for a catch."""
    _current.set(mutation)
    guest.log_file.set(cache.private("logs") / f"mutation-{mutation.name}.log")
    failures = [result.name for result in job.results() if not result.ok]
    verdict = f"caught by {'; '.join(failures[:3])}" if failures else f"gets past {job.name}"
    print(f"{mutation.name}: {verdict}", flush=True)
    return not failures


def _trials(mutations: Sequence[Mutation], jobs: Sequence[suite.Job], controls: Iterable[suite.Job],
            parallel: int) -> list[Mutation]:
    """Return the mutations that get past their jobs. The controls run without a fault."""
    if runner.execute(controls, parallel=parallel):
        raise LabError("a test that fails even without a fault proves nothing")
    with ThreadPoolExecutor(parallel) as pool:
        return list(itertools.compress(mutations, pool.map(_survives, mutations, jobs)))


def report(patterns: Sequence[str], parallel: int) -> int:
    chosen = [each for each in listed() if not patterns or any(p in each.name for p in patterns)]
    if not chosen:
        raise LabError(f"no mutation in {_LIST.relative_to(TOP)} matches {' or '.join(patterns)}")
    cases: dict[str, list[str]] = {}
    for mutation in chosen:
        mutation.sources()  # a stale entry is better reported now than after many boots
        cases.setdefault(mutation.board, []).append(mutation.cases)
    guest.wrappers.append(_mutate)
    alive = _trials(chosen, [_quick_job(each.board, [each.cases]) for each in chosen],
                    map(_quick_job, cases, cases.values()), parallel)
    for job in whole_jobs():
        if alive:
            alive = _trials(alive, [job] * len(alive), [job], parallel)
    print(f"{len(chosen) - len(alive)} of {len(chosen)} faults are caught")
    for mutation in alive:
        print(f"survivor: {mutation.name}")
    return int(bool(alive))
