# SPDX-License-Identifier: GPL-2.0
"""The KUnit suites of kunit/, in the one kernel that has KUnit."""

import re
from collections.abc import Iterator

from lab.harness import kernels, tables
from lab.harness.spec import Guest, Ktap, Result, Run
from lab.harness.suite import Boot, Job, Tier
from lab.tests import _clock

STEP = Ktap("modprobe mmio_pmu_kunit && cat /sys/kernel/debug/kunit/mmio_pmu_*/results", "kunit")


def every_table_ran(run: Run) -> Iterator[Result]:
    ran = set(re.findall(r"^ok \d+ mmio_pmu_table_(\w+)", run.output.get(STEP.name, ""), re.M))
    for table in tables.read_all():
        name = f"{table.path.parent.name}__{table.name}".replace("-", "_")
        yield Result(f"{table.family} has passed its suite", name in ran)


def jobs(_: Tier) -> Iterator[Job]:
    guest = Guest(kernel="debug", board=None, cpus=1, nodes=1, autoload=False, tests=False,
                  memory=kernels.SMALL_MEMORY, steps=[STEP])
    yield Boot("debug", _clock.steady(guest), every_table_ran)
