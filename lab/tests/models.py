# SPDX-License-Identifier: GPL-2.0
"""The device models themselves, with no driver."""

from collections.abc import Iterator

from lab.bench.board import ICOUNT
from lab.harness.spec import Guest, Ktap
from lab.harness.suite import Boot, Job, Tier


def jobs(_: Tier) -> Iterator[Job]:
    yield Boot("registers", Guest(cpus=1, nodes=1, drivers=False, autoload=False, qemu_args=ICOUNT,
                                  steps=[Ktap("models")]))
