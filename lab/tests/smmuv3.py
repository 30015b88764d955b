# SPDX-License-Identifier: GPL-2.0-only
"""SMMUv3 groups that are too odd for the family's board, on which every generic case runs."""

from collections.abc import Iterator

from lab.harness.firmware import describe, inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Run
from lab.harness.suite import Boot, Job, Result, Tier
from lab.tests import _clock

_ITS = "&{/intc@8000000/its@8080000}"
# The model's properties and the node's, by page. The family's facts suit these addresses.
_GROUPS = {
    0x140016082: ("counters=1,irq=218,edge=on", "interrupts = <0 218 1>;"),
    0x140016092: ("msi=on", f"msi-parent = <{_ITS} 0x100>;"),
    0x1400160a2: ("irq=219,edge=on", "interrupts = <0 219 1>; numa-node-id = <0>;"),
    0x1400160b2: ("irq=219,edge=on", "interrupts = <0 219 1>; numa-node-id = <1>;"),
    0x1400160c2: ("secure=on", ""),
}
_USABLE = {page: f"smmuv3_pmcg_{page:x}" for page, (model, _) in _GROUPS.items()
           if "secure" not in model}


def odd_groups() -> Guest:
    devices = [f"lab-smmuv3-pmcg,base={page << 12:#x},shared_filter=on,iidr=0x4832143b,{model}" +
               (f",pmu={_USABLE[page]}" if page in _USABLE else "")
               for page, (model, _) in _GROUPS.items()]
    nodes = [describe.Device(f"pmu@{page << 12:x}", "arm,smmu-v3-pmcg", "", [(page << 12, 0x1000)],
                             more_dts=node) for page, (_, node) in _GROUPS.items()]
    return _clock.steady(Guest(
        board=None, cpus=2, devices=devices, dts="".join(node.dts() for node in nodes),
        expect=["1400160c2000.pmu: .*CFGR is 0x?0?: absent, or kept by firmware"],
        steps=[inventory.step(), Ktap("families"),
               Ktap("counting /count.once /sysfs.capabilities /overflow.each_counter")]))


def judge(run: Run) -> Iterator[Result]:
    yield same("all but the group that firmware keeps have PMUs", sorted(Inventory(run).pmus),
               sorted(_USABLE.values()))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Boot("odd-groups", odd_groups(), judge)
