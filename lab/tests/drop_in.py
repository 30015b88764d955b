# SPDX-License-Identifier: GPL-2.0-only
"""Linux's own drivers beyond the families suite: from clean devices, and on every CoreSight."""

from collections.abc import Iterator
from functools import partial

from lab.harness import families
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


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("comparison", comparison)
    if tier == "full":
        guests = {**families.each_once(), "coresight": Guest(firmware="acpi", board="coresight")}
        for name, guest in guests.items():
            yield Check(f"clean-{name}", partial(_facts.check_linux_from_clean, guest))
