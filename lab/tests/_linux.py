# SPDX-License-Identifier: GPL-2.0-only
"""The families' facts under Linux's own drivers.

Those have met real hardware. Where they fail a case and no fault of theirs explains it, the model
or the fact is in doubt.
"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lab.harness import boards, families, in_tree, known_failures
from lab.harness.firmware import inventory
from lab.harness.guest import boot
from lab.harness.spec import Guest, Ktap, Result, Run, Shell

Files = Mapping[str, str]

# Perf core and the driver core fill these in, and any CPU may be the owner.
_ANY_CONTENT = ("type", "uevent", "perf_event_mux_interval_ms", "cpumask", "power/")
# The guest checks these against the family's sysfs file.
_STATED = ("format/", "events/")


def shortfall(ours: Files, theirs: Files) -> list[str]:
    """Return how our files fall short of theirs, other than as a family's sysfs says."""
    theirs_alone = {name for path in families.files("sysfs")
                    for name in re.findall(r"^-(\S+)", path.read_text(), re.M)}
    return [f"{file} is {ours.get(file, 'missing')}, not {content}"
            for file, content in theirs.items()
            if not file.startswith(_STATED) and file not in theirs_alone
            if file not in ours or (ours[file] != content and not file.startswith(_ANY_CONTENT))]


def bound(guest: Guest) -> list[str]:
    return [pmu for pmu in boards.pmus(guest) if known_failures.binds(guest, pmu)]


def load(pmus: Sequence[str], clean: bool) -> Shell:
    drivers = [(pmu, driver) for pmu in pmus for driver in known_failures.drivers(pmu)]
    resets = ["all"] if clean else [pmu for pmu, driver in drivers if driver.needs_clean_device]
    return Shell("load", " && ".join([
        *(f"model reset {pmu}" for pmu in dict.fromkeys(resets)),
        *dict.fromkeys(driver.prepare for _, driver in drivers if driver.prepare), "coldplug"]))


def await_pmus(pmus: Sequence[str]) -> Shell:
    """Some probes are deferred."""
    return Shell("the PMUs appear", f"""timeout 60 sh -c 'for pmu in {" ".join(pmus)}; do
        until [ -e /sys/bus/event_source/devices/$pmu ]; do sleep 0.2; done; done'""")


def _left_out(guest: Guest) -> str:
    pmus = bound(guest)
    return shlex.join([*(f"!{pmu}/" for pmu in boards.pmus(guest) if pmu not in pmus),
                       *(f"!{pmu}/{case.rstrip('*')}" for pmu in pmus
                         for each in known_failures.failures(pmu) if each.fatal
                         for case in each.cases)])


def _excused(result: Result) -> Result:
    path = result.name.split(": ", 2)  # step, PMU, case
    cause = known_failures.cause(*path[1:]) if len(path) == 3 and not result.ok else None
    return Result(f"Linux: {result.name}" + (f": fails as known ({cause})" if cause else ""),
                  result.ok or bool(cause), result.detail)


def compare(guest: Guest, our_run: Run, tests: Sequence[Ktap], clean: bool) -> Iterator[Result]:
    """Run the tests, and check that `our_run` showed the files that Linux's PMUs have."""
    pmus = bound(guest)
    steps = [load(pmus, clean), await_pmus(pmus), inventory.step(),
             *(Ktap(f"{test.command} {_left_out(guest)}", test.name) for test in tests)]
    run = boot(in_tree.instead(replace(guest, autoload=False, steps=steps)))
    yield from map(_excused, run.results)

    ours, theirs = (inventory.Inventory(each).pmus for each in (our_run, run))
    yield inventory.same("Linux gives the names that the board expects", sorted(theirs),
                         sorted(pmus))
    for name, files in theirs.items():
        lacking = shortfall(ours[name], files)
        yield Result(f"{name} has all that Linux gives it", not lacking, "\n".join(lacking))
