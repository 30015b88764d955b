# SPDX-License-Identifier: GPL-2.0-only
"""tools/check-bindings, for a machine whose own dt-schema is missing or too old."""

import shutil
import sys

from lab.harness import cache, trixie
from lab.harness.paths import TOP
from lab.harness.process import LabError


def main(arguments: list[str]) -> int:
    try:
        with cache.scratch() as directory:
            # The root sees little of this machine, so the tree goes there as a copy.
            copy = str(directory / "tree")
            given = arguments[0] if arguments else ""
            if given:
                arguments = [shutil.copyfile(given, copy)]
            done = trixie.run([TOP / "tools/check-bindings", *arguments], check=False)
    except (LabError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(done.stdout.replace(copy, given), end="")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
