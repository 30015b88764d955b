# SPDX-License-Identifier: GPL-2.0
"""The mmio-pmu command, installed by its own Makefile."""

import functools
import re
from pathlib import Path

from lab.harness import cache, debian
from lab.harness.paths import TOP
from lab.harness.process import CPUS, run

METRIC_FILES = sorted((TOP / "vendors").glob("*/*.json"))
_TOOLS = TOP / "tools"
_HEADERS = ("libjansson-dev", "libmicrohttpd-dev", "libncurses-dev")
_RUNTIME = ("libjansson4", "libmicrohttpd12", "libncursesw6")
_LINKED = ("libjansson.so.4", "libmicrohttpd.so.12", "libncursesw.so.6", "libtinfo.so.6")


def _install(*variables: str) -> Path:
    """Return a tree with the command under usr/."""
    def build(out: Path) -> None:
        with cache.scratch() as objects:
            run(["make", f"-j{CPUS}", "-C", _TOOLS, "install-tool", "prefix=/usr",
                 f"DESTDIR={out}", f"BUILD={objects}", *variables])

    inputs: list[cache.Input] = [*variables, _TOOLS / "src", _TOOLS / "monitoring",
                                 TOP / "dkms.conf", *METRIC_FILES,
                                 *sorted(path for path in _TOOLS.iterdir() if path.is_file())]
    return cache.step("tool", inputs, build)


@functools.cache
def _guest_libraries() -> dict[str, Path]:
    """Return the libraries that the command loads, by name, less those of the C library."""
    tree = debian.unpack("bookworm", "arm64", _RUNTIME, depends=True)
    found: dict[str, Path] = {}
    names = list(_LINKED)
    for name in names:
        if name not in found and not name.startswith(("libc.", "libm.", "ld-")):
            found[name] = next(tree.glob(f"**/aarch64-linux-gnu/{name}"))
            names += re.findall(r"\(NEEDED\).*\[(.+)\]", run(["readelf", "-d", found[name]]).stdout)
    return found


def _for_guest() -> Path:
    debian.install_cross_compiler()
    headers = debian.unpack("bookworm", "arm64", _HEADERS) / "usr/include"
    linked = " ".join(str(_guest_libraries()[name]) for name in _LINKED)
    return _install(f"CC={debian.CROSS_COMPILE}gcc", "CFLAGS=-O2 -Werror",
                    f"CPPFLAGS=-isystem {headers}",
                    f"LDLIBS={linked} -lm -Wl,--unresolved-symbols=ignore-in-shared-libs")


def for_host() -> Path:
    """Return a tree with the command for this machine, built with sanitizers."""
    debian.install("make", "gcc", "libc6-dev", *_HEADERS)
    return _install("CFLAGS=-g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all")


def optimised_for_host() -> Path:
    """Return a tree with the command as it is shipped, to measure its time and memory."""
    debian.install("make", "gcc", "libc6-dev", *_HEADERS)
    return _install("CFLAGS=-O2 -Werror")


def guest_files(tree: Path | None = None) -> dict[str, Path]:
    """Return Guest.files for the command: a fresh build, or the one installed under `tree`."""
    tree = tree or _for_guest() / "usr"
    # The loader looks in /usr/lib last, so these do not displace perf's newer ones.
    return {"/usr/bin/mmio-pmu": tree / "bin/mmio-pmu",
            "/usr/share/mmio-pmu": tree / "share/mmio-pmu",
            **{f"/usr/lib/{name}": path for name, path in _guest_libraries().items()}}
