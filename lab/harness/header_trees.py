# SPDX-License-Identifier: GPL-2.0
"""Kernel headers that are only built against: editable copies, and series that are not booted."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.harness import cache, debian, kernels
from lab.harness.kernels import Kernel
from lab.harness.process import LabError, run

# Each release of Debian that is supported, with a lab kernel that its compiler built.
_SUITES = {"bookworm": "6.12", "bookworm-backports": "6.12",
           "trixie": "newest", "trixie-backports": "newest"}
_HEADERS = r"^linux-headers-([0-9]+\.[0-9]+)\.[0-9]+[-+][a-z0-9]+-arm64$"


def _moved(kernel: Kernel, release: str, root: Path) -> Kernel:
    """Return the kernel with the headers under `root`. Their Makefile has absolute paths."""
    build = root / f"usr/src/linux-headers-{release}"
    makefile = re.sub(r"(?<=[ =])/(\S*/)?usr/src/", f"{root}/usr/src/",
                      (build / "Makefile").read_text())
    cache.update(build / "Makefile", makefile.encode())
    return dataclasses.replace(kernel, release=release, build=build, root=root)


@contextmanager
def editable(name: str) -> Iterator[Kernel]:
    """Give a stock kernel with a copy of its headers."""
    kernel = kernels.get(name)
    with cache.scratch() as root:
        (root / "usr/lib").mkdir(parents=True)
        run(["cp", "-al", kernel.root / "usr/src", root / "usr"])
        run(["cp", "-al", *kernel.root.glob("usr/lib/linux-kbuild-*"), root / "usr/lib"])
        yield _moved(kernel, kernel.release, root)


def edit(kernel: Kernel, header: str, pattern: str, replacement: str) -> None:
    path, = kernel.root.glob(f"usr/src/*-common/include/{header}")
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    if not count:
        raise LabError(f"{header} of Linux {kernel.release} has nothing like {pattern}")
    cache.update(path, text.encode())


def offered() -> dict[str, tuple[str, str]]:
    """Return the suite and the newest package of headers for each series that Debian has."""
    found: dict[str, tuple[str, str]] = {}
    for suite in _SUITES:
        for package in sorted(debian.search(suite, "arm64", _HEADERS),
                              key=lambda name: [*map(int, re.findall(r"\d+", name))]):
            found[re.findall(_HEADERS, package)[0]] = suite, package
    return found


def download(suite: str, package: str) -> Kernel:
    needs = debian.dependencies(suite, "arm64", package)
    common = [name for name in needs if name.startswith("linux-headers-")]
    tools = [name for name in needs if name.startswith("linux-kbuild-")]
    root = cache.step("headers", [suite, package], lambda out: debian.extract(
        [*debian.download(suite, "arm64", [package, *common]),
         *debian.download(suite, debian.HOST, tools)], out))
    return _moved(kernels.get(_SUITES[suite]), package.removeprefix("linux-headers-"), root)
