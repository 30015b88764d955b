# SPDX-License-Identifier: GPL-2.0
"""PMUs as CPUs, power, devices and modules come and go: lab/guest/tests/lifetime/."""

import dataclasses
import functools
import shutil
from collections.abc import Iterator
from pathlib import Path

from lab.harness import cache, debian, families, kernels, modules
from lab.harness.console import DEVICE_DOWN
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Boot, Check, Job, Result, Tier, matrix

_EXTERNAL = LAB / "external"
_FABRIC_NODE = """/ {
    pmu@150000000000 {
        compatible = "example,fabric-pmu";
        reg = <0x1500 0x0 0x0 0x1000>;
    };
};"""
_ODD_NODES = """/ {
    pmu@160000000000 {
        compatible = "example,sliced-pmu";
        reg = <0x1600 0x0 0x0 0x40000>;
        example,slices = <4>;
        example,slice-pitch = <0x10000>;
        example,slice-size = <0x1000>;
    };
    pmu@170000000000 {
        compatible = "example,wrong-clear";
        reg = <0x1700 0x0 0x0 0x200>;
        interrupts = <0 204 4>;
    };
};"""
# Hotplug and unloading otherwise spend most of their time waiting for grace periods.
_QUICK_RCU = "rcupdate.rcu_expedited=1"
# One host thread runs the CPUs in turn, by a clock that counts instructions and skips idle time.
# CPUs that wait for each other, and the debug kernel's tick, then cost the same on any host.
_IN_TURN = ("-icount", "shift=1,sleep=off")
_PROVOKED = (r"failed with error -(12|16)", r"driver_sysfs_add failed", r"is in use",
             r"cannot be mapped", r"table wrong refused", DEVICE_DOWN)
_REMOVE_TAD = """pmu=/sys/bus/event_source/devices/tad && device=$(cat $pmu/platform_device) &&
modprobe lab_device && echo $device > /sys/kernel/debug/lab_device/remove && sleep 1 &&
[ ! -e /sys/bus/platform/devices/$device ] && [ -e $pmu/type ]"""
_KEXEC = """cd / && find . -xdev ! -path './boot/*' | cpio -o -H newc > boot/initrd &&
kexec -a -i -l boot/Image --initrd=boot/initrd \\
    --command-line="$(cat /proc/cmdline) threadirqs lab.resume=1" &&
lifetime 'K9 kexec while'"""


def _external_modules(kernel: kernels.Kernel) -> list[Path]:
    """Build lab/external/ where the public header is all there is of the driver's source."""
    symbols = modules.build(kernel) / "Module.symvers"
    with cache.scratch() as scratch:
        repository = Path(shutil.copytree(_EXTERNAL, scratch / _EXTERNAL.name))
        for name in modules.PUBLIC_HEADERS:
            cache.update(repository / name, (TOP / name).read_bytes())
        with open(repository / "Kbuild", "a") as kbuild:
            kbuild.write("ccflags-y += -I$(M)/framework\n")
            kbuild.write(f"KBUILD_EXTRA_SYMBOLS += {symbols}\n")
        return sorted(modules.build_alone(kernel, repository).glob("*.ko"))


def _scenarios(guest: Guest, left_out: str) -> list[Result]:
    steps = [Ktap("lifetime maxcpus=1", "first CPU"),
             Ktap(f"lifetime !boot: !slices: !odd: !example: {left_out}", "all CPUs")]
    return boot(dataclasses.replace(
        guest, steps=steps, append=f"{guest.append} maxcpus=1", allow=_PROVOKED,
        modules=_external_modules(kernels.get(guest.kernel)), dts=_FABRIC_NODE,
        devices=["lab-fujitsu,base=0x150000000000"], tables=[_EXTERNAL / "fabric.asl"])).results


def _odd_tables() -> list[Result]:
    steps = [Ktap("lifetime slices: odd:")]
    devices = ["lab-tad,base=0x160000000000,slices=4,stride=0x10000,width=32",
               "lab-dmc620,base=0x170000000000,irq=204"]
    return boot(Guest("debug", "dt", None, steps, cpus=2, nodes=1, devices=devices, dts=_ODD_NODES,
                      modules=_external_modules(kernels.get("debug")), qemu_args=_IN_TURN,
                      memory=kernels.SMALL_MEMORY,
                      expect=["wrong_clear: device is down: its overflow flags"])).results


