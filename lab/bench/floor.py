# SPDX-License-Identifier: GPL-2.0
"""The fewest register writes that each operation can do with.

Every one of them selects an event, or starts or stops a counter.
"""

from lab.bench.board import AMPERE, CORESIGHT, PEM, TAD, USUAL

# A slice's selector is also its gate.
_SLICED = {"enable": 1, "read": 0, "disable": 1, "run": 16, "rerun": 16, "rotation": 2}
_FREE_RUNNING = {"enable": 0, "read": 0, "disable": 0, "run": 0, "rerun": 0}
# A run finds one of its eight selectors in place, and a rerun all of them.
_GATED = {"enable": 2, "read": 0, "disable": 1, "run": 23, "rerun": 16, "rotation": 3}

FLOOR = {
    TAD: {operation: writes * USUAL.slices for operation, writes in _SLICED.items()},
    PEM: _FREE_RUNNING,
    CORESIGHT: _GATED,
    AMPERE: _GATED,
}
