# SPDX-License-Identifier: GPL-2.0
"""The benchmark's machine, at its usual size and at ten times that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lab.harness.spec import Guest

TAD, PEM, CORESIGHT, AMPERE = DEVICES = ("TAD", "PEM", "CoreSight", "Ampere")
NARROW, POLLED = "CoreSight, 32 bits", "CoreSight, 32 bits, no IRQ"
SPLIT, EXT64 = "CoreSight, read in halves", "CoreSight, EXT64"

_PAGE = 0x1000
_SLICE_STRIDE = 0x1000000
_CORESIGHT_BASE = 0x100000000000
_FIRST_SPI = 176
_TWIN_DISTANCE = 1 << 40
# An instruction takes a nanosecond and idle time is skipped, so the host's load does not matter.
ICOUNT = ("-icount", "shift=0,sleep=off")


@dataclass(frozen=True)
class Size:
    slices: int
    pmus: int  # in the many_pmus scenario
    counters: int


USUAL = Size(slices=48, pmus=20, counters=8)
PLAIN = Size(slices=48, pmus=0, counters=8)
LARGE = Size(slices=480, pmus=200, counters=128)


@dataclass(frozen=True)
class Device:
    pmu: str  # its name in sysfs, if the devices are probed in order
    base: int
    size: int
    model: str
    compatible: str
    properties: str = ""

    @property
    def platform_name(self) -> str:
        return f"{self.base:x}.pmu"

    @property
    def node(self) -> str:
        return (f'pmu@{self.base:x} {{ compatible = "{self.compatible}"; {self.properties} '
                f"reg = /bits/ 64 <{self.base:#x} {self.size:#x}>; }};")


def _coresight(pmu: str, page: int, model: str, spi: int | None = None) -> Device:
    properties = "" if "atomic64=off" in model else "reg-io-width = <8>;"
    if spi is not None:
        model += f",irq={_FIRST_SPI + spi}"
        properties += f" interrupts = <0 {_FIRST_SPI + spi} 4>;"
    return Device(pmu, _CORESIGHT_BASE + page * _PAGE, _PAGE, model, "arm,coresight-pmu",
                  properties)


def many_pmus(size: Size) -> list[Device]:
    """Return the PMUs that are there only for their number. They are probed first."""
    return [_coresight(f"arm_cspmu_{n}", n, "lab-coresight") for n in range(size.pmus)]


def measured(size: Size) -> dict[str, Device]:
    def generic(n: int, shape: str, spi: int | None) -> Device:
        return _coresight(f"arm_cspmu_{size.pmus + n}", size.pmus + n,
                          f"lab-coresight,iidr=0x1230043b,cycles=off,{shape}", spi)

    return {
        TAD: Device("tad", 0x87e280000000, size.slices * _SLICE_STRIDE,
                    f"lab-tad,slices={size.slices}", "marvell,cn10k-tad-pmu",
                    f"marvell,tad-cnt = <{size.slices}>; marvell,tad-page-size = <{_SLICE_STRIDE}>;"
                    f" marvell,tad-pmu-page-size = <{_PAGE}>;"),
        PEM: Device("mrvl_pcie_rc_pmu_8e0000005000", 0x8e0000005000, 3 * _PAGE, "lab-pem",
                    "marvell,odyssey-pem-pmu"),
        CORESIGHT: generic(0, f"counters={size.counters}", 0),
        NARROW: generic(1, "width=32", 1),
        POLLED: generic(2, "width=32", None),
        SPLIT: generic(3, "atomic64=off", None),
        EXT64: generic(4, "ext64=on", None),
        AMPERE: _coresight("ampere_mcu_pmu_0", size.pmus + 5,
                           "lab-ampere-mcu,counters=8,atomic64=on", 2),
    }


def twins(size: Size) -> dict[str, Device]:
    """Return a second device of each kind. Linux's drivers have no use for one: they
    share nothing between devices, and the TAD's cannot name two."""
    first = measured(size)
    names = {TAD: "tad_1", PEM: f"mrvl_pcie_rc_pmu_{first[PEM].base + _TWIN_DISTANCE:x}",
             CORESIGHT: f"arm_cspmu_{size.pmus + 5}", AMPERE: "ampere_mcu_pmu_1"}
    return {kind: replace(first[kind], pmu=name, base=first[kind].base + _TWIN_DISTANCE)
            for kind, name in names.items()}


def guest(devices: Sequence[Device]) -> Guest:
    return Guest(board=None, cpus=2, nodes=1, autoload=False, tests=False, qemu_args=ICOUNT,
                 devices=[f"{each.model},base={each.base:#x},pmu={each.pmu}" for each in devices],
                 dts="/ {\n" + "\n".join(each.node for each in devices) + "\n};")
