# SPDX-License-Identifier: GPL-2.0-only
"""Hardware that is absent, is reset, dies, or forgives no shortcut: lab/guest/tests/hardware/."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lab.harness import families, in_tree
from lab.harness.console import DEVICE_DOWN
from lab.harness.firmware import describe
from lab.harness.guest import boot
from lab.harness.spec import Guest, Ktap, Run, Shell
from lab.harness.suite import Boot, Check, Job, Result, Tier
from lab.tests import _clock, _linux

_END_OF_BIND = Shell("end the trace",
                     "model trace all off && model stats all reads && model stats all writes")
_ACCESS = re.compile(r"(\S+) at 0x\w+: (\d+)-bit (read|write) at \+(0x\w+)")
_TOO_FAST = "160000500000.*too fast to poll"
_CASES = Ktap("hardware --distinct", "cases")
# A board for each further kernel: slices, fixed counters, each kind of overflow, and restarts.
_FEW_SHAPES = "lifetime+cspmu-grace+sequences"


def _traced(guest: Guest) -> Guest:
    return _clock.steady(replace(guest,
                                 qemu_args=[*guest.qemu_args, "-global", "lab-pmu.trace=on"]))


def _touched(trace: list[str]) -> dict[str, dict[str, set[str]]]:
    """Return the 32-bit words that were read, and those that were written, by PMU."""
    touched: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for pmu, bits, direction, offset in _ACCESS.findall("\n".join(trace)):
        first = int(offset, 16)
        touched[pmu][direction].update(map(hex, range(first, first + int(bits) // 8, 4)))
    return touched


def _trace_is_whole(run: Run, whose: str) -> Result:
    accesses = sum(map(int, run.output[_END_OF_BIND.name].split()))
    return Result(f"the trace has all of {whose} accesses",
                  len(_ACCESS.findall("\n".join(run.trace))) == accesses)


def _binds_as_gently_as_linux(guest: Guest, our_run: Run) -> Iterator[Result]:
    pmus = _linux.bound(guest)
    ours, theirs = _touched(our_run.trace), _touched([])
    yield _trace_is_whole(our_run, "our")
    # To touch nothing needs no comparison, which saves a boot.
    if any(pmu in ours for pmu in pmus):
        run = boot(in_tree.instead(replace(guest, autoload=False, steps=[
            _linux.load(pmus, clean=False), _linux.await_pmus(pmus), _END_OF_BIND])))
        yield from (replace(result, name=f"Linux: {result.name}") for result in run.results)
        yield _trace_is_whole(run, "Linux's")
        theirs = _touched(run.trace)
    for pmu in pmus:
        written = ours[pmu]["write"] - theirs[pmu]["write"]
        read = ours[pmu]["read"] - theirs[pmu]["read"] - theirs[pmu]["write"]
        yield Result(f"{pmu}: bind touches only what Linux's probe does", not written | read,
                     f"it also writes {sorted(written)} and reads {sorted(read)}")


def _families(guest: Guest) -> Iterator[Result]:
    guest = _traced(guest)
    run = boot(replace(guest, steps=[_END_OF_BIND, _CASES], allow=[*guest.allow, DEVICE_DOWN]))
    yield from run.results
    yield from _binds_as_gently_as_linux(guest, run)


def _oddities(kernel: str) -> Iterator[Result]:
    """PMUs that no family's board has, and blocks that firmware lists in vain."""
    def at(number: int) -> int:
        return 0x1600_0000_0000 + 0x10_0000 * number

    nodes = [replace(describe.coresight("PMU0", at(0)), spi=204),
             describe.coresight("PMU1", at(1)), describe.coresight("PMU2", at(5)),
             describe.tad("TAD0", at(2)), describe.pem("PEM0", at(3)),
             describe.Device("DDR0", "marvell,cn10k-ddr-pmu", "", [(at(4), 0x10000)])]
    devices = [f"lab-coresight,base={at(0):#x},irq=204,na=on,width=32,counters=4,pmu=arm_cspmu_0",
               f"lab-nvidia,base={at(1):#x},variant=scf,width=40,pmu=nvidia_scf_pmu_0",
               f"lab-nvidia,base={at(5):#x},variant=pcie,width=32",
               f"{describe.tad_model(at(2))},absent=on", f"lab-pem,base={at(3):#x},absent=on",
               f"lab-marvell-ddr,base={at(4):#x},variant=cn10k,absent=on"]
    absent = ["tad", f"mrvl_pcie_rc_pmu_{at(3):x}", f"mrvl_ddr_pmu_{at(4):x}"]
    # Any access to an absent block is a fault, which fails the run.
    steps = [Shell("absent blocks are bound, and follow their CPU", f"""
                   cd /sys/bus/event_source/devices && for cpu in 0 1; do
                       echo 0 > /sys/devices/system/cpu/cpu$cpu/online &&
                       echo 1 > /sys/devices/system/cpu/cpu$cpu/online || exit
                   done && cat {" ".join(f"{pmu}/cpumask" for pmu in absent)}"""),
             Shell("32-bit byte counters are too fast to poll",
                   "! ls /sys/bus/event_source/devices | grep nvidia_pcie"), _CASES]
    yield from boot(_clock.steady(Guest(kernel, board=None, cpus=2, nodes=1, devices=devices,
                                        dts=describe.dts(nodes), steps=steps,
                                        expect=[_TOO_FAST], allow=[DEVICE_DOWN]))).results


def _few_shapes(kernel: str) -> Job:
    return Boot(f"shapes-{kernel}", _clock.steady(Guest(
        kernel, "dt", _FEW_SHAPES, [_CASES], allow=[DEVICE_DOWN], timeout=1800,
        qemu_args=["-global", "lab-shape-sequences.freezes=on"])))


def jobs(tier: Tier) -> Iterator[Job]:
    for name, guest in families.each_once().items():
        yield Check(name, partial(_families, guest))
    for kernel in ("6.1", "newest", *(("6.12", "debug") if tier == "full" else ())):
        yield _few_shapes(kernel)
    for kernel in ("6.12", "6.1", "debug", "newest") if tier == "full" else ("6.12",):
        yield Check(f"oddities-{kernel}", partial(_oddities, kernel))
