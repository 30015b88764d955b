# SPDX-License-Identifier: GPL-2.0
"""The emulated machine and its firmware.

A board is a directory with any of these files:

devices    A -device value a line, or raw QEMU arguments if it starts with "-". "include FILE"
           reads another such file. {A|B} stands for A by device tree and for B by ACPI.
board.dts  Source that goes through cpp and is added to QEMU's own tree. It may use the labels
           gic and cpu0 to cpuN.
tables     An ASL file a line, relative to the top of the checkout.
cmdline    Kernel parameters that the project's drivers need on this board.

The folders of lab/families/ and lab/shapes/ are boards too, and "A+B" has the devices of both.
"""

import re
import shlex
from pathlib import Path

from lab.harness import cache, debian, maps, qemu, trixie
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError, run
from lab.harness.spec import Guest

BOARDS, FAMILIES, SHAPES = _ROOTS = (LAB / "boards", LAB / "families", LAB / "shapes")
_ACPI_HEADER_SIZE = 36


def names(root: Path) -> list[str]:
    """Return the boards below a directory."""
    return sorted(str(path.parent.relative_to(root)) for path in root.glob("**/devices"))


def _folder(name: str) -> Path:
    for root in _ROOTS:
        if name and (root / name).is_dir():
            return root / name
    known = ", ".join(name for root in _ROOTS for name in names(root))
    raise LabError(f"no board '{name}': choose from {known}")


def folders(guest: Guest) -> list[Path]:
    if guest.board is None:
        return []
    if (BOARDS / guest.board).is_dir():
        return [BOARDS / guest.board]
    return [_folder(name) for name in dict.fromkeys(str(guest.board).split("+"))]


def _files(guest: Guest, name: str) -> list[Path]:
    return [folder / name for folder in folders(guest) if (folder / name).exists()]


def _lines(path: Path) -> list[str]:
    lines: list[str] = []
    for line in path.read_text().splitlines():
        line = line.partition("#")[0].strip()
        if line.startswith("include "):
            lines += _lines(path.parent / line.split()[1])
        elif path and line:
            lines.append(maps.anchor(line, path.parent))
    return lines


def _board_lines(guest: Guest, name: str) -> list[str]:
    return [line for path in _files(guest, name) for line in _lines(path)]


def table_sources(guest: Guest) -> list[Path]:
    sources = [TOP / line for line in dict.fromkeys(_board_lines(guest, "tables"))]
    for source in sources:
        if not source.is_file():
            raise LabError(f"no {source}: a board's tables are paths from the top of the checkout")
    return sources


def _machine(guest: Guest) -> list[str]:
    """Return the arguments for the machine without the board's devices."""
    if guest.nodes < 1 or guest.cpus < 1 or guest.cpus % guest.nodes:
        raise LabError(f"{guest.cpus} CPUs do not divide into {guest.nodes} nodes")
    cores = guest.cpus // guest.nodes
    share = guest.memory // guest.nodes
    args = ["-nodefaults", "-display", "none", "-cpu", guest.cpu, "-m", str(share * guest.nodes),
            "-M", ",".join(filter(None, ["virt,gic-version=3", guest.machine])),
            "-smp", f"{guest.cpus},sockets={guest.nodes},cores={cores}"]
    for node in range(guest.nodes if guest.nodes > 1 else 0):
        args += ["-object", f"memory-backend-ram,id=ram{node},size={share}M", "-numa",
                 f"node,memdev=ram{node},cpus={node * cores}-{(node + 1) * cores - 1}"]
    return args


def device_lines(guest: Guest) -> list[str]:
    choice = r"\1" if guest.firmware == "dt" else r"\2"
    return [re.sub(r"\{([^|{}]*)\|([^|{}]*)\}", choice, line)
            for line in (*_board_lines(guest, "devices"), *guest.devices)]


def pmus(guest: Guest) -> list[str]:
    """Return the names that the board expects in sysfs."""
    return re.findall(r",pmu=([^,\s]+)", "\n".join(device_lines(guest)))


def _devices(guest: Guest) -> list[str]:
    args: list[str] = []
    for line in device_lines(guest):
        args += shlex.split(line) if line.startswith("-") else ["-device", line]
    return args


def dtb(guest: Guest) -> Path:
    """Return QEMU's device tree with the board's nodes added."""
    debian.install("device-tree-compiler", "cpp")
    includes = "".join(f'#include "{path}"\n' for path in _files(guest, "board.dts"))
    ours = run(["cpp", "-P", "-w", "-nostdinc", "-undef", "-x", "assembler-with-cpp", "-"],
               input=includes + guest.dts + "\n").stdout
    machine = [str(qemu.binary()), *_machine(guest)]

    def build(out: Path) -> None:
        run([*machine, "-M", "dumpdtb=qemu.dtb"], out)
        base = run(["dtc", "-q", "-O", "dts", "qemu.dtb"], out).stdout
        (out / "qemu.dtb").unlink()
        base = re.sub(r"\bintc@\w+ \{", r"gic: \g<0>", base)
        base = re.sub(r"\bcpu@(\d+) \{", r"cpu\1: \g<0>", base)
        (out / "board.dts").write_text(base + ours)
        run(["dtc", "-q", "-o", "board.dtb", "board.dts"], out)

    return cache.step("dtb", [*machine, ours], build) / "board.dtb"


def aml(asl: Path) -> Path:
    """Return the table that iasl makes of a source. A warning is an error."""
    def build(out: Path) -> None:
        trixie.run(["iasl", "-we", "-p", out / "table", asl.resolve()],
                   visible=[asl.resolve().parent])

    included = re.findall(r'^\s*(?:#include\s*|Include\s*\(\s*)"(.+?)"', asl.read_text(), re.M)
    return cache.step("aml", [asl, *(asl.parent / name for name in included)], build) / "table.aml"


def _table(table: Path | bytes) -> Path:
    if isinstance(table, Path):
        return aml(table) if table.suffix in (".asl", ".dsl") else table
    content = table
    return cache.step("aml", ["raw", content],
                      lambda out: (out / "table.aml").write_bytes(content)) / "table.aml"


def _board_tables(guest: Guest) -> list[Path]:
    """Linux reads only one APMT, so the nodes of several go under the first one's header."""
    tables = [_table(source) for source in table_sources(guest)]
    apmts = [table for table in tables if table.read_bytes().startswith(b"APMT")]
    if len(apmts) < 2:
        return tables
    joined = bytearray(apmts[0].read_bytes())
    for table in apmts[1:]:
        joined += table.read_bytes()[_ACPI_HEADER_SIZE:]
    joined[4:8] = len(joined).to_bytes(4, "little")  # QEMU mends the checksum
    return [*(table for table in tables if table not in apmts), _table(bytes(joined))]


def parameters(guest: Guest) -> str:
    return " ".join(_board_lines(guest, "cmdline")) if guest.drivers else ""


def arguments(guest: Guest) -> list[str]:
    """Return QEMU's arguments for the machine, its devices and its firmware."""
    args = [*_machine(guest), *_devices(guest)]
    if guest.firmware == "dt":
        return [*args, "-dtb", str(dtb(guest))]
    if guest.firmware != "acpi":
        raise LabError(f"no firmware '{guest.firmware}': choose dt or acpi")
    for table in (*_board_tables(guest), *guest.tables):
        args += ["-device", f"lab-acpi-table,file={_table(table)}"]
    return [*args, "-bios", str(qemu.uefi())]
