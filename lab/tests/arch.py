# SPDX-License-Identifier: GPL-2.0
"""PMUv3 thresholds, edge counting and the SPE inverted filter (make test-arch).

Kernels that have a feature are tested before the module is loaded. Mainline's drivers thereby
check the emulation, on which the module must then give the same results.
"""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence

from lab.harness import kernels, manual
from lab.harness.install import tool
from lab.harness.spec import Guest, Ktap, Result, Run, Shell
from lab.harness.suite import Boot, Check, Job, Tier
from lab.tests import _arch_perf as perf

_MODULE = "mmio_pmu_arch"

_CAPABLE = Guest(board=None, cpus=2, nodes=1, cpu=perf.cpu("12", "1", "3"),
                 stock_modules=["arm_spe_pmu"])
# One instruction is one cycle, and time stands still while the host is busy, so counts are exact.
# perf would throttle the sampling cases where it finds the interrupt handler slow.
_EXACT = dataclasses.replace(_CAPABLE, qemu_args=["-icount", "shift=0,sleep=off"],
                             append="sysctl.kernel.perf_cpu_time_max_percent=0")

_FILES = "(cd /sys/bus/event_source/devices && grep -r . arm*/format arm*/caps | sort)"
_NOT_LOADED = Shell("nothing loads the module",
                    f"! grep {_MODULE} /proc/modules && {_FILES} > files")
_LOAD = Shell("load", f"modprobe {_MODULE}")
_LOAD_AGAIN = Shell("load again", _LOAD.command)
_UNLOAD = Shell("unloading leaves the kernel's files as they were",
                f"rmmod {_MODULE} && {_FILES} | diff files -")
_INDEPENDENT = Shell("no alias or other module leads to it",
                     "cd /lib/modules/* && grep -q mmio_pmu_tad modules.alias &&"
                     f" ! grep {_MODULE} modules.alias && ! grep ':.*{_MODULE}' modules.dep")


def _cases(*groups: str) -> list[Shell]:
    return [Ktap(f"arch-hooks {group}") for group in groups]


def _job(name: str, machine: Guest, kernel: str, steps: Sequence[Shell], firmware: str = "dt",
         with_perf: bool | str = False, expect: Sequence[str] = ()) -> Boot:
    guest = dataclasses.replace(machine, kernel=kernel, firmware=firmware, steps=steps,
                                perf=with_perf, expect=expect)
    return Boot(f"{kernel}-{firmware}-{name}", guest, functools.partial(perf.judge, guest))


def _features(kernel: str, firmware: str, with_perf: bool | str) -> Boot:
    """Everything that the three features promise. Without `with_perf`, perf is left out."""
    mainline = [*_cases("threshold", "threshold-scheduling", "filter"),
                *([*perf.THRESHOLD, perf.FILTER] if with_perf else [])]
    edge = [*_cases("edge", "edge-scheduling"), *([perf.EDGE] if with_perf else [])]
    if kernels.is_6_1(kernel):
        bare = [*_cases("bare"),
                *([perf.refused("threshold=2", "unknown term")] if with_perf else [])]
        steps = [*bare, _LOAD, *mainline, *_cases("spe-hook"), *edge]
        messages = ["added threshold$", "added inv_event_filter"]
    else:
        again = [Ktap(f"arch-hooks {group}", f"{group}, beside the module")
                 for group in ("threshold", "filter 0x40")]
        steps = [*mainline, _LOAD, *again, *edge]
        messages = [f"has {term}; standing aside" for term in ("threshold", "inv_event_filter")]
    return _job("features", _EXACT, kernel, [_NOT_LOADED, *steps, *_cases("unload"), _UNLOAD],
                firmware, with_perf, [*messages, "added threshold_edge"])


def _with_manual(job: Boot) -> Check:
    """Add the manual's examples, under Debian 12's own perf, to a job that has no perf steps."""
    commands = {f"{block.place}: {command.text.splitlines()[0]}": command
                for block in manual.blocks() if "suite-arch" in block.words
                for command in block.commands}

    def judge(run: Run) -> Iterator[Result]:
        yield Result("the manual has examples", bool(commands))
        for name, command in commands.items():
            output = run.output.get(name, "")
            yield Result(f"{name}: its output", manual.resembles(output, command.output)
                         and "<not " not in output, output)

    steps = [*job.guest.steps, *(Shell(name, command.text) for name, command in commands.items())]

    def results() -> Iterable[Result]:
        guest = dataclasses.replace(job.guest, steps=steps, perf="old", files=tool.guest_files())
        return Boot(job.name, guest, judge).results()

    return Check(f"{job.name}-manual", results)


