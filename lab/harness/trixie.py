# SPDX-License-Identifier: GPL-2.0
"""A Debian 13 root for the tools that are too old in Debian 12."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.paths import CACHE, TOP

_FIRMWARE_TOOLS = ("acpica-tools", "dt-schema", "device-tree-compiler", "yamllint", "make")


def root(packages: Sequence[str] = ()) -> Path:
    wanted = ",".join([*_FIRMWARE_TOOLS, *packages])

    def build(out: Path) -> None:
        with process.progress(f"making a trixie root with {wanted}"):
            debian.bootstrap("trixie-backports", out, [
                "--variant=essential", f"--include={wanted}",
                "--dpkgopt=path-exclude=/usr/share/doc/*"])

    return cache.step("trixie", [wanted], build)


def run(argv: process.Argv, cwd: Path | None = None, check: bool = True,
        packages: Sequence[str] = (), visible: Sequence[Path] = ()
        ) -> subprocess.CompletedProcess[str]:
    """Run a command there. The checkout, the cache and `visible` keep their paths."""
    debian.install("bubblewrap")
    binds = [word for path in (TOP, CACHE, *visible) for word in ("--bind", str(path), str(path))]
    return process.run(["bwrap", "--bind", root(packages), "/", "--dev", "/dev", "--proc", "/proc",
                        "--tmpfs", "/tmp", *binds, "--chdir", cwd or TOP, "--die-with-parent",
                        "--setenv", "PATH", "/usr/bin:/usr/sbin", "--unsetenv", "TMPDIR", *argv],
                       check=check)
