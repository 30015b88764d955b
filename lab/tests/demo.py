# SPDX-License-Identifier: GPL-2.0
"""`make demo`, by either firmware."""

import dataclasses
from collections.abc import Iterator

from lab.harness import demo, process
from lab.harness.guest import boot
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier


def make_demo() -> Iterator[Result]:
    done = process.run(["make", "demo"], TOP, check=False)
    yield Result("make demo", not done.returncode and "\nok: " in done.stdout, done.stdout)


def by_acpi() -> Iterator[Result]:
    run = boot(dataclasses.replace(demo.guest(), firmware="acpi"))
    yield from run.results
    yield from demo.judge(run)


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("dt", make_demo)
    if tier == "full":
        yield Check("acpi", by_acpi)
