# SPDX-License-Identifier: GPL-2.0-only
"""Check the PMU nodes of a compiled device tree against the bindings."""

import sys
from pathlib import Path

from lab.harness import cache
from lab.harness.firmware import schema
from lab.harness.process import LabError


def check(source: Path) -> bool:
    with cache.scratch() as directory:
        tree = schema.import_tree(source, directory)
        nodes = schema.described_nodes(tree)
        # A misspelt compatible must not pass for a clean tree.
        if not nodes:
            raise LabError(f"{source} has no node with a compatible from bindings/")
        findings = schema.validate_ours([tree])[tree]
    for finding in findings:
        print(f"{source}: {finding}")
    print(f"{source}: PMU nodes checked: {nodes}; problems: {len(findings)}")
    return not findings


def main(arguments: list[str]) -> int:
    try:
        if len(arguments) != 1 or not arguments[0]:
            raise LabError("usage: make dtbs_check DTB=FILE")
        return 0 if check(Path(arguments[0]).expanduser()) else 1
    except LabError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
