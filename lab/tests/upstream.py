# SPDX-License-Identifier: GPL-2.0
"""What `make patches` writes applies to the newest kernel, passes checkpatch, builds and counts."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.harness import cache, checkout, debian, upstream
from lab.harness.guest import boot
from lab.harness.install import manual, smoke, tool
from lab.harness.process import run
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.patches import series
from lab.tests import _fixed_kernel

ONLY_IN_FULL = ("make patches",)
# checkpatch asks of every new file whether MAINTAINERS covers it. The entry has the whole folder.
_REMINDER = "--ignore=FILE_PATH_CHANGES"
# Lines that a patch may add to the core
_ONE_SITTING = 1000


def _in_order(directory: Path) -> list[Path]:
    return sorted(path for path in directory.glob("*.patch") if path.name != series.COVER)


def _derives() -> Iterator[Result]:
    """An edit of the core that the series cannot follow fails here, without a compiler."""
    with cache.scratch() as patches:
        series.write(patches)
        for patch in _in_order(patches):
            text = patch.read_text()
            if f"+++ b/{series.PLACE}/framework" in text:
                added = len(re.findall(r"^\+(?!\+\+ )", text, re.M))
                yield Result(f"{patch.name} can be read in a sitting", added <= _ONE_SITTING,
                             f"{added} lines")


def _checkpatch() -> Iterator[Result]:
    debian.install("perl", "python3-ply", "python3-git")
    with cache.workdir("make-patches") as work:
        shutil.rmtree(work / "checkout", ignore_errors=True)
        checkout.copy(work / "checkout")
        run(["sh", "-c", manual.shown().make_patches], work / "checkout")
        written = work / "checkout/dist/patches"
        patches = [*_in_order(written / "perf-core"), *_in_order(written / "mmio-pmu")]
        with upstream.pristine(upstream.UNBUILT) as tree:
            for patch in patches:
                # It reads the bindings and MAINTAINERS of the tree, so apply first.
                tree.git("am", "-q", patch)
                done = run(["scripts/checkpatch.pl", "--no-signoff", "--show-types", "--terse",
                            _REMINDER, patch], tree.source, {"PATH": "/usr/bin"}, check=False)
                yield Result(f"{patch.name} applies and passes", not done.returncode, done.stdout)
            yield from _pages(tree.source / series.PAGES)


def _pages(directory: Path) -> Iterator[Result]:
    debian.install("python3-sphinx")
    with cache.scratch() as out:
        done = run(["/usr/bin/python3", "-B", "-m", "sphinx", "-C", "-q", "-W", directory, out],
                   check=False)
    yield Result("the pages build", not done.returncode, done.stdout)


def _unresolved(objects: Sequence[Path]) -> set[str]:
    """Return the project's symbols that the objects use and lack."""
    symbols = re.findall(r" (\w) (mpmu_\w+)$", run([f"{debian.CROSS_COMPILE}nm", *objects]).stdout,
                         re.M)
    return {name for _, name in symbols} - {name for kind, name in symbols if kind != "U"}


def _unused_exports(objects: Sequence[Path]) -> set[str]:
    symbols = run([f"{debian.CROSS_COMPILE}nm", *objects]).stdout
    exported = set(re.findall(r"__export_symbol_(\w+)", symbols))
    return exported - set(re.findall(r" U (\w+)", symbols))


def _builds() -> Iterator[Result]:
    with upstream.pristine(upstream.UNBUILT) as tree, cache.scratch() as patches:
        series.write(patches)
        tree.git("am", "-q", *series.FIXES)
        tree.configure()
        log = tree.make("kernel/events/core.o")
        yield Result("perf's core compiles with the fixes", not log, log)
        for patch in _in_order(patches):
            tree.git("am", "-q", patch)
            if f"+++ b/{series.PLACE}" not in patch.read_text():
                continue
            options = re.findall(r"^(?:menu)?config (\w+)",
                                 (tree.source / series.PLACE / "Kconfig").read_text(), re.M)
            tree.configure([f"CONFIG_{option}=m" for option in options])
            log = tree.make(f"{series.PLACE}/")
            built = [tree.build / name
                     for name in (tree.build / series.PLACE / "modules.order").read_text().split()]
            yield Result(f"{patch.name} builds its {len(options)} modules without a warning",
                         len(built) == len(options) and not log and not _unresolved(built),
                         f"{built}\n{log}\nunresolved: {_unresolved(built)}")
        drivers = [path for path in built if "kunit" not in path.name]
        unused = _unused_exports(drivers)
        yield Result("each export has a user", not unused, str(unused))
        yield from _boot(tree)


def _boot(tree: upstream.Tree) -> list[Result]:
    """Link the modules of the whole series, and load them into a kernel that was built apart."""
    kernel = _fixed_kernel.built(series.FIXES)
    tree.make("modules_prepare")
    tree.make("KBUILD_MODPOST_WARN=1", "modules")
    # By file, as this kernel's release is not that of Debian's, where modprobe would find them.
    names = ["mmio_pmu", "mmio_pmu_tad", "mmio_pmu_pem", "mmio_pmu_cspmu"]
    files = {f"/tmp/{name}.ko": tree.build / series.PLACE / f"{name}.ko" for name in names}
    steps = [Shell("the series' modules load", " && ".join(f"insmod {path}" for path in files)),
             smoke.COUNTS, Shell("and unload", f"rmmod {' '.join(reversed(names))}")]
    return boot(Guest(kernel="newest", image=kernel / "Image", cpus=2, drivers=False, tests=False,
                      autoload=False, files={**files, **tool.guest_files()}, steps=steps)).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("derives", _derives)
    if tier == "full":
        yield Check("checkpatch", _checkpatch)
        yield Check("builds", _builds)
