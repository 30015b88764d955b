# SPDX-License-Identifier: GPL-2.0-only
"""An NVIDIA PMU that firmware does not describe well enough is left unbound."""

from collections.abc import Iterator

from lab.harness.firmware import inventory
from lab.harness.guest import Guest, Ktap, Run
from lab.harness.suite import Boot, Job, Result, Tier


def unsupported(firmware: str) -> Guest:
    return Guest(firmware=firmware, board="bad-nvidia",
                 expect=["instance_id"],
                 steps=[inventory.step(), Ktap("counting /count.once")])


def only_ucf_is_bound(run: Run) -> Iterator[Result]:
    found = inventory.Inventory(run)
    yield inventory.same("only the supported device has a PMU", list(found.pmus),
                         ["nvidia_ucf_pmu_0"])
    yield inventory.same("the other is unbound",
                         list(found.drivers.values()).count("mmio_pmu_cspmu"), 1)
    yield inventory.same("it gets one message", run.dmesg.count("instance_id"), 1)


def jobs(tier: Tier) -> Iterator[Job]:
    for firmware in ("dt", "acpi") if tier == "full" else ("dt",):
        yield Boot(f"unsupported-{firmware}", unsupported(firmware), only_ucf_is_bound)
