# SPDX-License-Identifier: GPL-2.0
"""The core's mechanisms on the reference shapes: by system call, by perf, and at random."""

from collections.abc import Iterator
from dataclasses import replace

from lab.harness import kernels, shapes
from lab.harness.console import DEVICE_DOWN
from lab.harness.spec import Guest, Ktap, Shell
from lab.harness.suite import Boot, Job, Tier, matrix
from lab.tests import _clock

_COUNTING = Ktap("counting --distinct", "counting")
_RANDOM = "SEED=1 OPERATIONS=600 random --distinct"
_PERF_SMOKE = Ktap("perf-tool count.tad_by group.fits")
_EXAMPLES_CASES = Ktap(f"families {' '.join(shapes.examples())}", "own cases")
# K14: what the CPU's own events must do beside the drivers is what they do without them.
_DRIVERLESS = [Shell("unload", "unload-drivers.sh"), Ktap("perf-tool others.", "no drivers")]
# Each kernel meets the perf of its own time.
_PERF: dict[str, bool | str] = {"6.1": "old", "debug-6.1": "old", "newest": "new"}


def _server(kernel: str = Guest.kernel, firmware: str = "dt") -> Guest:
    """Two CPUs are enough for the server board, and much cheaper to emulate than four."""
    return Guest(kernel, firmware, "server", cpus=2, nodes=1, timeout=1800, allow=[DEVICE_DOWN])


def _with_narrow_counters(guest: Guest) -> Guest:
    """Add one that interrupts and one that is polled."""
    devices, nodes = [], []
    for number, (base, irq) in enumerate(((0x110000000000, 184), (0x110000020000, -1)), 1):
        devices.append(f"lab-coresight,base={base:#x},counters=4,width=32,irq={irq},"
                       f"iidr=0x1000043b,pmu=arm_cspmu_{number}")
        interrupts = f"interrupts = <0 {irq} 4>;" if irq >= 0 else ""
        nodes.append(f'pmu@{base:x} {{ compatible = "arm,coresight-pmu"; {interrupts}'
                     f" reg = <{base >> 32} {base & 0xffffffff} 0 0x1000>; }};")
    return replace(guest, devices=devices, dts=f"/ {{ {' '.join(nodes)} }};")


def _steady(name: str, guest: Guest) -> Job:
    return Boot(name, _clock.steady(replace(guest, allow=[DEVICE_DOWN])))


def _shapes(kernel: str, firmware: str) -> Job:
    steps = [_COUNTING, Ktap(_RANDOM, "random"), _PERF_SMOKE,
             *([_EXAMPLES_CASES] if firmware == "dt" else [])]
    return _steady(f"shapes-{kernel}-{firmware}", replace(
        shapes.guest(kernel, firmware), steps=steps, perf=_PERF.get(kernel, True)))


def _perf_and_races(kernel: str, firmware: str) -> Job:
    """The CPUs run at once here, which races need."""
    guest = _server(kernel, firmware)
    return Boot(f"server-{kernel}-{firmware}", replace(
        _with_narrow_counters(guest) if firmware == "dt" else guest, perf=_PERF.get(kernel, True),
        steps=[Ktap("perf-tool"), Ktap("counting while_rescheduled"),
               Ktap(f"{_RANDOM} /threads /storm", "random"), *_DRIVERLESS]))


def _debug() -> Job:
    """One boot with a little of everything, as this kernel is slow."""
    return Boot("debug", replace(_with_narrow_counters(_server("debug")), perf=True,
                                 memory=kernels.SMALL_MEMORY,
                                 steps=[_COUNTING, Ktap(_RANDOM, "random"), _PERF_SMOKE]))


def _examples(kernel: str) -> Job:
    """The tables that are built outside the tree, also through suspend, reloads and removal."""
    steps = [_COUNTING, Ktap(_RANDOM, "random"), _EXAMPLES_CASES] if kernel == "debug" else []
    return _steady(f"examples-{kernel}", Guest(
        kernel, "dt", "+".join(shapes.examples()), [*steps, Ktap("lifetime 'every device'")],
        cpus=2, nodes=1, timeout=2400))


def _full_jobs() -> Iterator[Job]:
    yield _examples("debug")
    for kernel in ("6.1", "6.12", "6.12-rt", "newest"):
        yield Boot(f"races-{kernel}", replace(shapes.guest(kernel, "acpi"),
                                              steps=[Ktap(_RANDOM, "random")], allow=[DEVICE_DOWN]))


def check_jobs() -> Iterator[Job]:
    yield _shapes("6.12", "dt")


def jobs(tier: Tier) -> Iterator[Job]:
    yield _debug()
    yield _examples("6.12")
    for kernel, firmware in matrix(tier):
        if (kernel, firmware) != ("debug", "dt"):
            yield _shapes(kernel, firmware)
            yield _perf_and_races(kernel, firmware)
    yield Boot("new-perf", replace(_server(), perf="new",
                                   steps=[Ktap("perf-tool others. refused."), *_DRIVERLESS]))
    if tier == "full":
        yield from _full_jobs()
