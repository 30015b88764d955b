# SPDX-License-Identifier: GPL-2.0
"""`make mutations`: put one fault at a time into a copy of the source, and see a test fail."""

import re
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lab.host import cache, checkout, process, suite
from lab.host.paths import LAB, TOP
from lab.host.process import LabError
from lab.host.spec import Result

_LIST = LAB / "quality/mutations.toml"
# Failures that say nothing about the tests: a build that broke, or a guest that took too long.
_NO_VERDICT = re.compile(r"not ok: the (job runs|suite loads)|no job matches|timed out after")


@dataclass(frozen=True)
class Mutation:
    name: str
    file: str
    old: str
    new: str
    jobs: list[str]  # tried in this order

    def applied(self) -> str:
        text = (TOP / self.file).read_text()
        if text.count(self.old) != 1:
            raise LabError(f"{self.file} has '{self.old}' {text.count(self.old)} times; "
                           f"bring {_LIST.relative_to(TOP)} up to date")
        return text.replace(self.old, self.new)


def listed() -> list[Mutation]:
    return [Mutation(name, **rest) for name, rest in tomllib.loads(_LIST.read_text()).items()]


def _test(copy: Path, job: str) -> tuple[bool, str]:
    done = process.run([copy / "lab/run", "test", job], copy, check=False)
    return not done.returncode, done.stdout


def _try(mutation: Mutation) -> Iterator[Result]:
    with cache.workdir("mutant") as work:
        copy = work / "mutant"
        shutil.rmtree(copy, ignore_errors=True)
        checkout.copy(copy)
        (copy / mutation.file).write_text(mutation.applied())
        for job in mutation.jobs:
            passed, printed = _test(copy, job)
            if not passed:
                witness = re.search(r"not ok: (.*)", printed)
                process.say(f"{mutation.name}: {job} fails at: {witness[1] if witness else '?'}")
                yield Result("a test fails", bool(witness) and not _NO_VERDICT.search(printed),
                             f"{job} broke without a verdict:\n{process.tail(printed)}")
                return
    yield Result("a test fails", False, f"it survived {' and '.join(mutation.jobs)}")


def report(patterns: Sequence[str]) -> int:
    chosen = [mutation for mutation in listed()
              if not patterns or any(pattern in mutation.name for pattern in patterns)]
    if not chosen:
        raise LabError(f"no mutation in {_LIST.relative_to(TOP)} matches {' or '.join(patterns)}")
    process.say("first without a fault: a job that fails anyway would prove nothing")
    if suite.execute(suite.discover("test", [job for each in chosen for job in each.jobs])):
        return 1
    return suite.execute((suite.Check(each.name, partial(_try, each)) for each in chosen),
                         parallel=1)
