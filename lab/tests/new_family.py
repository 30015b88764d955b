# SPDX-License-Identifier: GPL-2.0-only
"""In a scratch clone, a family is added by its own files, those of new-family/, and one command."""

import json
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lab.generate import files as generated
from lab.harness import cache, checkout, process, qemu
from lab.harness.firmware.inventory import same
from lab.harness.paths import LAB
from lab.harness.suite import Check, Job, Result, Tier

_OWN_FILES = LAB / "tests/new-family"
_NAME = "zenith_mc"
_MODULE = f"mmio_pmu_{_NAME}"
_COUNT = ("perf stat -a -e zenith_mc_0/reads/,zenith_mc_0/reads,port=3/ model inject"
          " zenith_mc_0 1 1000 port=3 zenith_mc_0 1 234 port=2 zenith_mc_0 2 77")
# What a contributor would see fail, if one of them still needed a line for each family
_JOBS = ("lint/generated", "generate/built", "size/limits", "firmware_ids/",
         "bindings/bad-nodes", "families/folders", f"families/only-{_NAME}-")


def _succeeds(clone: Path, *argv: str) -> Result:
    done = process.run(argv, clone, check=False)
    return Result(" ".join(argv[:3]), not done.returncode, process.tail(done.stdout))


def _output(clone: Path, *argv: str) -> str:
    return process.run(argv, clone).stdout


def _adding(clone: Path) -> Iterator[Result]:
    _output(clone, "git", "init", "-q")
    _output(clone, "git", "add", ".")
    own = [path.relative_to(_OWN_FILES) for path in cache.files_under(_OWN_FILES)]
    yield same("its files are all new", [name for name in own if (clone / name).exists()], [])
    shutil.copytree(_OWN_FILES, clone, dirs_exist_ok=True)
    stale = _succeeds(clone, "lab/run", "test", "lint/generated")
    yield Result("lint asks for make generate", not stale.ok and "make generate" in stale.detail,
                 stale.detail)
    yield _succeeds(clone, "make", "generate")
    changed = set(_output(clone, "git", "diff", "--name-only").split())
    yield Result("only generated files have changed", changed <= generated.wanted().keys(),
                 str(changed))


def _counting(clone: Path) -> Iterator[Result]:
    yield same("QEMU is not built again", _output(clone, "lab/run", "qemu").split()[-1],
               str(qemu.binary()))
    listed = _output(clone, "lab/run", "test", "--full", "--list", *_JOBS)
    yield same("the jobs exist", [job for job in _JOBS if job not in listed], [])
    yield _succeeds(clone, "lab/run", "test", "--full", *_JOBS)
    printed = _output(clone, "lab/run", "boot", "--board", _NAME, "--cpus=2", "--perf", _COUNT)
    counts = re.findall(r"^ *(\d+) +zenith_mc_0/", printed, re.M)
    yield same("perf counts what was injected", counts, ["1234", "1000"])


def _documents(clone: Path) -> Iterator[Result]:
    html = Path(_output(clone, "make", "-s", "htmldocs").split()[-1]).parent
    for page, text in (("devices/index.html", f'href="{_NAME}.html"'),
                       ("firmware.html", "example,zenith-mc-pmu")):
        yield Result(f"{page} has it", text in (html / page).read_text())
    yield Result("the README has it", "| Zenith |" in (clone / "README.md").read_text())
    yield Result("Kconfig has it", f"config {_MODULE.upper()}\n" in (clone / "Kconfig").read_text())


def _packages(clone: Path) -> Iterator[Result]:
    _output(clone, "make", "deb")
    root = clone / "dist/root"
    for package in (clone / "dist").glob("*.deb"):
        process.run(["dpkg-deb", "--extract", package, root])
    source, = root.glob("usr/src/mmio-pmu-*")
    yield Result("the dkms package has its table", (source / f"vendors/zenith/{_NAME}.c").exists())
    yield Result("dkms installs its module", _MODULE in (source / "dkms.conf").read_text().split())
    known = json.loads((root / "usr/share/mmio-pmu/devices.json").read_text())
    yield same("the command knows its ID", [entry["aliases"] for entry in known
                                            if entry["module"] == _MODULE],
               [["of:N*T*Cexample,zenith-mc-pmu*"]])


def add(tier: Tier) -> Iterator[Result]:
    qemu.binary()  # wait here, where another job can have the CPU meanwhile
    # At a fixed path, since each checkout has some of the cache to itself.
    with cache.workdir("new-family") as work:
        clone = work / "clone"
        shutil.rmtree(clone, ignore_errors=True)
        checkout.copy(clone)
        for part in (_adding, _counting, _documents, _packages):
            yield from part(clone)
        if tier == "full":
            yield _succeeds(clone, "lab/run", "test", "install/package", "bindings/")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("zenith", partial(add, tier))
