# SPDX-License-Identifier: GPL-2.0
"""The mmio-pmu command, installed by its own Makefile."""

import functools
import re
from pathlib import Path

from lab.harness import cache, debian
from lab.harness.paths import CACHE, TOP
from lab.harness.process import CPUS, run

METRIC_FILES = sorted((TOP / "vendors").glob("*/*.json"))
_TOOLS = TOP / "tools"
HEADERS = ("libcsv-dev", "libjansson-dev", "libkmod-dev", "libmicrohttpd-dev", "libncurses-dev",
           "libpcre2-dev", "libsmartcols-dev", "zlib1g-dev")
RUNTIME = ("libcsv3", "libjansson4", "libkmod2", "libmicrohttpd12", "libncursesw6", "libpcre2-8-0",
           "libsmartcols1", "zlib1g")
_LINKED = ("libcsv.so.3", "libjansson.so.4", "libkmod.so.2", "libmicrohttpd.so.12",
           "libncursesw.so.6", "libtinfo.so.6", "libpcre2-8.so.0", "libsmartcols.so.1", "libz.so.1")
# The sources are compiled by relative names, so all checkouts share the objects.
_CCACHE = {"CCACHE_DIR": str(CACHE / "ccache"), "CCACHE_NOHASHDIR": "1"}


def _install(compiler: str, *variables: str) -> Path:
    """Return a tree with the command under usr/."""
    def build(out: Path) -> None:
        debian.install("ccache")
        with cache.scratch() as objects:
            run(["make", f"-j{CPUS}", "-C", _TOOLS, "install-tool", "prefix=/usr",
                 f"DESTDIR={out}", f"BUILD={objects}", f"CC=ccache {compiler}", *variables],
                env=_CCACHE)

    inputs: list[cache.Input] = [compiler, *variables, _TOOLS / "src", _TOOLS / "monitoring",
                                 TOP / "dkms.conf", *METRIC_FILES,
                                 *sorted(path for path in _TOOLS.iterdir() if path.is_file())]
    return cache.step("tool", inputs, build)


@functools.cache
def _guest_libraries() -> dict[str, Path]:
    """Return the libraries that the command loads, by name, less those of the C library."""
    tree = debian.unpack("bookworm", "arm64", RUNTIME, depends=True)
    found: dict[str, Path] = {}
    names = list(_LINKED)
    for name in names:
        if name not in found and not name.startswith(("libc.", "libm.", "ld-")):
            found[name] = next(tree.glob(f"**/aarch64-linux-gnu/{name}"))
            names += re.findall(r"\(NEEDED\).*\[(.+)\]", run(["readelf", "-d", found[name]]).stdout)
    return found


def _for_guest() -> Path:
    debian.install_cross_compiler()
    headers = debian.unpack("bookworm", "arm64", HEADERS) / "usr/include"
    linked = " ".join(str(_guest_libraries()[name]) for name in _LINKED)
    return _install(f"{debian.CROSS_COMPILE}gcc", "CFLAGS=-O2 -Werror",
                    f"CPPFLAGS=-isystem {headers}",
                    f"LDLIBS={linked} -lm -Wl,--unresolved-symbols=ignore-in-shared-libs")


def for_host() -> Path:
    """Return a tree with the command for this machine, built with sanitizers."""
    debian.install("make", "gcc", "libc6-dev", *HEADERS)
    return _install("gcc",
                    "CFLAGS=-g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all")


def optimised_for_host() -> Path:
    """Return a tree with the command as it is shipped, to measure its time and memory."""
    debian.install("make", "gcc", "libc6-dev", *HEADERS)
    return _install("gcc", "CFLAGS=-O2 -Werror")


def guest_files(tree: Path | None = None) -> dict[str, Path]:
    """Return Guest.files for the command: a fresh build, or the one installed under `tree`."""
    tree = tree or _for_guest() / "usr"
    # The loader looks in /usr/lib last, so these do not displace perf's newer ones.
    return {"/usr/bin/mmio-pmu": tree / "bin/mmio-pmu",
            "/usr/libexec/mmio-pmu-serve": tree / "libexec/mmio-pmu-serve",
            "/usr/share/mmio-pmu": tree / "share/mmio-pmu",
            "/usr/share/terminfo": debian.unpack("bookworm", "arm64", ["ncurses-base"]) /
            "lib/terminfo",
            **{f"/usr/lib/{name}": path for name, path in _guest_libraries().items()}}
