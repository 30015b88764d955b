# SPDX-License-Identifier: GPL-2.0
"""What to boot and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Result:
    name: str
    ok: bool
    detail: str = ""  # shown on failure
    case: str = ""  # the test of which it is one instance, if the end of its name does not say


@dataclass(frozen=True)
class Shell:
    """A guest command that passes with exit status 0."""

    name: str
    command: str


class Ktap(Shell):
    """A guest command that must also print complete KTAP, with nothing failed or skipped."""

    def __init__(self, command: str, name: str = "") -> None:
        super().__init__(name or command, command)


@dataclass(frozen=True)
class Guest:
    """One boot of the emulated machine."""

    kernel: str = "6.12"
    firmware: str = "dt"  # or "acpi"
    board: str | Path | None = "server"  # a name or a directory; see boards.py
    steps: Sequence[Shell] = ()  # run in order, whether or not one fails

    cpus: int = 4
    nodes: int = 2  # each NUMA node is a socket with an equal share of the CPUs
    cpu: str = "max,pauth=off,sve=off,sme=off"  # these three are slow to emulate
    memory: int = 1024  # MiB
    machine: str = ""  # more -M options
    devices: Sequence[str] = ()  # more -device values
    qemu_args: Sequence[str] = ()
    dts: str = ""  # more device tree source
    tables: Sequence[Path | bytes] = ()  # more ACPI tables: ASL, AML or raw bytes
    append: str = ""  # more kernel command line
    image: Path | None = None  # a build of the test's own, in place of the kernel's

    drivers: bool = True  # include the project's modules
    make_args: Sequence[str] = ()  # for their build
    autoload: bool = True  # run `coldplug` before the steps
    tests: bool = True  # include lab/guest/tests/ and lab/modules/
    modules: Sequence[Path] = ()
    stock_modules: Sequence[str] = ()  # the kernel's own, by name
    perf: bool | str = False  # True for trixie's, "old" for bookworm's, "new" for backports'
    packages: Sequence[str] = ()  # of trixie, without their dependencies
    files: Mapping[str, Path | bytes] = field(default_factory=dict)  # by path in the guest

    expect: Sequence[str] = ()  # patterns of kernel or QEMU messages that must appear
    allow: Sequence[str] = ()  # and of those that may
    leak_check: bool = True  # on the debug kernel, after the steps
    timeout: float = 600  # seconds


@dataclass
class Run:
    """What a boot produced."""

    results: list[Result]
    console: str
    output: dict[str, str]  # of each step, by name
    status: dict[str, int]
    dmesg: str
    files: dict[str, bytes]  # what the guest left in /out, by path below it
    release: str
    trace: list[str] = field(default_factory=list)  # the accesses that traced models saw

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.results)
