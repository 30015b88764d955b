# SPDX-License-Identifier: GPL-2.0-only
"""Each family's facts, under the project's driver and under Linux's own."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lab.harness import boards, families, tables
from lab.harness.console import DEVICE_DOWN
from lab.harness.guest import Guest, Ktap
from lab.harness.suite import Boot, Check, Job, Result, Tier
from lab.tests import _clock, _facts

ONLY_IN_FULL = (_facts.LONG,)


def folders() -> Iterator[Result]:
    booted = {name for firmware in ("dt", "acpi") for name in families.machines(firmware)}
    for table in tables.read_all():
        folder = boards.FAMILIES / table.name
        yield Result(f"{table.name} has a folder with its sysfs and a board",
                     (folder / "sysfs").exists() and table.name in booted,
                     f"{folder} needs sysfs, devices, and board.dts or tables")


def all_mechanisms(guest: Guest) -> Guest:
    return _clock.steady(replace(guest, timeout=2400, allow=[DEVICE_DOWN], steps=[
        Ktap("counting --distinct", "counting"),
        Ktap("SEED=1 OPERATIONS=200 random --distinct", "random")]))


def check_jobs() -> Iterator[Job]:
    for name, guest in families.described_by("dt").items():
        yield Check(name, partial(_facts.check, guest, linux=False, clean=False))


def _full_jobs() -> Iterator[Job]:
    for firmware in ("dt", "acpi"):
        for name in families.machines(firmware):
            yield Check(f"only-{name}-{firmware}",
                        partial(_facts.check, Guest(firmware=firmware, board=name)))
    for name, guest in families.each_once().items():
        for kernel in ("6.1", "debug", "newest"):
            yield Boot(f"mechanisms-{kernel}-{name}", all_mechanisms(replace(guest, kernel=kernel)))
        for kernel in ("6.12-rt", "6.12-16k"):
            yield Check(f"{kernel}-{name}",
                        partial(_facts.check, replace(guest, kernel=kernel), linux=False))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("folders", folders)
    yield from check_jobs()
    for name, guest in families.each_once().items():
        yield Check(name, partial(_facts.check, guest))
    if tier == "full":
        yield from _full_jobs()
