# SPDX-License-Identifier: GPL-2.0
"""The memory that a driver keeps for a PMU, from the kernel's allocation tracepoints."""

import re

from lab.harness.process import LabError

_TRACING = "/sys/kernel/tracing"
_EVENTS = "kmem:kmalloc kmem:kfree percpu:percpu_alloc_percpu percpu:percpu_free_percpu"


def traced(command: str, name: str) -> str:
    """Return a command that also leaves its allocations in /out/<name>."""
    return (f"cd {_TRACING} && echo > trace && echo {_EVENTS} > set_event && {command} && "
            f"echo > set_event && grep -E 'free|call_site=[^ ]+ \\[' trace > /out/{name}")


def kept(trace: str) -> int:
    """Return the bytes that modules asked for and did not free."""
    live: dict[str, int] = {}
    for line in trace.splitlines():
        fields = dict(re.findall(r"(\w+)=(\S+)", line))
        if "bytes_alloc" not in fields:
            live.pop(fields["ptr"], None)
        else:
            live[fields["ptr"]] = int(fields["bytes_alloc"])
    if not live:
        raise LabError("the trace of a probe shows no allocation")
    return sum(live.values())
