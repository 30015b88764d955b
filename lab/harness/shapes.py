# SPDX-License-Identifier: GPL-2.0
"""The reference shapes: few devices that between them use every mechanism of the core."""

from pathlib import Path

from lab.harness import boards, modules
from lab.harness.kernels import Kernel
from lab.harness.paths import TOP
from lab.harness.spec import Guest

_PREFIX = "mmio_pmu_shape_"
# A new mechanism adds a folder to lab/shapes/, and a new family adds nothing here.
_REAL_DEVICES = (
    "coresight",  # interrupts, polling, split reads, two pages, many counters, CPU affinity
    "tad",  # slices, and counters that stop when nothing is selected
    "pem",  # only fixed counters
    "cspmu-mcu",  # shared filters
    "ddr",  # counters that saturate, and an encode hook
)
_ONLY_BY_ACPI = (
    "dmc620",  # two banks, an enable bit beside the selector, flags that zero clears
    "qcom_l3",  # an init sequence, and an interrupt that is left alone
    "cspmu-tegra410",  # a shared filter that a group's members inherit
)


def examples() -> list[str]:
    """Return the boards whose tables are built outside the tree. They boot by device tree."""
    return boards.names(boards.SHAPES)


def guest(kernel: str, firmware: str) -> Guest:
    names = [*_REAL_DEVICES, *(_ONLY_BY_ACPI if firmware == "acpi" else examples())]
    return Guest(kernel, firmware, "+".join(names), timeout=2400)


def _modules(shape: str) -> dict[str, Path]:
    """Return the source of each module: the table, and any driver of the clocks that it needs."""
    folder = boards.SHAPES / shape
    sources = {f"{_PREFIX}{shape}": folder / "table.c",
               f"{_PREFIX}{shape}_provider": folder / "provider.c"}
    return {name: path for name, path in sources.items() if path.exists()}


def modules_for(guest: Guest, kernel: Kernel) -> list[Path]:
    """Build the board's table.c files, with the public header as all there is of the driver."""
    wanted = [folder.name for folder in boards.folders(guest) if folder.parent == boards.SHAPES]
    if not wanted:
        return []
    sources = {f"{name}.c": path.read_bytes()
               for shape in examples() for name, path in _modules(shape).items()}
    kbuild = "".join(f"obj-m += {name.removesuffix('.c')}.o\n" for name in sources)
    kbuild += "ccflags-y += -Werror -I$(M)/framework\nKBUILD_EXTRA_SYMBOLS += $(M)/symbols\n"
    built = modules.build_sources(kernel, "shapes", {
        **sources, "Kbuild": kbuild.encode(),
        **{name: (TOP / name).read_bytes() for name in modules.PUBLIC_HEADERS},
        "symbols": (modules.build(kernel) / "Module.symvers").read_bytes()})
    return [built / f"{name}.ko" for shape in wanted for name in _modules(shape)]
