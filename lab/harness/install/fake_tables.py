# SPDX-License-Identifier: GPL-2.0
"""SMBIOS and IORT tables for a made-up sysfs."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

DMI = "sys/firmware/dmi/tables/DMI"
UDEV = "run/udev/data/+dmi:id"
IORT = "sys/firmware/acpi/tables/IORT"
SERIAL = "SN4C0FFEE1"
_FLASH_ARRAY = 0x30


class Dimm(NamedTuple):
    bank: str
    locator: str = "DIMM"
    speed: int = 3200  # as configured, in MT/s
    rated: int = 4800
    width: int = 64
    size: int = 16384  # MiB; 0 for an empty slot
    array: int = 0x10


def channels(sockets: int, each: int) -> list[Dimm]:
    """Return one module of 25.6 GB/s in each channel."""
    return [Dimm(f"SOCKET {socket} CHANNEL {channel} DIMM 0")
            for socket in range(sockets) for channel in range(each)]


def flash() -> Dimm:
    return Dimm("ROM", array=_FLASH_ARRAY)


def _structure(kind: int, handle: int, body: bytes, *strings: str) -> bytes:
    texts = b"\0".join(text.encode() for text in strings)
    return struct.pack("<BBH", kind, 4 + len(body), handle) + body + texts + b"\0\0"


def _device(handle: int, dimm: Dimm) -> bytes:
    body = struct.pack("<H2xHHH2xBBB2xHxB7xH", dimm.array, dimm.width + 8, dimm.width, dimm.size,
                       1, 2, 0x1a, dimm.rated, 3, dimm.speed)
    return _structure(17, handle, body, dimm.locator, dimm.bank, SERIAL)


def smbios(dimms: Sequence[Dimm]) -> bytes:
    arrays = (_structure(16, handle, struct.pack("<BB9x", 3, 5 if handle == _FLASH_ARRAY else 3))
              for handle in sorted({dimm.array for dimm in dimms}))
    devices = (_device(0x100 + number, dimm) for number, dimm in enumerate(dimms))
    return b"".join([_structure(1, 1, b"\0\0\0\1", SERIAL), *arrays, *devices,
                     _structure(127, 0xfeff, b"")])


def udev(dimms: Sequence[Dimm]) -> str:
    lines = [f"E:MEMORY_ARRAY_NUM_DEVICES={len(dimms)}"]
    for number, dimm in enumerate(dimms):
        values = {"DATA_WIDTH": dimm.width, "SIZE": dimm.size << 20, "LOCATOR": dimm.locator,
                  "BANK_LOCATOR": dimm.bank, "SPEED_MTS": dimm.rated, "SERIAL_NUMBER": SERIAL,
                  "CONFIGURED_SPEED_MTS": dimm.speed, "PRESENT": "" if dimm.size else "0"}
        lines += [f"E:MEMORY_DEVICE_{number}_{key}={value}"
                  for key, value in values.items() if value]
    return "".join(f"{line}\n" for line in lines)


class Iort:
    """Each method adds a node, and returns its offset."""

    def __init__(self) -> None:
        self._nodes: list[bytes] = []

    def _add(self, kind: int, body: bytes, mappings: Sequence[bytes] = ()) -> int:
        offset, start = 48 + sum(map(len, self._nodes)), 16 + len(body)
        self._nodes.append(struct.pack("<BHBIII", kind, start + 20 * len(mappings), 4,
                                       len(self._nodes), len(mappings), start)
                           + body + b"".join(mappings))
        return offset

    def smmu(self) -> int:
        return self._add(4, bytes(52))

    def root_complex(self, segment: int, *ranges: tuple[int, int, int, int]) -> int:
        """A range is its first requester, their number, its first stream ID and its SMMU."""
        return self._add(2, struct.pack("<12xI4x", segment),
                         [struct.pack("<5I", first, count - 1, stream, smmu, 0)
                          for first, count, stream, smmu in ranges])

    def group(self, address: int, watched: int) -> int:
        return self._add(5, struct.pack("<Q4xI8x", address, watched))

    def table(self) -> bytes:
        return struct.pack("<4s32xII4x", b"IORT", len(self._nodes), 48) + b"".join(self._nodes)
