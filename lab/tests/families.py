# SPDX-License-Identifier: GPL-2.0-only
"""The Marvell DDR, Fujitsu, Qualcomm, DMC-620 and NVIDIA PMUs under the project's drivers."""

from collections.abc import Iterator

from lab.harness.firmware import describe, inventory
from lab.harness.guest import Guest, Ktap, Run
from lab.harness.suite import Boot, Job, Result, Tier

# ACPI describes every device of the board, and DT about half.
QUICK = (("6.1", "acpi"), ("6.12", "dt"))
THOROUGH = (("debug", "acpi"), ("newest", "acpi"), ("6.12-rt", "acpi"), ("6.12-16k", "dt"))
LATE_POLL = "poll timer ran late"
# The clock follows the instructions and skips idleness, so the host's load plays no part.
OWN_CLOCK = ("-icount", "shift=0,sleep=off")
SLOW = "'two days'"
# Each is just like another PMU of the board, and the debug kernel is slow.
TWINS = ("87e1c2000000/", "l3cache_1_11/", "10008c400/", "10008c800/", "c2c1_pmu_0/")


def board(kernel: str, firmware: str) -> Guest:
    # The TAD is there for its ACPI ID, and the counting suite has its own.
    others = " ".join(f"'!{pmu}'" for pmu in ("tad/", *(TWINS if kernel == "debug" else ())))
    return Guest(kernel, firmware, "families", allow=[LATE_POLL], timeout=2400,
                 steps=[Ktap(f"counting {others}", "counting"),
                        Ktap(f"families '!'{SLOW}", "families"),
                        Ktap(f"SEED=1 OPERATIONS=200 random {others}", "random")])


def dmc620_without_interrupt() -> Guest:
    base = 0x1000_8c00_0a00
    device = describe.Device("MC00", "", "ARMHD620", [(base, 0x200)])
    return Guest(firmware="acpi", board=None, tables=[describe.ssdt([device])],
                 devices=[f"lab-dmc620,base={base:#x},pmu=arm_dmc620_10008c000"],
                 cpus=2, nodes=1, qemu_args=OWN_CLOCK, steps=[Ktap("counting")], timeout=1800)


def ddr_for_days() -> Guest:
    base = 0x87e1_c000_0000
    device = describe.Device("DDR0", "marvell,cn10k-ddr-pmu", "", [(base, 0x10000)])
    return Guest(board=None, dts=device.dts(), cpus=1, nodes=1, qemu_args=OWN_CLOCK,
                 devices=[f"lab-marvell-ddr,variant=cn10k,base={base:#x},"
                          f"pmu=mrvl_ddr_pmu_{base:x}"],
                 # Every periodic wake-up has to be emulated.
                 append="nowatchdog sysctl.vm.compaction_proactiveness=0",
                 steps=[Ktap(f"families {SLOW}")])


def unsupported(firmware: str) -> Guest:
    return Guest(firmware=firmware, board="bad-nvidia",
                 expect=["PCIe-TGT", "instance_id"],
                 steps=[inventory.step(), Ktap("counting /count.once")])


def only_ucf_is_bound(run: Run) -> Iterator[Result]:
    found = inventory.Inventory(run)
    yield inventory.same("only the supported device has a PMU", list(found.pmus),
                         ["nvidia_ucf_pmu_0"])
    yield inventory.same("the others are unbound",
                         list(found.drivers.values()).count("mmio_pmu_cspmu"), 1)
    yield inventory.same("PCIe-TGT gets one message", run.dmesg.count("PCIe-TGT"), 1)


def jobs(tier: Tier) -> Iterator[Job]:
    for kernel, firmware in (*QUICK, *THOROUGH) if tier == "full" else QUICK:
        yield Boot(f"{kernel}-{firmware}", board(kernel, firmware))
    for firmware in ("dt", "acpi") if tier == "full" else ("dt",):
        yield Boot(f"unsupported-{firmware}", unsupported(firmware), only_ucf_is_bound)
    if tier == "full":
        yield Boot("dmc620-without-interrupt", dmc620_without_interrupt())
        yield Boot("ddr-for-days", ddr_for_days())
