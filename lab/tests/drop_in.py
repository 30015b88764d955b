# SPDX-License-Identifier: GPL-2.0-only
"""Linux's own drivers beyond the families suite: from clean devices, and on every CoreSight."""

from collections.abc import Iterator
from functools import partial

from lab.harness import families, known_failures
from lab.harness.firmware import inventory
from lab.harness.spec import Guest
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _facts, _linux


def comparison() -> Iterator[Result]:
    theirs = {"associated_cpus": "0-1", "identifier": "43b", "cpumask": "0"}
    for what, change, accepted in [
        ("more files", {"address": "0x1000"}, True),
        ("another owner", {"cpumask": "2"}, True),
        ("other CPUs", {"associated_cpus": "0-3"}, False),
        ("another identifier", {"identifier": "0x43b"}, False),
    ]:
        yield inventory.same(what, not _linux.shortfall(theirs | change, theirs), accepted)
    yield inventory.same("no files", len(_linux.shortfall({}, theirs)), len(theirs))


def excuses() -> Iterator[Result]:
    """Linux's TAD driver is excused for count.restart, and not for count.once."""
    for what, outcomes, needless in [
        ("an excused case fails", [("count.restart", False)], 0),
        ("it passes", [("count.restart", True)], 1),
        ("it fails only once", [("count.restart", False), ("count.restart", True)], 0),
        ("it does not run", [("count.once", True)], 0),
    ]:
        found = known_failures.needless(known_failures.Outcome("tad", *each) for each in outcomes)
        yield inventory.same(what, len(found), needless)
    for cases, gone in (["count.restart"], False), (["count.once"], True):
        yield inventory.same(f"only {cases[0]} exists", gone, any(
            excuse.startswith("count.restart ") for excuse in known_failures.unmatched(cases)))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("comparison", comparison)
    yield Check("excuses", excuses)
    if tier == "full":
        guests = {**families.each_once(), "coresight": Guest(firmware="acpi", board="coresight")}
        for name, guest in guests.items():
            yield Check(f"clean-{name}", partial(_facts.check_linux_from_clean, guest))
