# SPDX-License-Identifier: GPL-2.0
"""Kernel modules, built outside the checkout."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from lab.harness import cache
from lab.harness.kernels import Kernel
from lab.harness.paths import CACHE, LAB, TOP
from lab.harness.process import LabError, say

TEST_MODULES = LAB / "modules"
# All of the driver's source that a table from outside can see
PUBLIC_HEADERS = ("framework/mmio_pmu.h", "vendors/arm/cspmu.h")
SPARSE = "C=2"
_WARNINGS = "W=1"
_DRIVER_DIRECTORIES = ("framework", "vendors", "acpi", "kunit")
# What modpost says where the kernel is configured but not built.
_UNLINKED = re.compile(r"^(WARNING: Module.symvers is missing.*(\n {9}.*)*"
                       r"|WARNING: modpost: (.* undefined!|suppressed \d+ unresolved.*))\n", re.M)


def _sources(base: Path, directories: Sequence[str] = (".",)) -> dict[str, bytes]:
    """Return what Kbuild reads, by path under `base`; not what a build there has left."""
    return {str(path.relative_to(base)): path.read_bytes()
            for directory in directories for path in cache.files_under(base / directory)
            if path.name in ("Kbuild", "Makefile")
            or (path.suffix in (".c", ".h", ".S", ".dtso") and not path.name.endswith(".mod.c"))}


def driver_sources() -> dict[str, bytes]:
    if not (TOP / "Kbuild").exists():
        raise LabError(f"{TOP} has no Kbuild")
    return {"Kbuild": (TOP / "Kbuild").read_bytes(), **_sources(TOP, _DRIVER_DIRECTORIES)}


def _inputs(kernel: Kernel, sources: Mapping[str, bytes], args: Sequence[str]) -> list[cache.Input]:
    return [str(kernel.build), *args, *cache.named(dict(sorted(sources.items())))]


def _mirror(sources: Mapping[str, bytes], tree: Path) -> None:
    """Bring a build tree's sources up to date, touching only what has changed."""
    tree.mkdir(parents=True, exist_ok=True)
    for gone in _sources(tree).keys() - sources.keys():
        (tree / gone).unlink()
    for name, content in sources.items():
        cache.update(tree / name, content)


def tree(kernel: Kernel, make_args: Sequence[str] = (), name: str = "driver") -> Path:
    """Return where the compiler runs: the path that gcov data and warnings name."""
    flags = [arg for arg in make_args if arg != SPARSE]  # sparse leaves the objects as they are
    return CACHE / "module-trees" / f"{name}-{cache.digest([str(kernel.build), *flags])}"


def _make(kernel: Kernel, work: Path, sources: Mapping[str, bytes], args: Sequence[str]) -> str:
    """Build incrementally, and return all that the tools have to say about any of the sources."""
    # make would not repeat a warning about a file that has not changed.
    silent = work / "silent"
    if work.exists() and not silent.exists():
        shutil.rmtree(work)
    for stale in work.rglob("*.ko"):
        stale.unlink()
    silent.unlink(missing_ok=True)
    _mirror(sources, work)
    is_linked = (kernel.build / "Module.symvers").exists()
    log = kernel.make([f"M={work}", _WARNINGS, *args,
                       *([] if is_linked else ["KBUILD_MODPOST_WARN=1"]), "modules"]).stdout
    if not any(work.rglob("*.ko")):
        raise LabError(f"no module was built for Linux {kernel.release}")
    log = log if is_linked else _UNLINKED.sub("", log)
    if not log:
        silent.touch()
    return log.replace(f"{work}/", "")


def build_sources(kernel: Kernel, name: str, sources: Mapping[str, bytes],
                  args: Sequence[str] = ()) -> Path:
    """Every build has W=1 and keeps its log, so that lint and the guests share the objects."""
    work = tree(kernel, args, name)

    def compile_into(out: Path) -> None:
        say(f"building modules ({name}) for Linux {kernel.release}")
        (out / "log").write_text(_make(kernel, work, sources, args))
        for product in (*work.rglob("*.ko"), work / "Module.symvers"):
            shutil.copy(product, out)
        for notes in work.rglob("*.gcno"):
            cache.update(out / notes.relative_to(work), notes.read_bytes())

    return cache.step("modules", [name, *_inputs(kernel, sources, [_WARNINGS, *args])],
                      compile_into, shared=work.name)


def build(kernel: Kernel, make_args: Sequence[str] = ()) -> Path:
    """Return a directory with the driver's modules and Module.symvers."""
    return build_sources(kernel, "driver", driver_sources(), make_args)


def external_sources(kernel: Kernel, directory: Path) -> dict[str, bytes]:
    """Return a directory's sources, set up to build against the driver's headers and symbols."""
    symbols = build(kernel) / "Module.symvers"
    headers = {f"driver/{name}": content for name, content in driver_sources().items()
               if name.endswith(".h")}
    sources = {**_sources(directory), **headers, "driver/symbols": symbols.read_bytes()}
    kbuild = "Kbuild" if "Kbuild" in sources else "Makefile"
    if kbuild not in sources:
        raise LabError(f"{directory} has no Kbuild")
    sources[kbuild] += (b"\nsubdir-ccflags-y += -I$(M)/driver/framework -I$(M)/driver"
                        b" -I$(M)/driver/lab\nKBUILD_EXTRA_SYMBOLS += $(M)/driver/symbols\n")
    sources["driver/lab/protocol.h"] = (LAB / "qemu/pmu/protocol.h").read_bytes()
    return sources


def build_external(kernel: Kernel, name: str, source_dir: Path,
                   make_args: Sequence[str] = ()) -> Path:
    """Return a directory with the modules of another Kbuild directory."""
    return build_sources(kernel, name, external_sources(kernel, source_dir), make_args)


def build_alone(kernel: Kernel, source_dir: Path) -> Path:
    """The same for modules that need nothing of the driver."""
    return build_sources(kernel, source_dir.name, _sources(source_dir))


def diagnostics(kernel: Kernel, name: str, sources: Mapping[str, bytes],
                make_args: Sequence[str]) -> str:
    """Build modules, and return all that the tools had to say about them."""
    args = [arg for arg in make_args if arg != _WARNINGS]
    return (build_sources(kernel, name, sources, args) / "log").read_text()
