# SPDX-License-Identifier: GPL-2.0
"""The register writes that each operation needs: one for each selection of an event or a filter,
and one for each start or stop of a counter.
"""

from lab.bench import board


def _gated(counters: int) -> dict[str, int]:
    """A run finds one of its selectors in place, and a rerun all of them."""
    return {"enable": 2, "read": 0, "disable": 1, "run": 3 * counters - 1, "rerun": 2 * counters,
            "rotation": 3, "users": 2, "group-read": 0}


def _paused(counters: int) -> dict[str, int]:
    """A device that must stand still also has its global gate closed and opened for each change."""
    changes = {"enable": 1, "disable": 1, "run": 2 * counters, "rerun": 2 * counters,
               "rotation": 1, "users": 2}
    return {operation: writes + 2 * changes.get(operation, 0)
            for operation, writes in _gated(counters).items()}


def _selector_is_gate(slices: int) -> dict[str, int]:
    one = {"enable": 1, "read": 0, "disable": 1, "run": 16, "rerun": 16, "rotation": 2,
           "users": 2, "group-read": 0}
    return {operation: writes * slices for operation, writes in one.items()}


# Where Linux's driver, and so ours, programs only a device that stands still
PAUSED = (board.HISI,)

FLOOR = {
    board.TAD: _selector_is_gate(board.USUAL.slices),
    board.PEM: dict.fromkeys(_gated(8), 0),
    board.CORESIGHT: _gated(8),
    board.SPLIT: _gated(8),
    board.NARROW: _gated(8),
    board.AMPERE: _gated(4),
    board.SMMU: _gated(4),
    board.DMC620: _gated(8),
    board.HISI: _paused(8),
}
