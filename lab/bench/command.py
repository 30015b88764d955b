# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu stat` beside the real `perf stat`, on the host's kernel.

Each PMU of a made-up sysfs is the kernel's software PMU under the name of a memory controller, so
both programs make real perf calls. Both count the same two events on each, and print a row each.
"""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from lab.bench.report import Outcome
from lab.harness import debian, process
from lab.harness.install import fake_sysfs, tool
from lab.harness.install.fake_sysfs import FakeSysfs

_SIZES = (30, 300)
_FORMATS = {"CSV": ("--csv", "-x,"), "JSON": ("--json", "-j")}
# Page faults and context switches, among as many names as the device has
_EVENTS = {"cycles": 0, "rd_rda_sent": 2, "wr_wra_sent": 3, **{f"other_{n}": 9 for n in range(55)}}
_MORE_INTERVALS = 10
_AIM = 0.5

Command = Callable[[int, int], list[str]]  # of the number of intervals, and their milliseconds


def _add_pmus(at: FakeSysfs, count: int) -> None:
    at.write("sys/bus/platform/drivers/mmio_pmu_cspmu/uevent", "")
    for number in range(count):
        address = number + 1 << 16
        at.add_device(f"{address:x}.pmu", "of:NpmuT(null)Carm,coresight-pmu", "mmio_pmu_cspmu")
        at.add_pmu(f"ampere_mcu_pmu_{number}", {
            "type": "1", "identifier": "0x00000a16", "address": f"{address:#x}",
            "platform_device": f"{address:x}.pmu",
            "numa_node": "0", "associated_cpus": "0", "caps/slices": "1",
            **{f"events/{name}": f"event={code}" for name, code in _EVENTS.items()}})
    (at.top / "sys/devices").symlink_to("/sys/devices")


def _run(at: FakeSysfs, words: list[str]) -> str:
    root = ["sudo"] if os.geteuid() else []
    process.run([*root, "env", f"SYSFS_PATH={at.top}/sys", f"HOME={at.top}", "XDG_CONFIG_HOME=",
                 *words], at.top)
    return (at.top / "figures").read_text()


def _calls(at: FakeSysfs, words: list[str]) -> float:
    return int(_run(at, ["strace", "-fco", "figures", *words]).splitlines()[-1].split()[3])


def _instructions(at: FakeSysfs, words: list[str]) -> float:
    log = _run(at, ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null",
                    "--log-file=figures", *words])
    return int(re.findall(r"Collected : (\d+)", log)[0])


def _measure(at: FakeSysfs, command: Command) -> dict[str, float]:
    """An interval is the difference between a long run and a run of one."""
    figures = {}
    for name, count in (("system calls", _calls), ("instructions", _instructions)):
        start, longer = count(at, command(1, 10)), count(at, command(1 + _MORE_INTERVALS, 10))
        figures[f"start, {name}"] = start
        figures[f"interval, {name}"] = (longer - start) / _MORE_INTERVALS
    # Only a run of many seconds looks for new PMUs.
    start, longer = (_calls(at, command(count, 1000)) for count in (1, 1 + _MORE_INTERVALS))
    figures["-I 1000, system calls"] = (longer - start) / _MORE_INTERVALS
    figures["memory, kB"] = int(_run(at, ["time", "-f", "%M", "-o", "figures", *command(100, 10)]))
    return figures


def _compare(program: Path, pmus: int) -> Iterator[tuple[str, str, float, float]]:
    with fake_sysfs.empty() as at:
        _add_pmus(at, pmus)
        for name, (our_option, their_option) in _FORMATS.items():
            ours = _measure(at, lambda count, ms: [
                str(program), "stat", our_option, "-I", str(ms), "-n", str(count), "-o", "out",
                "-e", "rd_rda_sent,wr_wra_sent"])
            perfs = _measure(at, lambda count, ms: [
                "perf", "stat", "-a", their_option, "-I", str(ms), "--interval-count", str(count),
                "--no-merge", "-o", "out",
                "-e", "ampere_mcu_pmu/rd_rda_sent/,ampere_mcu_pmu/wr_wra_sent/"])
            for measure in ours:
                yield f"{pmus} PMUs, {name}", measure, ours[measure], perfs[measure]


def run() -> Outcome:
    debian.install("linux-perf", "strace", "time", "valgrind")
    program = tool.optimised_for_host() / "usr/bin/mmio-pmu"
    rows = [row for pmus in _SIZES for row in _compare(program, pmus)]
    version = process.run(["perf", "--version"]).stdout.split()[-1]
    lines = [f"{f'stat beside perf {version}':42}{'mmio-pmu':>12}{'perf':>12}{'ratio':>7}", *(
        f"{case:16}{measure:26}{ours:12.0f}{perfs:12.0f}{ours / perfs:7.2f}"
        f"{'' if ours <= _AIM * perfs else '  misses the aim of half'}"
        for case, measure, ours, perfs in rows)]
    return Outcome("\n".join(lines) + "\n",
                   {"stat": [dict(zip(("case", "measure", "ours", "perf"), row)) for row in rows]})