def _races(kernel: str) -> Boot:
    """Under -icount the CPUs take turns; here they really run at once."""
    machine = dataclasses.replace(_CAPABLE,
                                  append="" if kernel in kernels.DEBUG else "slub_debug=FZP")
    return _job("races", machine, kernel,
                [_NOT_LOADED, _INDEPENDENT, _LOAD, *_cases("unload", "filter"), _UNLOAD])


def _narrow(kernel: str) -> Boot:
    machine = dataclasses.replace(_CAPABLE, cpu=perf.cpu("4", "0", "2"))
    return _job("narrow", machine, kernel, [
        _LOAD, *_cases("narrow"), perf.refused("threshold=16", "invalid argument|not supported")],
        with_perf=True)


def _absent(name: str, kernel: str, cpu: str) -> Boot:
    machine = dataclasses.replace(_CAPABLE, cpu=cpu, cpus=1)
    return _job(name, machine, kernel, [_LOAD, *_cases("absent")])


def _kvm_host() -> Boot:
    """perf excludes guests unless told otherwise. When refused, it tries again with them."""
    machine = dataclasses.replace(_CAPABLE, cpu=perf.cpu("12", "1", "0"), cpus=1,
                                  machine="virtualization=on")
    counts = Shell("perf counts", "perf stat -x, -o counts -e armv8_pmuv3/event=0xc0,threshold=2/"
                                  " true; cat counts; grep -q '^[1-9]' counts")
    return _job("kvm-host", machine, "6.1", [_LOAD, *_cases("kvm-host"), counts], with_perf="old",
                expect=["VHE mode initialized"])


def _mixed() -> Boot:
    machine = dataclasses.replace(_CAPABLE, cpu=perf.cpu("12:4", "1:0", "3:2"), append="maxcpus=1")
    reload = Shell("reload with both CPUs online", f"rmmod {_MODULE} && modprobe {_MODULE}")
    return _job("mixed", machine, "6.1", [_LOAD, *_cases("mixed"), reload, *_cases("narrow")])


def _two_kinds() -> Boot:
    """No overflow is tested, so the PMUs' interrupts may be lines that nothing drives."""
    pmus = "".join(f"""pmu-{name} {{ compatible = "arm,cortex-{name}-pmu";
                                    interrupts = <0 {200 + cpu} 4>;
                                    interrupt-affinity = <&cpu{cpu}>; }};"""
                   for cpu, name in enumerate(("a76", "a55")))
    machine = dataclasses.replace(_CAPABLE, cpu=perf.cpu("12:4", "1:0", "3"),
                                  dts=f"/ {{ /delete-node/ pmu; {pmus} }};")
    return _job("two-kinds", machine, "6.1", [_NOT_LOADED, _LOAD, *_cases("two-kinds"), _UNLOAD])


def _debug() -> Boot:
    """First as Linux 6.12 is, then with its own terms hidden, so that all of the module runs."""
    late = Shell("the SPE driver comes later", "modprobe -r arm_spe_pmu && modprobe arm_spe_pmu")
    hide = Shell("hide the kernel's terms", f"rmmod {_MODULE} && modprobe lab_old_pmu")
    machine = dataclasses.replace(_EXACT, memory=kernels.SMALL_MEMORY,
                                  allow=[r"cannot (add|attach to) .*-ENOMEM"])
    return _job("hooks", machine, "debug", [
        _LOAD, *_cases("edge", "edge-scheduling", "unload"), late, hide, _LOAD_AGAIN,
        *_cases("threshold", "filter 0x40 next reserved period two-page", "spe-hook pins"),
        *_cases("allocation")],
        expect=["added threshold$", "added inv_event_filter",
                "has inv_event_filter; standing aside"])


def jobs(tier: Tier) -> Iterator[Job]:
    yield _debug()
    yield from (_features(kernel, "dt", True) for kernel in ("6.1", "6.12", "newest"))
    yield _with_manual(_features("6.1", "acpi", False))
    yield _races("6.1")
    yield _narrow("6.1")
    yield _absent("no-threshold", "6.1", Guest.cpu)
    yield _absent("old-cpu", "6.1", "neoverse-n1")
    yield _kvm_host()
    yield _mixed()
    yield _two_kinds()
    if tier == "full":
        yield from (_features(kernel, "acpi", False) for kernel in ("6.12", "6.12-rt", "6.12-16k"))
        yield _features("6.1", "acpi", "old")
        yield _features("newest", "acpi", "new")
        yield from (_features(kernel, "dt", False) for kernel in kernels.DEBUG)
        yield from map(_races, ("6.12-rt", "newest", *kernels.DEBUG))
        yield from map(_narrow, ("6.12", "newest"))
        yield _absent("no-threshold", "6.12", Guest.cpu)
