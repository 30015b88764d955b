# SPDX-License-Identifier: GPL-2.0
"""The device models themselves, with no driver."""

from collections.abc import Iterator
from pathlib import Path

from lab.bench.board import ICOUNT
from lab.harness import boards, cache, maps, qemu
from lab.harness.paths import LAB
from lab.harness.process import LabError, run
from lab.harness.spec import Guest, Ktap, Run
from lab.harness.suite import Boot, Check, Job, Result, Tier

_MAPS = LAB / "tests/maps"
_DEVICES = (
    f"{_MAPS}/acme-mc.map,base=0x160000000000,irq=204,version=0x40,pmu=acme",
    f"{_MAPS}/acme-mc.map,base=0x160000100000,absent=on",
    f"{_MAPS}/acme-mc.map,pci=1234:abcd,dirty=off",
    f"{_MAPS}/oddities.map,base=0x160000200000,second=0x160000210000,irq=205,edge=on",
    f"{_MAPS}/oddities.map,base=0x160000300000,second=0x160000310000,sticks=on",
    "lab-pem,base=0x160000400000,flows=0:1000000+7:500000000",
    "lab-coresight,base=0x160000500000,na=on",
    "lab-nvidia,base=0x160000600000,variant=t410-pcie",
    "lab-marvell-ddr,base=0x160000700000,variant=cn10k",
    "lab-marvell-ddr,base=0x160000800000,variant=odyssey",
    "lab-nvidia,base=0x160000900000,variant=t410-pcie-tgt,slots=0x160000910000",
    "lab-alibaba-drw,base=0x160000a00000,sticks=on",
    "lab-smmuv3-pmcg,base=0x160000b00000,page1=0x160000b20000,shared_filter=on,irq=206,edge=on",
    "lab-smmuv3-pmcg,base=0x160000c00000,width=64,msi=on,runs_on=on",
    "lab-hisi-l3c,base=0x160000d00000,variant=v3,ext1=0x160000d10000",
    *(f"lab-hisi-{block},base={0x1700_0000_0000 + 0x10_0000 * number:#x}"
      for number, block in enumerate((
          "ddrc,variant=v1", "ddrc,variant=v2", "ddrc,variant=v3", "hha,variant=v1",
          "hha,variant=v2", "l3c,variant=v1", "l3c,variant=v2", "uc", "sllc,variant=v2",
          "sllc,variant=v3", "pa,variant=v2", "pa,variant=h60", "cpa", "mn", "noc"))),
)
# A mistake in acme-mc.map: the right text, the wrong one, and what QEMU must say of that line.
_MISTAKES = (
    ("window 0,", "widow 0,", "no statement starts with 'widow'"),
    ("size 0x1000", "size 0x10g0", "'0x10g0' is not a decimal or 0x number"),
    ("size 0x1000", "size 0x1000 4", "expected a comma or the end of the line, not '4'"),
    ("width 48", "width 65", "the width is 65, but must be 1 to 64"),
    ("width 48", "width 4 / 0", "division by zero"),
    ("counters 8, width 48", "counters 8", "expected ', width BITS' at the end of the line"),
    ("access 64", "access 16", "expected 32, 64, halves, either or torn, not '16'"),
    ("access 64", "slices 2", "'slices' must come before registers"),
    ("at 0x028", "at 0x024", "Port at 0x24 overlaps Status at 0x24"),
    ("at 0x028", "at 0x02a", "Port at 0x2a is not aligned"),
    ("at 0x028", "at 0x1000", "Port at 0x1000 is in no window"),
    ("at 0x028", "at enable", "cannot depend on a field or count"),
    ("port 3:0", "port 0:3", "bits are written HIGH:LOW"),
    ("port 3:0", "port 32:0", "Port has no bit 32"),
    ("port 3:0", "port 3\N{EN DASH}0", "stray '\N{EN DASH}' (U+2013)"),
    ("code 7:0", "code 8:0", "bits 16:8 of Select at 0x10 are already taken"),
    ("filter port", "filter enable", "'enable' was a gate above"),
    ("filter port", "filter version", "'version' is already defined"),
    ("n, clear", "n, claer", "expected set, clear,"),
    ("code == event", "cod == event", "'cod' is not defined above this line"),
    ("traffic.port", "traffic.prot", "traffic has no 'prot'"),
    ("running run", "running event", "cannot depend on the traffic"),
    ("running run", "running run[1]", "'run' is not an array"),
    ("running run", "if n < 4", "'if' without 'end'"),
    ("running run", "else", "'else' without 'if'"),
    ("running run", 'if version == "v2"', 'no parameter can be "v2"'),
    ("running run", 'include "gone.inc"', "gone.inc"),
    ("running run", 'include "wrong.map"', "the includes go round in a circle"),
    ("running run", 'hooks "acme"', 'no model.c has hooks called "acme"'),
    ("param version", "param irq", "every model has a property 'irq' already"),
)
_BAD_BOARDS = (
    ("lab-tad,variant=cn20k", "variant=cn20k: it must be one of cn10k, odyssey"),
    ("lab-marvell-ddr", "it must be one of cn10k, odyssey, cn20k"),
    ("lab-tad,slices=many", "slices=many: it must be a number"),
    ("lab-tad,stride=8", "stride= leaves no room"),
    ("lab-tad,slics=4", "'lab-tad.slics' not found"),
    ("lab-pem,flows=7", "flows= takes up to 32 CODE:PER_SECOND"),
    ("lab-pem,pci=7", "pci= takes VENDOR:DEVICE"),
    ("gone.map", "there is no register map"),
)


