# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu top` without a terminal."""

from lab.harness.install.fake_sysfs import FakeSysfs


def printed_screen(at: FakeSysfs, arguments: str = "", intervals: int = 1, columns: int = 80,
                   lines: int = 24) -> str:
    """Return the screen after so many intervals, of one second each."""
    return at.run(f"LC_ALL=C.UTF-8 COLUMNS={columns} LINES={lines} FAKE_PERF_STEP=1 "
                  f"mmio-pmu top -I 50 -n {intervals} {arguments}").stdout
