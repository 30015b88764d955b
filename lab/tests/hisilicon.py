# SPDX-License-Identifier: GPL-2.0-only
"""A whole Kunpeng 920 whose firmware lists an offline DRAM controller; CPUs with threads; and
perf's own files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lab.harness import boards, kernels, modules
from lab.harness.firmware import describe, inventory
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Check, Job, Result, Tier

# By scl-id, in the order of their _UIDs
DIES = {3: 0x9000_0000, 1: 0x9800_0000, 7: 0x4000_9000_0000, 5: 0x4000_9800_0000}
OFFLINE = "hisi_sccl5_ddrc3"
DDRCS = 16
KUNPENG_920_MIDR = 0x480f_d010
MPIDR_MT = 1 << 24


class Block(NamedTuple):
    pmu: str
    kind: str
    hid: str
    base: int
    uid: int
    ids: dict[str, int]

    def device(self, number: int) -> describe.Device:
        return describe.Device(f"H{number:03}", "", self.hid, [(self.base, 0x10000)],
                               {f"hisilicon,{key}-id": each for key, each in self.ids.items()},
                               uid=self.uid)

    def model(self) -> str:
        return (f"lab-hisi-{self.kind},variant=v1,base={self.base:#x}," +
                ("absent=on" if self.pmu == OFFLINE else f"pmu={self.pmu}"))


def blocks() -> Iterator[Block]:
    for number, (die, base) in enumerate(DIES.items()):
        for i in range(6):
            yield Block(f"hisi_sccl{die}_l3c{i}", "l3c", "HISI0213", base + 0x18_0000 + (i << 16),
                        8 * number + i, {"scl": die, "ccl": i})
        for i in range(4):
            yield Block(f"hisi_sccl{die}_ddrc{i}", "ddrc", "HISI0233",
                        base + 0x4d2_0000 + (i << 16), 4 * number + i, {"scl": die, "ch": i})
        for i in range(2):
            yield Block(f"hisi_sccl{die}_hha{2 * number + i}", "hha", "HISI0243",
                        base + 0x12_0000 + (i << 16), 2 * number + i, {"scl": die})
    # QEMU's CPUs are all on die 0, which that machine lacks, in clusters of 16.
    yield Block("hisi_sccl0_l3c1", "l3c", "HISI0213", 0x3000_8000_0000, 99, {"scl": 0, "ccl": 1})


def _without_linux() -> str:
    return " ".join(word for word in boards.parameters(Guest(board="hisi")).split()
                    if word.startswith("initcall_blacklist="))


def kunpeng920() -> Iterator[Result]:
    every = list(blocks())
    online = ",".join(f"HISI0233:{number:02x}" for number in range(DDRCS - 1))
    run = boot(Guest(
        "6.12", "acpi", None, cpus=18, append=f"{_without_linux()} maxcpus=1",
        devices=[block.model() for block in every],
        tables=[describe.ssdt(block.device(number) for number, block in enumerate(every))],
        expect=["HISI0233:0f: left alone, as .* hangs the machine; mmio_pmu.bind=HISI0233:0f"],
        steps=[inventory.step("at boot"),
               Shell("the online controllers are asked for",
                     f"unload-drivers.sh && modprobe mmio_pmu bind={online} && coldplug"),
               inventory.step("on request"), Ktap("probed counts"), Ktap("families K15")]))
    yield from run.results
    yield same("at boot, all but the DRAM controllers have PMUs",
               sorted(Inventory(run, "at boot").pmus),
               sorted(block.pmu for block in every if block.kind != "ddrc"))
    yield same("on request, all but the offline one do", sorted(Inventory(run, "on request").pmus),
               sorted(block.pmu for block in every if block.pmu != OFFLINE))


def _table_with_made_up_cpus() -> Path:
    """QEMU's CPUs have no threads, so this copy of the table is told what its ID registers say."""
    kernel = kernels.get(Guest.kernel)
    sources = {**modules.external_sources(kernel, LAB / "tests/made-up-cpus"),
               **{path.name: path.read_bytes() for path in TOP.glob("vendors/hisilicon/*.[ch]")}}
    return modules.build_sources(kernel, "made-up-cpus", sources) / "hisi_made_up.ko"


