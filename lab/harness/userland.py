# SPDX-License-Identifier: GPL-2.0
"""The part of the initramfs that comes from Debian: busybox, kmod, perf and their libraries."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from lab.harness import cache, debian
from lab.harness.process import LabError, run

_PERF_SUITES: dict[bool | str, str] = {False: "trixie", True: "trixie", "old": "bookworm",
                                       "new": "trixie-backports"}
_LIBRARIES = "usr/lib/aarch64-linux-gnu"
# What the guest programs need, and what the C library loads to cancel a thread.
_RUNTIME = ("ld-linux-aarch64.so.1", "libc.so.6", "libm.so.6", "libgcc_s.so.1")
_KMOD_COMMANDS = ("depmod", "insmod", "lsmod", "modinfo", "modprobe", "rmmod")


def skeleton(root: Path) -> None:
    """Make the directories that each layer of the initramfs must agree on."""
    for directory in ("usr/bin", _LIBRARIES, "dev", "etc", "out", "proc", "root", "sys", "tmp"):
        (root / directory).mkdir(parents=True)
    for link, target in (("bin", "usr/bin"), ("sbin", "usr/bin"), ("usr/sbin", "bin"),
                         ("lib", "usr/lib")):
        (root / link).symlink_to(target)


def pack(root: Path, archive: Path) -> None:
    """Append a tree to an archive, uncompressed: emulation makes decompression dear."""
    debian.install("cpio")
    names = sorted(str(path.relative_to(root)) for path in root.rglob("*"))
    with cache.scratch() as scratch:
        run(["cpio", "-o", "-H", "newc", "-R", "0:0", "--quiet", "-O", scratch / "layer"], root,
            input="\n".join(names) + "\n")
        with open(archive, "ab") as file:
            file.write((scratch / "layer").read_bytes())


def _find(tree: Path, name: str, directories: Iterable[str]) -> Path:
    for directory in directories:
        for path in (tree / directory / name, tree / directory.removeprefix("usr/") / name):
            if path.is_file() and path.resolve().is_relative_to(tree):
                return path
    raise LabError(f"{name} is not among the guest's packages in {tree}")


def _needed(binary: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.+)\]", run(["readelf", "-d", binary]).stdout)


def layer(perf: bool | str) -> Path:
    """Return an archive with the programs and only those libraries that they load."""
    if perf not in _PERF_SUITES:
        raise LabError(f"no perf '{perf}': choose from True, False, 'old' and 'new'")
    commands = ["busybox", "kmod", *(["perf"] if perf else [])]

    def build(out: Path) -> None:
        debian.install("binutils")
        packages = ["busybox", "kmod", "libgcc-s1", *(["linux-perf"] if perf else [])]
        with cache.scratch() as tree, cache.scratch() as root:
            debian.extract(debian.download(_PERF_SUITES[perf], "arm64", packages, True), tree)
            skeleton(root)
            libraries = list(_RUNTIME)
            for command in commands:
                libraries += _needed(shutil.copy(_find(tree, command, ["usr/bin"]),
                                                 root / "usr/bin" / command))
            for name in libraries:
                if not (root / _LIBRARIES / name).exists():
                    libraries += _needed(shutil.copy(_find(tree, name, [_LIBRARIES]),
                                                     root / _LIBRARIES / name))
            (root / "usr/lib" / _RUNTIME[0]).symlink_to(f"/{_LIBRARIES}/{_RUNTIME[0]}")
            for command in _KMOD_COMMANDS:
                (root / "usr/bin" / command).symlink_to("kmod")
            pack(root, out / "layer.cpio")

    return cache.step("userland", [str(perf), *commands, *_RUNTIME], build) / "layer.cpio"
