# SPDX-License-Identifier: GPL-2.0
"""The figures of the last `make bench RECORD=1`, in recorded.csv.

A later run compares its instructions with them. `make test` takes the accesses and lost counts of
Linux's drivers from them, and so need not boot those.
"""

import csv
from pathlib import Path

from lab.bench.measure import OPERATIONS
from lab.bench.table import Measured

PATH = Path(__file__).with_name("recorded.csv")
_KEYS = ("drivers", "shape", "operation")
_FIGURES = ("reads", "writes", "instructions", "counting", "lost")


def read() -> Measured:
    found = Measured()
    sides = {"in-tree": found.in_tree, "ours": found.ours}
    with PATH.open(newline="") as file:
        for row in csv.DictReader(file):
            sides[row["drivers"]] |= {(row["shape"], row["operation"], name): int(row[name])
                                      for name in _FIGURES if row[name]}
    return found


def write(usual: Measured) -> None:
    with PATH.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*_KEYS, *_FIGURES])
        for drivers, figures in (("in-tree", usual.in_tree), ("ours", usual.ours)):
            kept = {key[:2] for key in figures if key[1] in OPERATIONS or key[2] == "lost"}
            for shape, operation in sorted(kept):
                writer.writerow([drivers, shape, operation,
                                 *(figures.get((shape, operation, name)) for name in _FIGURES)])
