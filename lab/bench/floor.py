# SPDX-License-Identifier: GPL-2.0
"""The fewest register accesses that each operation can do with, as reads and writes.

Every one of them selects an event, starts or stops a counter, or reads one.
"""

from lab.bench.board import AMPERE, CORESIGHT, PEM, TAD, USUAL

# A slice's selector is also its gate, and a stopped counter's last value is the next baseline.
_SLICED = {"enable": (0, 1), "read": (1, 0), "disable": (1, 1), "run": (8, 16), "rerun": (8, 16),
           "rotation": (1, 2)}
# A free-running counter is read for a baseline, and for its count.
_FREE_RUNNING = {"enable": (1, 0), "read": (1, 0), "disable": (1, 0), "run": (16, 0),
                 "rerun": (16, 0)}
# A run finds one of its eight selectors in place, and a rerun all of them.
_GATED = {"enable": (0, 2), "read": (1, 0), "disable": (1, 1), "run": (8, 23), "rerun": (8, 16),
          "rotation": (1, 3)}

FLOOR = {
    TAD: {operation: (reads * USUAL.slices, writes * USUAL.slices)
          for operation, (reads, writes) in _SLICED.items()},
    PEM: _FREE_RUNNING,
    CORESIGHT: _GATED,
    AMPERE: _GATED,
}
