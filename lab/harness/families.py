# SPDX-License-Identifier: GPL-2.0
"""The folders of lab/families/, which Documentation/families.rst describes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lab.harness import boards
from lab.harness.spec import Guest

_FIRMWARE_FILES = {"dt": "board.dts", "acpi": "tables"}
# A machine has one of each of these tables, but boards.py can join APMTs.
_SIGNATURE = re.compile(r'^[^"\n]*\bSignature *: *"(?!APMT)(\w{4})"', re.M)


def files(name: str) -> list[Path]:
    """Return the file of that name from each family and each shape that has one."""
    return sorted([*boards.FAMILIES.glob(f"*/{name}"), *boards.SHAPES.glob(f"*/{name}")])


def guest_files(guest: Guest) -> dict[str, Path | bytes]:
    """Return what the guest tests know of devices. A board elsewhere may add to it."""
    placed: dict[str, Path | bytes] = {}
    for name in ("sysfs", "facts"):
        known = {f"{path.parent.parent.name}/{path.parent.name}": path for path in files(name)}
        known |= {f"board/{folder.name}": folder / name for folder in boards.folders(guest)
                  if (folder / name).exists() and folder / name not in known.values()}
        placed |= {f"/etc/lab/{folder}/{name}": path for folder, path in known.items()}
    return placed


def machines(firmware: str) -> list[str]:
    """Return the families' boards that this kind of firmware describes."""
    return [name for name in boards.names(boards.FAMILIES)
            if (boards.FAMILIES / name / _FIRMWARE_FILES[firmware]).exists()]


def _claims(guest: Guest) -> set[str]:
    """Return what no other board on the same machine may have too."""
    devices = "\n".join(boards.device_lines(guest))
    claims = {f"pmu {name}" for name in boards.pmus(guest)}
    claims |= {f"{key} {int(number, 0)}"
               for key, number in re.findall(r",(base|irq)=(0x[0-9a-fA-F]+|[1-9]\d*)", devices)}
    for source in boards.table_sources(guest) if guest.firmware == "acpi" else ():
        text = source.read_text(errors="replace")
        claims |= {f"table {name}" for name in _SIGNATURE.findall(text)}
        claims |= {f"node {name}" for name in re.findall(r"Unique Node Identifier : (\w+)", text)}
        claims |= {f"device {name}" for name in re.findall(r"\bDevice *\((.+?)\)", text)}
    return claims


@dataclass
class _Pack:
    options: list[str]  # of QEMU, which change the machine for all its devices
    names: list[str] = field(default_factory=list)
    claims: set[str] = field(default_factory=set)


def pack(names: Iterable[str], firmware: str) -> list[str]:
    """Join boards into as few as can be, since a boot costs more than a family's tests."""
    packs: list[_Pack] = []
    for name in sorted(names, key=lambda name: "/" in name):
        guest = Guest(firmware=firmware, board=name)
        claims = _claims(guest)
        options = [line for line in boards.device_lines(guest) if line.startswith("-")]
        roomy = [each for each in packs if each.options == options and not each.claims & claims]
        if not roomy:
            packs.append(_Pack(options))
        chosen = roomy[0] if roomy else packs[-1]
        chosen.names.append(name)
        chosen.claims |= claims
    return ["+".join(each.names) for each in packs]


def _guests(names: Iterable[str], firmware: str) -> dict[str, Guest]:
    return {f"{firmware}-{number}": Guest(firmware=firmware, board=board)
            for number, board in enumerate(pack(names, firmware), 1)}


def described_by(firmware: str) -> dict[str, Guest]:
    """Return guests, by a name for a job, with every board that this firmware describes."""
    return _guests(machines(firmware), firmware)


def each_once() -> dict[str, Guest]:
    """Return guests with every board: by ACPI, which describes more, or else by device tree."""
    by_acpi = machines("acpi")
    only_dt = _guests((name for name in machines("dt") if name not in by_acpi), "dt")
    return described_by("acpi") | {name.replace("dt", "dt-only"): guest
                                   for name, guest in only_dt.items()}
