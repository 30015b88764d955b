# SPDX-License-Identifier: GPL-2.0
"""Usage: python3 -m lab.patches DESTINATION"""

import sys
from pathlib import Path

from lab.harness.process import LabError, say
from lab.patches import series


def main(destination: Path) -> int:
    try:
        for name, write in (("mmio-pmu", series.write), ("perf-core", series.write_fixes)):
            for old in (destination / name).glob("[0-9]*.patch"):
                old.unlink()
            write(destination / name)
    except (LabError, OSError) as error:
        say(str(error))
        return 1
    print(*sorted(destination.glob("*/*.patch")), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
