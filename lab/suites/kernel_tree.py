# SPDX-License-Identifier: GPL-2.0
"""The drivers placed in a kernel tree, and built there as modules and built in."""

import functools
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.host import cache, debian, kconfig, kernels
from lab.host.guest import boot
from lab.host.paths import LAB
from lab.host.process import CPUS, progress, run
from lab.host.spec import Guest, Shell
from lab.host.suite import Check, Job, Result, Tier
from lab.install import deb, manual, proof, tool

_PLACE = "drivers/perf/mmio_pmu"


@contextmanager
def _tree() -> Iterator[Path]:
    """Give a kernel tree with the drivers added, at a fixed path for incremental builds."""
    debian.install_cross_compiler()
    debian.install("flex", "bison", "bc", "libssl-dev", "libelf-dev")
    source = kernels.source("6.12")
    with cache.workdir(f"kernel-tree-{source.name}") as top:
        tree = top / "linux"
        for old in (tree, top / "checkout"):
            shutil.rmtree(old, ignore_errors=True)
        # Links, but for what gets edited.
        run(["cp", "-al", source, tree])
        shutil.rmtree(tree / "drivers/perf")
        shutil.copytree(source / "drivers/perf", tree / "drivers/perf")
        deb.copy_checkout(top / "checkout")
        run(["sh", "-c", manual.shown().add_to_kernel], top / "checkout")
        yield tree


def _make(tree: Path, setting: str, *targets: str) -> tuple[Path, str]:
    """Build with every driver set to y or m. Return the build directory and any warnings."""
    out = tree.with_name("build")
    out.mkdir(exist_ok=True)
    options = re.findall(r"^(?:menu)?config (\w+)", (tree / _PLACE / "Kconfig").read_text(), re.M)
    (out / "wanted").write_text(
        "".join((LAB / f"kernels/{name}.config").read_text() for name in ("base", "acpi"))
        + "".join(f"CONFIG_{option}={setting}\n" for option in options))
    make = ["make", "-s", f"-j{CPUS}", "-C", str(tree), f"O={out}", *kconfig.MAKE_ARM64]
    run([*make, f"KCONFIG_ALLCONFIG={out}/wanted", "allnoconfig"])
    shutil.rmtree(out / _PLACE, ignore_errors=True)
    with progress(f"building {' '.join(targets)} with CONFIG_MMIO_PMU={setting}"):
        return out, run([*make, *targets]).stdout


def _placing(tree: Path) -> Iterator[Result]:
    checkout = tree.with_name("checkout")
    hooks = [*(tree / _PLACE).rglob("*_terms.c"), *(tree / _PLACE).rglob("arch")]
    yield Result("the core-arch hooks stay behind", not hooks, str(hooks))

    before = cache.digest([tree / "drivers/perf"])
    run(["sh", "-c", manual.shown().add_to_kernel], checkout)
    yield Result("a second run changes nothing", cache.digest([tree / "drivers/perf"]) == before)
    (tree / _PLACE / "Kbuild").write_text("edited")
    run(["sh", "-c", manual.shown().add_to_kernel], checkout)
    yield Result("an edited file is kept", (tree / _PLACE / "Kbuild~").read_text() == "edited")
    wrong = run(["make", "kernel-tree", "KERNEL_TREE=."], checkout, check=False)
    yield Result("another directory is refused",
                 wrong.returncode != 0 and "not the top of a Linux" in wrong.stdout, wrong.stdout)


def _compiles() -> Iterator[Result]:
    with _tree() as tree:
        yield from _placing(tree)
        out, warnings = _make(tree, "y", "drivers/perf/")
        members = run(["ar", "t", out / "drivers/perf/built-in.a"]).stdout
        yield Result("it compiles built in", "marvell/tad.o" in members and not warnings,
                     warnings + members)
        out, warnings = _make(tree, "m", "drivers/perf/")
        order = (out / "drivers/perf/modules.order").read_text()
        yield Result("it compiles as modules", "mmio_pmu_tad" in order and not warnings,
                     warnings + order)


def _boots(setting: str) -> Iterator[Result]:
    with _tree() as tree:
        out, warnings = _make(tree, setting, "Image", "modules")
        yield Result("it links without a warning", not warnings, warnings)
        built = {f"/tmp/{path.name}": path for path in (out / _PLACE).glob("*.ko")}
        load = [Shell("they load", "insmod mmio_pmu.ko && for module in mmio_pmu_*.ko;"
                      " do insmod $module || exit; done")] if setting == "m" else []
        # QEMU takes the last kernel that it is given.
        yield from boot(Guest(qemu_args=["-kernel", str(out / "arch/arm64/boot/Image")], cpus=2,
                              firmware="acpi", drivers=False, tests=False, autoload=False,
                              files={**tool.guest_files(), **built},
                              steps=[*load, proof.COUNTS])).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("compiles", _compiles)
    if tier == "full":
        yield Check("built-in", functools.partial(_boots, "y"))
        yield Check("modules", functools.partial(_boots, "m"))
