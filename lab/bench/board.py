# SPDX-License-Identifier: GPL-2.0
"""The shapes of device that are measured, and the machines that have them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lab.harness.firmware import describe
from lab.harness.spec import Guest

# Each has its counters as the real device has them.
SHAPES = ("tad", "pem", "cs-64", "cs-split", "cs-32", "ampere", "smmuv3", "dmc620", "hisi")
TAD, PEM, CORESIGHT, SPLIT, NARROW, AMPERE, SMMU, DMC620, HISI = SHAPES
# These serve single cells and the guest tests.
POLLED, EXT64 = "cs-32-polled", "cs-ext64"

_PAGE = 0x1000
_SLICE_STRIDE = 0x1000000
_CORESIGHT_BASE = 0x100000000000
_FIRST_SPI = 176
_TWIN_DISTANCE = 1 << 40
# An instruction takes a nanosecond and idle time is skipped, so the host's load does not matter.
ICOUNT = ("-icount", "shift=0,sleep=off")


@dataclass(frozen=True)
class Machine:
    firmware: str = "dt"
    slices: int = 48
    pmus: int = 0  # that are there only for their number
    counters: int = 8  # of the 64-bit CoreSight PMU


PLAIN = Machine()
USUAL = Machine(pmus=20)
LARGE = Machine(slices=480, pmus=200, counters=128)
ACPI = Machine("acpi")  # for the devices that have no compatible


@dataclass(frozen=True)
class Device:
    pmu: str  # its name in sysfs, if the devices are probed in order
    model: str
    described: describe.Device

    @property
    def base(self) -> int:
        return self.described.ranges[0][0]

    @property
    def platform_name(self) -> str:
        if self.described.hid:
            return f"{self.described.hid}:00"
        return f"{self.base:x}.pmu"


def _node(compatible: str, base: int, size: int, more: str = "") -> describe.Device:
    return describe.Device(f"pmu@{base:x}", compatible, "", [(base, size)], more_dts=more)


def _coresight(pmu: str, page: int, model: str, spi: int | None = None) -> Device:
    width = "" if "atomic64=off" in model else "reg-io-width = <8>;"
    node = _node("arm,coresight-pmu", _CORESIGHT_BASE + page * _PAGE, _PAGE, width)
    if spi is None:
        return Device(pmu, model, node)
    return Device(pmu, f"{model},irq={_FIRST_SPI + spi}", replace(node, spi=_FIRST_SPI + spi))


def _tad(slices: int) -> Device:
    node = _node("marvell,cn10k-tad-pmu", 0x87e280000000, slices * _SLICE_STRIDE)
    return Device("tad", f"lab-tad,slices={slices}", replace(node, properties={
        "marvell,tad-cnt": slices, "marvell,tad-page-size": _SLICE_STRIDE,
        "marvell,tad-pmu-page-size": _PAGE}))


def _mmu600() -> Device:
    base, page1, spi = 0x140016002000, 0x140016022000, _FIRST_SPI + 8
    node = _node("arm,smmu-v3-pmcg", base, _PAGE, f"interrupts = <0 {spi} 1>;")
    return Device(f"smmuv3_pmcg_{base >> 12:x}",
                  f"lab-smmuv3-pmcg,page1={page1:#x},irq={spi},edge=on,shared_filter=on",
                  replace(node, ranges=[(base, _PAGE), (page1, _PAGE)]))


def _by_acpi() -> dict[str, Device]:
    """Linux's drivers for these need a clean device."""
    dmc = describe.Device("MC00", "", "ARMHD620", [(0x10008c000a00, 0x200)], spi=_FIRST_SPI)
    l3c = describe.Device("HL30", "", "HISI0213", [(0x400098180000, 0x10000)],
                          {"hisilicon,scl-id": 0, "hisilicon,ccl-id": 0}, spi=_FIRST_SPI + 1)
    return {DMC620: Device("arm_dmc620_10008c000", f"lab-dmc620,dirty=off,irq={dmc.spi}", dmc),
            HISI: Device("hisi_sccl0_l3c0", f"lab-hisi-l3c,variant=v1,dirty=off,irq={l3c.spi}",
                         l3c)}


def many_pmus(machine: Machine) -> list[Device]:
    """Return the PMUs that are there only for their number. They are probed first."""
    return [_coresight(f"arm_cspmu_{n}", n, "lab-coresight") for n in range(machine.pmus)]


def measured(machine: Machine) -> dict[str, Device]:
    """Return the devices by shape, in the order in which they are probed."""
    def generic(n: int, shape: str, spi: int | None) -> Device:
        return _coresight(f"arm_cspmu_{machine.pmus + n}", machine.pmus + n,
                          f"lab-coresight,iidr=0x1230043b,cycles=off,{shape}", spi)

    if machine.firmware == "acpi":
        return _by_acpi()
    return {
        TAD: _tad(machine.slices),
        PEM: Device("mrvl_pcie_rc_pmu_8e0000005000", "lab-pem",
                    _node("marvell,odyssey-pem-pmu", 0x8e0000005000, 3 * _PAGE)),
        CORESIGHT: generic(0, f"counters={machine.counters}", 0),
        NARROW: generic(1, "width=32", 1),
        POLLED: generic(2, "width=32", None),
        SPLIT: generic(3, "atomic64=off", 3),
        EXT64: generic(4, "ext64=on", None),
        SMMU: _mmu600(),
        AMPERE: _coresight("ampere_mcu_pmu_0", machine.pmus + 5, "lab-ampere-mcu,atomic64=off", 2),
    }


def twins(machine: Machine) -> dict[str, Device]:
    """Return a second device of some shapes. Linux's drivers have no use for one: they
    share nothing between devices, and the TAD's cannot name two."""
    def twin(device: Device, pmu: str) -> Device:
        base = device.base + _TWIN_DISTANCE
        return replace(device, pmu=pmu, described=replace(
            device.described, name=f"pmu@{base:x}", ranges=[(base, device.described.ranges[0][1])]))

    first = measured(machine)
    names = {TAD: "tad_1", PEM: f"mrvl_pcie_rc_pmu_{first[PEM].base + _TWIN_DISTANCE:x}",
             CORESIGHT: f"arm_cspmu_{machine.pmus + 5}", AMPERE: "ampere_mcu_pmu_1"}
    return {shape: twin(first[shape], name) for shape, name in names.items()}


def guest(machine: Machine, devices: Sequence[Device]) -> Guest:
    described = [each.described for each in devices]
    bare = Guest(firmware=machine.firmware, board=None, cpus=2, nodes=1, autoload=False,
                 tests=False, qemu_args=ICOUNT, timeout=1800,
                 devices=[f"{each.model},base={each.base:#x},pmu={each.pmu}" for each in devices])
    if machine.firmware == "acpi":
        return replace(bare, tables=[describe.ssdt(described)])
    return replace(bare, dts=describe.dts(described))
