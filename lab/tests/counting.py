# SPDX-License-Identifier: GPL-2.0
"""Counting on every device: by perf_event_open(), by the real perf, and at random."""

from collections.abc import Iterator
from dataclasses import replace

from lab.harness.spec import Guest, Ktap, Shell
from lab.harness.suite import Boot, Job, Tier, matrix

# Two CPUs are enough for the server board, and much cheaper to emulate than four.
_SERVER = Guest(board="server", cpus=2, nodes=1, timeout=1800)
_CORESIGHT = Guest(board="coresight", timeout=1800)
# The server's later PEMs and memory controllers are like the first.
_NO_TWINS = "!_8e1 !_8e2 !_8e3 !mcu_pmu_1 !mcu_pmu_2 !mcu_pmu_3"
_RANDOM = "SEED=1 OPERATIONS=600 random"
# K14: what the CPU's own events must do beside the drivers is what they do without them.
_DRIVERLESS = [Shell("unload", "unload-drivers.sh"), Ktap("perf-tool others.", "no drivers")]
# Each kernel meets the perf of its own time.
_PERF: dict[str, bool | str] = {"6.1": "old", "debug-6.1": "old", "newest": "new"}


def _server(kernel: str, firmware: str) -> Job:
    steps = [Ktap("counting"), Ktap("perf-tool"), Ktap(_RANDOM, "random"), *_DRIVERLESS]
    return Boot(f"server-{kernel}-{firmware}", replace(
        _SERVER, kernel=kernel, firmware=firmware, steps=steps, perf=_PERF.get(kernel, True)))


def _debug() -> Job:
    """One boot with a little of everything, as this kernel is slow."""
    devices, nodes = [], []
    for number, (base, irq) in enumerate(((0x110000000000, 184), (0x110000020000, -1)), 1):
        devices.append(f"lab-coresight,base={base:#x},counters=4,width=32,irq={irq},"
                       f"iidr=0x1000043b,pmu=arm_cspmu_{number}")
        interrupts = f"interrupts = <0 {irq} 4>;" if irq >= 0 else ""
        nodes.append(f'pmu@{base:x} {{ compatible = "arm,coresight-pmu"; {interrupts}'
                     f" reg = <{base >> 32} {base & 0xffffffff} 0 0x1000>; }};")
    steps = [Ktap(f"counting {_NO_TWINS}", "counting"), Ktap(f"{_RANDOM} {_NO_TWINS}", "random"),
             Ktap("perf-tool count.tad_by group.fits")]
    return Boot("debug", replace(_SERVER, kernel="debug", steps=steps, perf=True, devices=devices,
                                 dts=f"/ {{ {' '.join(nodes)} }};"))


def _coresight(kernel: str, firmware: str) -> Job:
    steps = [Ktap("counting"), Ktap(_RANDOM, "random")]
    return Boot(f"coresight-{kernel}-{firmware}",
                replace(_CORESIGHT, kernel=kernel, firmware=firmware, steps=steps))


def _cautious(name: str, guest: Guest) -> Job:
    # Caution closes the global gate for every change, which pauses bystanders.
    steps = [Ktap("assumptions"), Ktap(f"counting !bystander {_NO_TWINS}", "counting"),
             Ktap(f"{_RANDOM} /sequence {_NO_TWINS}", "random")]
    return Boot(f"cautious-{name}", replace(guest, steps=steps))


def jobs(tier: Tier) -> Iterator[Job]:
    yield _debug()
    for kernel, firmware in matrix(tier):
        if (kernel, firmware) != ("debug", "dt"):
            yield _server(kernel, firmware)
        if (kernel, firmware) == ("6.12", "dt") or (tier, firmware) == ("full", "acpi"):
            yield _coresight(kernel, firmware)
    yield _cautious("server", _SERVER)
    yield Boot("new-perf", replace(_SERVER, perf="new",
                                   steps=[Ktap("perf-tool others. refused."), *_DRIVERLESS]))
    if tier == "full":
        yield _cautious("coresight", _CORESIGHT)