def threads() -> Iterator[Result]:
    """The CPUs are two threads of cluster 5 of die 3, then one of cluster 2, and one of die 7."""
    places = [(3, 5, 0), (3, 5, 1), (3, 2, 0), (7, 5, 0)]
    layouts = {
        "Kunpeng 920": (0xd01, [(die << 3 | cluster) << 16 | thread
                                for die, cluster, thread in places]),
        "later cores": (0xd02, [die << 32 | cluster << 16 | thread
                                for die, cluster, thread in places]),
    }
    base = 0x3000_8000_0000
    near = [
        (Block("hisi_sccl3_l3c5", "l3c", "HISI0213", base, 0, {"scl": 3, "ccl": 5}), "0-1"),
        (Block("hisi_sccl3_l3c2", "l3c", "HISI0213", base + (1 << 16), 1, {"scl": 3, "ccl": 2}),
         "2"),
        (Block("hisi_sccl3_hha0", "hha", "HISI0243", base + (2 << 16), 0, {"scl": 3}), "0-2"),
        (Block("hisi_sccl7_hha1", "hha", "HISI0243", base + (3 << 16), 1, {"scl": 7}), "3"),
        (Block("hisi_sccl1_hha2", "hha", "HISI0243", base + (4 << 16), 2, {"scl": 1}), ""),
    ]
    every = [block for block, _ in near]
    steps = []
    for name, (part, mpidrs) in layouts.items():
        threaded = ",".join(hex(mpidr | MPIDR_MT) for mpidr in mpidrs)
        steps += [Shell(f"load: {name}", f"modprobe hisi_made_up part={part:#x} mpidr={threaded}"),
                  inventory.step(name), Shell(f"unload: {name}", "unload-drivers.sh")]
    run = boot(Guest(
        firmware="acpi", board=None, append=_without_linux(), autoload=False, steps=steps,
        modules=[_table_with_made_up_cpus()], devices=[block.model() for block in every],
        tables=[describe.ssdt(block.device(number) for number, block in enumerate(every))]))
    yield from run.results
    for name in layouts:
        yield same(f"{name}: each block's CPUs",
                   {pmu: files.get("associated_cpus")
                    for pmu, files in Inventory(run, name).pmus.items()},
                   {block.pmu: cpus for block, cpus in near})


def perfs_own_files() -> Iterator[Result]:
    """perf finds the v1 events by the CPU's MIDR, and the CPA's metric by the identifier."""
    traffic = "cpa_cycles=1000 cpa_p0_wr_dat=100 cpa_p0_rd_dat_64b=200 cpa_p0_rd_dat_32b=400"
    run = boot(Guest(firmware="acpi", board="hisi", cpus=1, nodes=1, perf=True,
                     cpu=f"{Guest.cpu},midr={KUNPENG_920_MIDR:#x}", steps=[
                         Shell("list", "perf --no-pager list"),
                         Shell("metric", "perf stat -a -M cpa_p0_avg_bw "
                                         f"traffic hisi_sicl10_cpa0 {traffic}")]))
    yield from run.results
    for block in ("ddrc", "hha", "l3c"):
        yield Result(f"perf describes the events of a v1 {block.upper()}",
                     bool(re.search(rf"Unit:\s+hisi_sccl(,|5_){block}", run.output["list"])),
                     run.output["list"])
    yield Result("perf's metric gives 32 bytes a cycle",
                 bool(re.search(r"\b32\.0+ +cpa_p0_avg_bw", run.output["metric"])),
                 run.output["metric"])


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("kunpeng920", kunpeng920)
    if tier == "full":
        yield Check("threads", threads)
        yield Check("perf", perfs_own_files)
