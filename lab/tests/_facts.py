# SPDX-License-Identifier: GPL-2.0-only
"""One boot that tests what the tables say of the devices on a board."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from lab.harness import boards, tables
from lab.harness.firmware import inventory
from lab.harness.guest import boot
from lab.harness.spec import Guest, Ktap, Result, Run, Shell
from lab.tests import _clock, _linux

FACTS = Ktap("counting --facts", "facts")
# A folder's case with this in its name needs a boot of its own.
LONG = "long:"
_OWN_CASES = f"families '!{LONG}'"
_RESTART_CLEAN = Shell("reload when clean", "unload-drivers.sh && model reset all && coldplug")


def _tests(guest: Guest) -> list[Ktap]:
    has_cases = any((folder / "cases.c").exists() for folder in boards.folders(guest))
    return [FACTS, *([Ktap(_OWN_CASES, "own cases")] if has_cases else [])]


def _bound_to_its_table(guest: Guest, run: Run) -> Iterator[Result]:
    found = inventory.Inventory(run)
    yield inventory.same("the PMUs are those of the board", sorted(found.pmus),
                         sorted(boards.pmus(guest)))
    known = tables.read_all()
    for pmu, files in found.pmus.items():
        driver = found.drivers.get(files.get("platform_device", ""))
        yield Result(f"{pmu} has a name that its table declares",
                     any(table.module == driver and fnmatchcase(pmu, pattern)
                         for table in known for pattern in table.pmus),
                     f"no pattern in 'pmus' of {driver} matches it")


def check(guest: Guest, linux: bool = True, clean: bool = True) -> Iterator[Result]:
    """Models start dirty. With `clean`, the project's drivers also meet them as after a reset."""
    guest = _clock.steady(guest)
    again = [_RESTART_CLEAN, Ktap(FACTS.command, "facts, from clean")] if clean else []
    run = boot(replace(guest, steps=[inventory.step(), *_tests(guest), *again]))
    yield from run.results
    yield from _bound_to_its_table(guest, run)
    if linux and _linux.bound(guest):
        yield from _linux.compare(guest, run, _tests(guest), clean=False)


def check_linux_from_clean(guest: Guest) -> Iterator[Result]:
    guest = _clock.steady(guest)
    run = boot(replace(guest, steps=[inventory.step()]))
    yield from run.results
    yield from _linux.compare(guest, run, _tests(guest), clean=True)
