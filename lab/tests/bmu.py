# SPDX-License-Identifier: GPL-2.0-only
"""A Bus Monitor Unit that firmware keeps to itself, and the memory that an open one claims."""

import re
from collections.abc import Iterator

from lab.harness.firmware import describe, inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Run, Shell
from lab.harness.suite import Boot, Job, Result, Tier

_OPEN, _CLOSED = 0x1500_0100_0000, 0x1500_0110_0000
_SIZE = 0x20000
_IOMEM = Shell("iomem", "cat /proc/iomem")


def open_and_closed() -> Guest:
    nodes = [describe.Device(f"pmu@{base:x}", "arm,bus-monitor-unit", "", [(base, _SIZE)],
                             more_dts=f'label = "{label}";')
             for base, label in ((_OPEN, "open"), (_CLOSED, "closed"))]
    return Guest(board=None, cpus=1, nodes=1, dts="".join(node.dts() for node in nodes),
                 devices=[f"lab-arm-bmu,base={_OPEN:#x},imus=2,first_page=4,pmu=arm_bmu_open",
                          f"lab-arm-bmu,base={_CLOSED:#x},variant=closed"],
                 expect=[f"{_CLOSED:x}.pmu: firmware allows only secure accesses"],
                 steps=[inventory.step(), _IOMEM])


def judge(run: Run) -> Iterator[Result]:
    yield same("only the open unit has a PMU", list(Inventory(run).pmus), ["arm_bmu_open"])
    ranges = [(int(first, 16) - _OPEN, int(last, 16) - _OPEN)
              for first, last in re.findall(r"(\w+)-(\w+) : ", run.output.get(_IOMEM.name, ""))]
    yield same("the rest of the range is left to the MPAM driver",
               [each for each in ranges if 0 <= each[0] < _CLOSED + _SIZE - _OPEN],
               [(0, 0xf), (0x4000, 0x4fff), (0x5000, 0x5fff)])


def jobs(tier: Tier) -> Iterator[Job]:
    yield Boot("open-and-closed", open_and_closed(), judge)
