# SPDX-License-Identifier: GPL-2.0
"""What the in-tree drivers are known to get wrong, and the guest tests that this fails."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    text: str
    devices: Sequence[str]
    tests: Sequence[str]  # globs


FAULTS: Sequence[Fault] = (
)
