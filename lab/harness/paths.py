# SPDX-License-Identifier: GPL-2.0
"""Where things are."""

import os
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
LAB = TOP / "lab"
CACHE = Path(os.environ.get("MMIO_PMU_CACHE") or "~/.cache/mmio-pmu").expanduser().resolve()
