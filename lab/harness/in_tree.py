# SPDX-License-Identifier: GPL-2.0
"""Linux's own drivers for the modelled devices, unmodified, as modules for their kernel."""

import dataclasses
import shutil
from pathlib import Path

from lab.harness import cache, kernels, tables
from lab.harness.process import progress
from lab.harness.spec import Guest

KERNEL = "newest"
# A driver that Linux only ever builds in lacks what a module must say.
_LICENSE = '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'


def is_built_in(module: str, version: str = KERNEL) -> bool:
    """Such a driver has its devices from the boot on, and needs no building."""
    kernel = kernels.get(version)
    listed = kernel.root / "lib/modules" / kernel.release / "modules.builtin"
    return f"/{module}.ko" in listed.read_text()


def _sources(version: str) -> dict[str, list[Path]]:
    """Return the files of each module that a table names, if that Linux has them."""
    perf = kernels.source(version) / "drivers/perf"
    found: dict[str, list[Path]] = {}
    for table in tables.read_all():
        for driver in table.linux:
            found |= {Path(name).stem: [perf / name] for name in driver.libraries}
            if not is_built_in(driver.module, version):
                found[driver.module] = [perf / name for name in driver.sources]
    return {module: files for module, files in found.items() if all(map(Path.exists, files))}


def _rules(module: str, sources: list[Path]) -> str:
    objects = [f"{source.stem}.o" for source in sources]
    rules = f"obj-m += {module}.o\n"
    if objects != [f"{module}.o"]:
        rules += f"{module}-y := {' '.join(objects)}\n"
    if not any("MODULE_LICENSE" in source.read_text() for source in sources):
        rules += f"CFLAGS_{objects[0]} := -include $(src)/license.h\n"
    return rules


def modules(version: str = KERNEL) -> list[Path]:
    """Return the modules, which have the names that they have in the kernel."""
    kernel = kernels.get(version)
    sources = _sources(version)
    kbuild = "".join(_rules(*each) for each in sources.items())
    files = sorted({file for each in sources.values() for source in each
                    for file in (source, *source.parent.glob("*.h"))})

    def build(out: Path) -> None:
        for file in files:
            shutil.copy(file, out)
        (out / "Kbuild").write_text(kbuild)
        (out / "license.h").write_text(_LICENSE)
        with progress(f"building the in-tree drivers of Linux {kernel.release}"):
            kernel.make([f"M={out}", "modules"])

    inputs: list[cache.Input] = [str(kernel.build), kbuild, _LICENSE, *files]
    return sorted(cache.step("in-tree", inputs, build).glob("*.ko"))


def instead(guest: Guest, version: str = KERNEL) -> Guest:
    """Return the same guest with the in-tree drivers in place of the project's."""
    return dataclasses.replace(
        guest, kernel=version, drivers=False, modules=[*guest.modules, *modules(version)],
        append=f"{guest.append} LAB_IN_TREE=1",
        # They clear and preload counters, which the models would otherwise report.
        qemu_args=[*guest.qemu_args, "-global", "lab-pmu.counter-writes=on"])
