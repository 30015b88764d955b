# SPDX-License-Identifier: GPL-2.0-only
"""Guests whose time does not depend on the host's load."""

from dataclasses import replace

from lab.harness.spec import Guest


def steady(guest: Guest) -> Guest:
    """Run the CPUs in turn, by a clock that counts instructions and skips idle time."""
    return replace(guest, qemu_args=[*guest.qemu_args, "-icount", "shift=0,sleep=off"],
                   append=f"{guest.append} rcupdate.rcu_expedited=1")
