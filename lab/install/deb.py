# SPDX-License-Identifier: GPL-2.0
"""`make deb` on a host that is not arm64: python3 -m lab.install.deb DESTINATION."""

import shutil
import sys
from pathlib import Path

from lab.host import checkout
from lab.host.process import LabError, progress, say
from lab.install import machine


def copy_checkout(destination: Path) -> None:
    """Copy the checkout as it is now, less the lab, which must never be needed to install."""
    checkout.copy(destination)
    shutil.rmtree(destination / "lab")


def build(destination: Path) -> None:
    with machine.fresh() as builder, progress("building the Debian packages"):
        copy_checkout(builder.checkout)
        builder.run("make deb")
        for old in destination.glob("mmio-pmu*.deb"):
            old.unlink()
        shutil.copytree(builder.checkout / "dist", destination, dirs_exist_ok=True)


if __name__ == "__main__":
    try:
        build(Path(sys.argv[1]))
    except (LabError, OSError) as error:
        say(str(error))
        sys.exit(1)
