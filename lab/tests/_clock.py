# SPDX-License-Identifier: GPL-2.0-only
"""Guests whose time does not depend on the host's load."""

from collections.abc import Iterator
from dataclasses import replace

from lab.harness.spec import Guest, Result, Run

_LATE_POLL = "poll timer ran late"


def steady(guest: Guest) -> Guest:
    """Run the CPUs in turn, by a clock that counts instructions and skips idle time."""
    return replace(guest, qemu_args=[*guest.qemu_args, "-icount", "shift=0,sleep=off"],
                   append=f"{guest.append} rcupdate.rcu_expedited=1")


def polls_were_in_time(run: Run) -> Iterator[Result]:
    """On a steady clock, only the driver can be to blame for a late poll."""
    late = [line for line in run.dmesg.splitlines() if _LATE_POLL in line]
    yield Result("no poll ran late", not late, "\n".join(late))
