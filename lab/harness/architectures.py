# SPDX-License-Identifier: GPL-2.0
"""Debian's kernel headers for architectures that the drivers are built for but not booted on."""

import re
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian


@dataclass(frozen=True)
class Architecture:
    suite: str
    debian: str
    headers: str  # the metapackage
    kbuild: str  # ARCH=
    triplet: str
    more: tuple[str, ...] = ()  # arguments of make


ALL = {
    "x86-64": Architecture("bookworm", "amd64", "linux-headers-amd64", "x86", "x86_64-linux-gnu"),
    # The core alone: on a 64-bit host, Debian's modpost misreads 32-bit tables of device IDs.
    "arm": Architecture("bookworm", "armhf", "linux-headers-armmp", "arm", "arm-linux-gnueabihf",
                        ("mpmu_options=",)),
    "riscv64": Architecture("trixie", "riscv64", "linux-headers-riscv64", "riscv",
                            "riscv64-linux-gnu"),
}


def _needs(arch: Architecture, package: str, prefix: str) -> str:
    return next(name for name in debian.dependencies(arch.suite, arch.debian, package)
                if name.startswith(prefix))


def _unpack(arch: Architecture, out: Path) -> None:
    headers = _needs(arch, arch.headers, "linux-headers-")
    tools = _needs(arch, headers, "linux-kbuild-")
    # Debian 13's build tools do not run on Debian 12, whose own are of the same series.
    host_tools = tools if arch.suite == "bookworm" else next(
        name for name in debian.dependencies("bookworm", "arm64", debian.dependencies(
            "bookworm", "arm64", "linux-headers-6.12-arm64")[0]) if "-kbuild-" in name)
    debian.extract([*debian.download(arch.suite, arch.debian,
                                     [headers, _needs(arch, headers, "linux-headers-")]),
                    *debian.download("bookworm", debian.HOST, [host_tools])], out)
    if host_tools != tools:
        (out / "usr/lib" / tools).symlink_to(host_tools)
    makefile = out / "usr/src" / headers / "Makefile"
    makefile.write_text(re.sub(r"(?<=[ =])/usr/src/", f"{out}/usr/src/", makefile.read_text()))
    (out / "build").symlink_to(f"usr/src/{headers}")


def headers(name: str) -> Path:
    """Return a directory that modules can be built against."""
    arch = ALL[name]
    out = cache.step("headers", [arch.suite, arch.headers], lambda out: _unpack(arch, out))
    return (out / "build").resolve()


def make_args(name: str) -> tuple[str, ...]:
    arch = ALL[name]
    if arch.debian != debian.HOST:
        debian.install(f"gcc-{arch.triplet.replace('_', '-')}")
    return (f"ARCH={arch.kbuild}", f"CROSS_COMPILE={arch.triplet}-", f"CC={arch.triplet}-gcc",
            *arch.more)
