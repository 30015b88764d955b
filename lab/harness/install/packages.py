# SPDX-License-Identifier: GPL-2.0
"""`make deb` and `make rpm` on a host that is not arm64.

Usage: python3 -m lab.harness.install.packages deb|rpm DESTINATION
"""

import re
import shutil
import sys
from pathlib import Path

from lab.harness import cache, checkout
from lab.harness.install import machine, manual
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError, progress, say

VERSION = re.findall(r'^PACKAGE_VERSION="(.*)"', (TOP / "dkms.conf").read_text(), re.M)[0]


def copy_checkout(destination: Path) -> None:
    """Copy the checkout as it is now, less the lab, which must never be needed to install."""
    checkout.copy(destination)
    shutil.rmtree(destination / "lab")


def built(kind: str) -> Path:
    """Return a directory with the deb or rpm packages of the checkout as it is now."""
    command = {"deb": manual.shown().build_debs, "rpm": manual.shown().build_rpms}[kind]

    def build(out: Path) -> None:
        with machine.fresh() as builder, progress(f"building the {kind} packages"):
            copy_checkout(builder.checkout)
            builder.run(command)
            shutil.copytree(builder.checkout / "dist", out, dirs_exist_ok=True)

    inputs: list[cache.Input] = [command]
    for path in checkout.files():
        if not path.is_relative_to(LAB):
            inputs += [str(path.relative_to(TOP)), path]
    return cache.step("packages", inputs, build)


def main(kind: str, destination: Path) -> int:
    try:
        new = built(kind)
        for old in destination.rglob(f"mmio-pmu*.{kind}"):
            old.unlink()
        shutil.copytree(new, destination, dirs_exist_ok=True)
    except (LabError, OSError) as error:
        say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
