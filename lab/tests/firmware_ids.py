# SPDX-License-Identifier: GPL-2.0-only
"""The match tables, the bindings and the ASL agree on IDs and properties."""

import copy
from collections.abc import Callable, Iterator

from lab.harness.firmware import agreement
from lab.harness.firmware.agreement import Facts
from lab.harness.firmware.inventory import same
from lab.harness.suite import Check, Job, Result, Tier

TAD = "marvell,cn10k-tad-pmu.yaml"
TAD0 = "tad.asl: TAD0"
# Each slip, and a part of the complaint that it must draw
SLIPS: list[tuple[Callable[[Facts], object], str]] = [
    (lambda facts: facts.drivers["mmio_pmu_pem"].compatibles.add("a,b"), "a,b is not in a binding"),
    (lambda facts: facts.drivers["mmio_pmu_pem"].compatibles.clear(), "not in a match table"),
    (lambda facts: facts.drivers["mmio_pmu_pem"].hids.add("ABCD0001"), "is not in the ASL"),
    (lambda facts: facts.drivers["mmio_pmu_tad"].hids.remove("MRVL000B"), "no driver matches"),
    (lambda facts: facts.read.add("a,size"), "a,size is not in a binding"),
    (lambda facts: facts.read.remove("marvell,tad-cnt"), "marvell,tad-cnt is not in a driver"),
    (lambda facts: facts.bindings[TAD].deprecated.add("tad-count"), "old spelling tad-count"),
    (lambda facts: facts.devices[TAD0].properties.add("tad-cnt"), "do not suit"),
    (lambda facts: facts.devices[TAD0].properties.remove("marvell,tad-cnt"), "do not suit"),
]


def check() -> Iterator[Result]:
    facts = agreement.gather()
    yield same("drivers, bindings and ASL agree", list(agreement.disagreements(facts)), [])

    for number, (slip, complaint) in enumerate(SLIPS):
        changed = copy.deepcopy(facts)
        slip(changed)
        found = "\n".join(agreement.disagreements(changed))
        yield Result(f"slip {number} is noticed: {complaint}", complaint in found, found)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("agreement", check)