def _complaint(device: str) -> str:
    """Return why QEMU does not start with this device; nothing if it does."""
    try:
        devices = maps.add_to(["-device", f"{device},base=0x100000000"])
    except LabError as error:
        return str(error)
    done = run([qemu.binary(), "-M", "virt", "-nodefaults", "-display", "none", "-S",
                "-monitor", "stdio", *devices], input="quit\n", check=False)
    return (done.stdout or "it failed in silence") if done.returncode else ""


def _mistakes(scratch: Path) -> Iterator[Result]:
    sound = (_MAPS / "acme-mc.map").read_text()
    for right, wrong, message in _MISTAKES:
        (scratch / "wrong.map").write_text(sound.replace(right, wrong, 1))
        line = sound[:sound.index(right)].count("\n") + 1
        said = _complaint(f"{scratch}/wrong.map")
        yield Result(f"a map with '{wrong}'",
                     f"/wrong.map:{line}: error: " in said and message in said, said)
    (scratch / "wrong.map").write_text(sound.replace("selects", "passes"))
    said = _complaint(f"{scratch}/wrong.map")
    yield Result("a map without 'selects'", "no 'selects' applies to counter 0" in said, said)
    (scratch / "windows.map").write_text(sound, encoding="utf-8-sig", newline="\r\n")
    said = _complaint(f"{scratch}/windows.map")
    yield Result("a map saved on Windows loads", not said, said)


def _board_with_a_map(folder: Path) -> Result:
    (folder / "mine.map").write_text((_MAPS / "acme-mc.map").read_text())
    (folder / "devices").write_text("mine.map,version=2\n")
    said = _complaint(boards.device_lines(Guest(board=folder))[0])
    return Result("a board finds a map beside its devices file", not said, said)


def errors() -> Iterator[Result]:
    with cache.scratch() as scratch:
        yield from _mistakes(scratch)
        yield _board_with_a_map(scratch)
    for device, message in _BAD_BOARDS:
        said = _complaint(device)
        yield Result(f"a board with {device}", message in said, said)


def traced(result: Run) -> Iterator[Result]:
    wanted = "acme at 0x160000000000: 32-bit read at +0xf0 (0x40) by CPU 0: Version"
    yield Result("the trace has the access", result.trace == [wanted], "\n".join(result.trace))


def jobs(_: Tier) -> Iterator[Job]:
    yield Check("errors", errors)
    yield Boot("registers", Guest(cpus=1, nodes=1, drivers=False, autoload=False, qemu_args=ICOUNT,
                                  devices=_DEVICES, steps=[Ktap("models")]), traced)
