# SPDX-License-Identifier: GPL-2.0
"""`make deb` on a host that is not arm64: python3 -m lab.harness.install.deb DESTINATION."""

import shutil
import sys
from pathlib import Path

from lab.harness import cache, checkout
from lab.harness.install import machine, manual
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError, progress, say


def copy_checkout(destination: Path) -> None:
    """Copy the checkout as it is now, less the lab, which must never be needed to install."""
    checkout.copy(destination)
    shutil.rmtree(destination / "lab")


def packages() -> Path:
    """Return a directory with the packages of the checkout as it is now."""
    def build(out: Path) -> None:
        with machine.fresh() as builder, progress("building the Debian packages"):
            copy_checkout(builder.checkout)
            builder.run(manual.shown().build_packages)
            shutil.copytree(builder.checkout / "dist", out, dirs_exist_ok=True)

    inputs: list[cache.Input] = []
    for path in checkout.files():
        if not path.is_relative_to(LAB):
            inputs += [str(path.relative_to(TOP)), path]
    return cache.step("packages", inputs, build)


def main(destination: Path) -> int:
    try:
        built = packages()
        for old in destination.glob("mmio-pmu*.deb"):
            old.unlink()
        shutil.copytree(built, destination, dirs_exist_ok=True)
    except (LabError, OSError) as error:
        say(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
