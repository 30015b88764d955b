# SPDX-License-Identifier: GPL-2.0
"""What Linux's own drivers are known to get wrong: the families' linux.toml."""

import functools
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from lab.harness import boards, tables
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.spec import Guest


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


@dataclass(frozen=True)
class Failure:
    cause: str
    cases: Sequence[str]
    pmus: Sequence[str] = ("*",)
    fatal: bool = False  # it would spoil the rest of the boot, so `cases` are not run


@dataclass(frozen=True)
class Unbound:
    cause: str
    pmus: Sequence[str] = ("*",)
    firmware: str = "*"
    board: str = "*"


@dataclass(frozen=True)
class Driver:
    failure: Sequence[Failure] = ()
    unbound: Sequence[Unbound] = ()
    needs_clean_device: str = ""  # why
    prepare: str = ""  # a guest command to run before the modules load


def _read(path: Path) -> Driver:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        content["failure"] = [Failure(**each) for each in content.get("failure", ())]
        content["unbound"] = [Unbound(**each) for each in content.get("unbound", ())]
        driver = Driver(**content)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise LabError(f"{path.relative_to(TOP)}: {error}") from None
    lists = [*(each.cases for each in driver.failure),
             *(each.pmus for each in driver.failure), *(each.pmus for each in driver.unbound)]
    if any(isinstance(each, str) for each in lists):
        raise LabError(f"{path.relative_to(TOP)}: cases and pmus are lists, in [brackets]")
    return driver


@functools.cache
def drivers(pmu: str) -> list[Driver]:
    """Return what is known of the PMU's driver; nothing if Linux has none.

    The family NAME-PART also has what is known of NAME.
    """
    names = [name for table in tables.read_all()
             if table.linux and _matches(pmu, table.pmus)
             for name in (table.name, table.name.partition("-")[0])]
    return [_read(boards.FAMILIES / name / "linux.toml") for name in dict.fromkeys(names)]


def failures(pmu: str) -> list[Failure]:
    return [each for driver in drivers(pmu) for each in driver.failure if _matches(pmu, each.pmus)]


def cause(pmu: str, case: str) -> str | None:
    return next((each.cause for each in failures(pmu) if _matches(case, each.cases)), None)


@dataclass(frozen=True)
class Outcome:
    """Of one case, under Linux's driver."""

    pmu: str
    case: str
    passed: bool


def needless(outcomes: Iterable[Outcome]) -> list[str]:
    """Return the excuses whose cases ran and always passed."""
    needed: dict[str, bool] = {}
    for outcome in outcomes:
        for failure in failures(outcome.pmu):
            for pattern in failure.cases:
                if fnmatchcase(outcome.case, pattern):
                    excuse = f"{pattern} ({failure.cause})"
                    needed[excuse] = needed.get(excuse, False) or not outcome.passed
    return [excuse for excuse, is_needed in needed.items() if not is_needed]


def unmatched(cases: Sequence[str]) -> list[str]:
    """Return the excuses that are for none of the cases."""
    return [f"{pattern} ({failure.cause})" for path in sorted(boards.FAMILIES.glob("*/linux.toml"))
            for failure in _read(path).failure for pattern in failure.cases
            if not any(fnmatchcase(case, pattern) for case in cases)]


def binds(guest: Guest, pmu: str) -> bool:
    return bool(drivers(pmu)) and not any(
        _matches(pmu, each.pmus) and fnmatchcase(guest.firmware, each.firmware)
        and any(fnmatchcase(name, each.board) for name in str(guest.board).split("+"))
        for driver in drivers(pmu) for each in driver.unbound)