def _examples(kernel: str) -> list[Result]:
    return boot(Guest(kernel, "dt", "examples", [Ktap("lifetime example:")], append=_QUICK_RCU,
                      memory=kernels.SMALL_MEMORY,
                      modules=_external_modules(kernels.get(kernel)), qemu_args=_IN_TURN,
                      expect=["left alone, as firmware .*bind=160000400000.pmu"])).results


def _unknown_perf() -> Guest:
    """A kernel whose perf structures are not as expected: its probe is made not to compile."""
    steps = [Shell("an unused module unloads", "rmmod mmio_pmu_pem && modprobe mmio_pmu_pem"),
             Ktap("probed counts"),
             Shell("a used one does not", "sleep 1 && ! rmmod mmio_pmu_pem"),
             Shell("a removed PMU stays registered", _REMOVE_TAD)]
    return Guest(steps=steps, cpus=2, make_args=[
        "CFLAGS_framework/compat/probes/cpu_pmu_context.o=-Dperf_cpu_pmu_context=int"])


def _kexec_tools() -> dict[str, Path]:
    """Debian's kernels have only the system call that needs these to lay out the next kernel."""
    tree = debian.unpack("trixie", "arm64", ["kexec-tools"], depends=True)
    libraries = [*tree.glob("usr/lib/*/libxen*.so.*"), *tree.glob("usr/lib/*/libz.so.1")]
    return {"/usr/bin/kexec": tree / "usr/sbin/kexec",
            **{str(path.relative_to(tree)): path for path in libraries}}


def _kexec(guest: Guest) -> list[Result]:
    """The second kernel also threads its interrupts, which saves a boot."""
    steps = [Shell("kexec while counting", _KEXEC),
             Shell("interrupts are threaded", "grep ^irq/ /proc/*/comm"),
             Ktap("lifetime 'after kexec' 'hard interrupt' 'down to the last'", "threadirqs")]
    files = {"/boot/Image": kernels.get(guest.kernel).image, **_kexec_tools()}
    # Linux 6.12's kexec oopses with 52-bit addresses, the tool refuses an unused KASLR seed,
    # and without UEFI nothing keeps the next kernel off the GIC's LPI tables.
    return boot(dataclasses.replace(guest, steps=steps, files=files, cpu="neoverse-n1",
                                    append=f"{guest.append} irqchip.gicv3_nolpi=1",
                                    machine="dtb-randomness=off")).results


def jobs(tier: Tier) -> Iterator[Job]:
    # Only the newest kernel detaches open events from a PMU that goes away. The other cases
    # chosen here depend on what perf does inside.
    steps = [Ktap("lifetime K19 death: 'del()' 'stay so' 'during a move' 'again and again'")]
    yield Boot("removal-newest", Guest("newest", "dt", "lifetime", steps,
                                       append=_QUICK_RCU, qemu_args=_IN_TURN, allow=[DEVICE_DOWN]))
    for kernel, firmware in matrix(tier):
        # Races also need CPUs that really run at once.
        at_once = tier == "full" and firmware == "dt" and kernel != "debug"
        guest = Guest(kernel, firmware, "lifetime", append=_QUICK_RCU, timeout=2400,
                      qemu_args=() if at_once else _IN_TURN)
        left_out = "!long:"
        if (kernel, firmware) == ("debug", "dt"):
            guest = dataclasses.replace(guest, memory=kernels.SMALL_MEMORY)
            # The checkers see what one reload does. Fifty use up hotplug states on any kernel.
            left_out = "" if tier == "full" else f"{left_out} '!50 reloads'"
        yield Check(f"{kernel}-{firmware}", functools.partial(_scenarios, guest, left_out))
        if kernel == "6.12" or (tier == "full" and firmware == "acpi"):
            yield Check(f"kexec-{kernel}-{firmware}", functools.partial(_kexec, guest))
    yield Boot("isolated", Guest("6.12", "dt", "lifetime", append=f"{_QUICK_RCU} isolcpus=2-3",
                                 qemu_args=_IN_TURN, steps=[Ktap("lifetime 'isolation outranks'")]))
    for kernel in ("6.12", "6.1", "newest", "debug") if tier == "full" else ("debug",):
        yield Check(f"examples-{kernel}", functools.partial(_examples, kernel))
    yield Check("odd-tables-debug", _odd_tables)
    if tier == "full":
        yield Boot("unknown-perf", _unknown_perf())
        for name, guest in families.each_once().items():
            yield Boot(f"families-{name}", dataclasses.replace(
                guest, append=_QUICK_RCU, qemu_args=_IN_TURN, timeout=2400,
                steps=[Ktap("lifetime 'every device'")]))
