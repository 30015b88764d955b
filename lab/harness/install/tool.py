# SPDX-License-Identifier: GPL-2.0
"""The mmio-pmu command, installed by its own Makefile."""

from pathlib import Path

from lab.harness import cache, debian
from lab.harness.paths import TOP
from lab.harness.process import CPUS, run

METRIC_FILES = sorted((TOP / "vendors").glob("*/*.json"))
_TOOLS = TOP / "tools"
_LIBRARIES = "usr/lib/aarch64-linux-gnu"


def _install(*variables: str) -> Path:
    """Return a tree with the command under usr/."""
    def build(out: Path) -> None:
        with cache.scratch() as objects:
            run(["make", f"-j{CPUS}", "-C", _TOOLS, "install-tool", "prefix=/usr",
                 f"DESTDIR={out}", f"BUILD={objects}", *variables])

    inputs: list[cache.Input] = [*variables, _TOOLS / "src", TOP / "dkms.conf", *METRIC_FILES,
                                 *sorted(path for path in _TOOLS.iterdir() if path.is_file())]
    return cache.step("tool", inputs, build)


def _jansson() -> Path:
    return debian.unpack("bookworm", "arm64", ["libjansson4", "libjansson-dev"])


def for_host() -> Path:
    """Return a tree with the command for this machine, built with sanitizers."""
    debian.install("make", "gcc", "libc6-dev", "libjansson-dev")
    return _install("CFLAGS=-g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all")


def optimised_for_host() -> Path:
    """Return a tree with the command as it is shipped, to measure its time and memory."""
    debian.install("make", "gcc", "libc6-dev", "libjansson-dev")
    return _install("CFLAGS=-O2 -Werror")


def guest_files(tree: Path | None = None) -> dict[str, Path]:
    """Return Guest.files for the command: a fresh build, or the one installed under `tree`."""
    if not tree:
        debian.install_cross_compiler()
        tree = _install(f"CC={debian.CROSS_COMPILE}gcc", "CFLAGS=-O2 -Werror",
                        f"CPPFLAGS=-I{_jansson()}/usr/include",
                        f"LDFLAGS=-L{_jansson()}/{_LIBRARIES}") / "usr"
    return {"/usr/bin/mmio-pmu": tree / "bin/mmio-pmu",
            "/usr/share/mmio-pmu": tree / "share/mmio-pmu",
            f"/{_LIBRARIES}/libjansson.so.4": _jansson() / _LIBRARIES / "libjansson.so.4"}
