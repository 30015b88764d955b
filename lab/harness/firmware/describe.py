# SPDX-License-Identifier: GPL-2.0-only
"""Firmware descriptions made on the spot, for those that no firmware author should copy."""

import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from pathlib import Path

from lab.harness import cache

SOCKET_0 = 0x10000000
SOCKET_1 = 0x11000000
_FIRST_SPI = 32
_PROPERTIES_UUID = "daffd814-6eba-4d8c-8a91-bc9bbf4aa301"


@dataclass(frozen=True)
class Device:
    """A device that DT and ASL can both describe. Its name must suit ASL: four capitals."""

    name: str
    compatible: str  # empty if only ACPI can describe it
    hid: str  # empty if only DT can
    ranges: Sequence[tuple[int, int]]  # base and size
    properties: Mapping[str, int | str] = field(default_factory=dict)
    spi: int | None = None
    node: int | None = None  # NUMA
    uid: int | None = None
    parent_uid: int | None = None
    more_dts: str = ""

    def suits(self, firmware: str) -> bool:
        return bool(self.compatible if firmware == "dt" else self.hid)

    def path(self, firmware: str) -> str:
        """Return what the PMU's firmware_path file should say."""
        if firmware == "dt":
            return f"/{self.name}"
        return f"\\_SB_.{self.name}" + ("" if self.parent_uid is None else ".PMU0")

    def dts(self) -> str:
        lines = [f'compatible = "{self.compatible}";', self.more_dts]
        if self.ranges:
            cells = [f"/bits/ 64 <{base:#x} {size:#x}>" for base, size in self.ranges]
            lines.append(f"reg = {', '.join(cells)};")
        if self.spi is not None:
            lines.append(f"interrupts = <0 {self.spi} 4>;")
        if self.node is not None:
            lines.append(f"numa-node-id = <{self.node}>;")
        lines += [f"{key} = <{value}>;" for key, value in self.properties.items()]
        return f"/ {{ {self.name} {{ {' '.join(lines)} }}; }};\n"

    def _resources(self) -> list[str]:
        lines = [f"QWordMemory (,, MinFixed, MaxFixed,,, 0, {base:#x}, {base + size - 1:#x}, 0, "
                 f"{size:#x})" for base, size in self.ranges]
        if self.spi is not None:
            lines.append(f"Interrupt (, Level, ActiveHigh, Shared) {{ {self.spi + _FIRST_SPI} }}")
        return ["Name (_CRS, ResourceTemplate () {", *lines, "})"] if lines else []

    def _properties(self) -> list[str]:
        lines = [f'Package () {{ "{key}", {json.dumps(value)} }},'
                 for key, value in self.properties.items()]
        return [f'Name (_DSD, Package () {{ ToUUID ("{_PROPERTIES_UUID}"), Package () {{',
                *lines, "} })"] if lines else []

    def asl(self) -> str:
        numbers = {"_UID": self.uid, "_PXM": self.node}
        body = [f'Name (_HID, "{self.hid}")', *self._resources(), *self._properties(),
                *(f"Name ({key}, {value})" for key, value in numbers.items() if value is not None)]
        if self.parent_uid is not None:
            body = ['Name (_HID, "ACPI0004")', f"Name (_UID, {self.parent_uid})",
                    "Device (PMU0) {", *body, "}"]
        return "\n".join([f"Device (\\_SB.{self.name}) {{", *body, "}\n"])


def dts(devices: Iterable[Device]) -> str:
    return "".join(device.dts() for device in devices)


def ssdt(devices: Iterable[Device]) -> Path:
    """Return the ASL source of a table with these devices."""
    body = "".join(device.asl() for device in devices)
    text = f'DefinitionBlock ("", "SSDT", 2, "MMIOPM", "TEST", 1) {{\n{body}}}\n'
    return cache.step("ssdt", [text], lambda out: (out / "test.asl").write_text(text)) / "test.asl"


class NodeType(IntEnum):
    MEMORY = 0
    SMMU = 1
    PCIE = 2
    ACPI = 3
    CACHE = 4


class Flags(IntFlag):
    TWO_PAGES = 1
    CONTAINER = 2
    ATOMIC = 4


@dataclass(frozen=True)
class Node:
    """An APMT node. `length` is what it claims; beyond 56 bytes it is padded to match."""

    id: int
    base: int
    type: int = NodeType.MEMORY
    flags: int = Flags.CONTAINER
    primary: int = 0
    secondary: int = 0
    page1: int = 0
    spi: int | None = None
    affinity: int = SOCKET_0
    implementation: int = 0
    length: int = 56
    cut: int = 0  # bytes missing from its end

    def suits(self, firmware: str) -> bool:
        return firmware == "acpi"

    def path(self, firmware: str) -> str:
        return f"APMT:{self.id}"

    def pack(self) -> bytes:
        gsiv = 0 if self.spi is None else self.spi + _FIRST_SPI
        node = struct.pack("<HBBIQIQQIIIII", self.length, self.flags, self.type, self.id,
                           self.primary, self.secondary, self.base, self.page1, gsiv, 0, 0,
                           self.affinity, self.implementation).ljust(self.length, b"\xff")
        return node[:len(node) - self.cut]


Entry = Device | Node


def apmt(nodes: Iterable[Node]) -> bytes:
    body = b"".join(node.pack() for node in nodes)
    table = bytearray(struct.pack("<4sIBB6s8sI4sI", b"APMT", 36 + len(body), 0, 0, b"MMIOPM",
                                  b"TEST    ", 1, b"MMIO", 1) + body)
    table[9] = -sum(table) % 256
    return bytes(table)


def tad(name: str, base: int, size: int = 0x40000, count: int | str | None = 4,
        pitch: int | None = 0x10000, page: int | None = 0x1000, prefix: str = "marvell,") -> Device:
    """Return a CN10K TAD. A property that is None is left out."""
    values = {"tad-cnt": count, "tad-page-size": pitch, "tad-pmu-page-size": page}
    return Device(name, "marvell,cn10k-tad-pmu", "MRVL000B", [(base, size)] if size else [],
                  {prefix + key: value for key, value in values.items() if value is not None})


def tad_model(base: int) -> str:
    """Return the hardware that `tad` describes by default."""
    return f"lab-tad,base={base:#x},slices=4,stride=0x10000"


def pem(name: str, base: int, size: int = 0x3000) -> Device:
    return Device(name, "marvell,odyssey-pem-pmu", "MRVL000E", [(base, size)] if size else [])


def coresight(name: str, base: int, size: int = 0x1000) -> Device:
    """Return the DT node of a CoreSight PMU. With ACPI, that takes a `Node`."""
    return Device(name, "arm,coresight-pmu", "", [(base, size)] if size else [])
