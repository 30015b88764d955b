# SPDX-License-Identifier: GPL-2.0-only
"""Booting a machine made of cases, each a firmware entry and what must come of it."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lab.harness.firmware import describe, inventory
from lab.harness.firmware.describe import Device, Entry, Node
from lab.harness.firmware.inventory import Inventory, same
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.spec import Result, Run

_MAPPINGS = "cat /proc/iomem; grep -o 'phys=[^ ]*' /proc/vmallocinfo | sort"
_WRITES_TO_UNCLAIMED = """model list | while read -r _ _ pmu base _; do
    [ "$pmu" != - ] || echo "$base $(model stats "$base" writes)"
done"""


@dataclass(frozen=True)
class Case:
    """With neither `pmu` nor `refusal`, the drivers must pass it over in silence."""

    what: str
    entry: Entry
    model: str = ""  # a -device value; without one, any access is a bus error
    pmu: str = ""  # the name of the PMU, which must count exactly
    files: Mapping[str, str] = field(default_factory=dict)  # in the PMU's directory
    refusal: str = ""  # a pattern for the only line that is logged about it
    silenced: bool = False  # it is refused after its counters were stopped


def _guest(machine: Guest, cases: Sequence[Case]) -> Guest:
    devices = [case.entry for case in cases if isinstance(case.entry, Device)]
    nodes = [case.entry for case in cases if isinstance(case.entry, Node)]
    if machine.firmware == "dt":
        machine = dataclasses.replace(machine, dts=describe.dts(devices))
    else:
        machine = dataclasses.replace(machine, tables=[describe.ssdt(devices),
                                                       describe.apmt(nodes)])
    return dataclasses.replace(
        machine, board=None, autoload=False,
        devices=[case.model + (f",pmu={case.pmu}" if case.pmu else "")
                 for case in cases if case.model],
        allow=[*machine.allow, *(f"mmio_pmu.*(?:{case.refusal})"
                                 for case in cases if case.refusal)],
        steps=[Shell("load", f"({_MAPPINGS}) > before && coldplug"), Ktap("probed"),
               inventory.step(), Shell("writes", _WRITES_TO_UNCLAIMED), *machine.steps,
               Shell("unloading leaves no range claimed or mapped",
                     f"unload-drivers.sh && ({_MAPPINGS}) | diff before -")])


def _subject(entry: Entry, nodes: list[Node], firmware: str, found: Inventory) -> str:
    """Return a pattern for the words with which a message names the entry."""
    if isinstance(entry, Device):
        return re.escape(f" {found.devices[entry.path(firmware)]}") + "[: ]"
    # Linux 6.12 numbers the devices in order, and others by identifier. A node that
    # Linux 6.1 gets no device for is known by its offset.
    index = nodes.index(entry)
    return (rf" arm-cs-arch-pmu\.({index}\.auto|{entry.id})[: ]"
            rf"|mmio_pmu_apmt: .* offset {len(describe.apmt(nodes[:index]))}:")


def _judge(run: Run, cases: Sequence[Case], firmware: str) -> Iterator[Result]:
    found = Inventory(run)
    log = [line for line in run.dmesg.splitlines() if "mmio_pmu" in line]
    nodes = [case.entry for case in cases if isinstance(case.entry, Node)]
    for case in cases:
        if case.pmu:
            files = {"firmware_path": case.entry.path(firmware), **case.files}
            yield same(f"{case.what}: is {case.pmu}", found.files(case.pmu, *files), files)
            continue
        subject = _subject(case.entry, nodes, firmware, found)
        lines = [line for line in log if re.search(subject, line)]
        if case.refusal:
            yield Result(f"{case.what}: is refused in one line",
                         len(lines) == 1 and bool(re.search(case.refusal, lines[0])),
                         "\n".join([f"expected: {subject} {case.refusal}", *lines]))
        else:
            yield same(f"{case.what}: is passed over", lines, [])
    yield same("there is no other PMU", sorted(found.pmus),
               sorted(case.pmu for case in cases if case.pmu))
    written = re.findall(r"^(0x\w+) [1-9]", run.output["writes"], re.M)
    yield same("no other device is written to", written,
               [re.findall(r"base=(\w+)", case.model)[0] for case in cases if case.silenced])


def run(machine: Guest, cases: Sequence[Case]) -> Iterator[Result]:
    """Boot with those of the cases that the machine's kind of firmware can describe."""
    cases = [case for case in cases if case.entry.suits(machine.firmware)]
    done = boot(_guest(machine, cases))
    yield from done.results
    yield from _judge(done, cases, machine.firmware)
