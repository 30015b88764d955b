# SPDX-License-Identifier: GPL-2.0
"""Thresholds and the SPE filter under the real perf tool: the commands, and what they must print.

The command lines are the same whether the kernel or the module provides the terms.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lab.harness.spec import Guest, Result, Run, Shell

Counts = dict[str, int]
Verdicts = Iterator[tuple[str, bool]]

_WORKLOAD = "seq 1000 > /dev/null"
_PATTERN = "event=0xc0,threshold=2"
_PERIOD = 16
# Each of the workload's scheduling intervals can end in mid-period.
_INTERVALS = 20


@dataclass(frozen=True)
class Counting(Shell):
    """A step that prints lines of "count,,name", as perf stat -x, does."""

    verdicts: Callable[[Counts], Verdicts]


def cpu(width: str, edge: str, spe: str) -> str:
    return f"{Guest.cpu},pmu-threshold-width={width},pmu-edge={edge},spe-version={spe}"


def _stat(events: dict[str, str]) -> str:
    group = ",".join(f"$pmu/{terms},name={name}/" for name, terms in events.items())
    return ("pmu=$(basename /sys/bus/event_source/devices/armv8_*)\n"
            f'perf stat -x, -e "{{{group}}}" {_WORKLOAD}')


def _rates(name: str, modes: dict[str, int]) -> Counting:
    """Each mode's terms must count so many in every 16 cycles."""
    def verdicts(counts: Counts) -> Verdicts:
        periods = counts["all"] / _PERIOD
        for number, (terms, rate) in enumerate(modes.items()):
            error = abs(counts[f"mode{number}"] - periods * rate)
            yield f"{terms} counts {rate}", error <= _INTERVALS * rate < periods / 2

    events = {f"mode{number}": f"{_PATTERN},{terms}" for number, terms in enumerate(modes)}
    return Counting(name, _stat({"all": "event=0x11", **events}), verdicts)


def _one_a_cycle(counts: Counts) -> Verdicts:
    yield "threshold=0 is the plain count", counts["off"] == counts["plain"] > 0
    yield "at least 1 is the plain count", counts["one"] == counts["plain"] > 0
    yield "at least 255 is 0", counts["many"] == 0


def _all_or_nothing(counts: Counts) -> Verdicts:
    yield "cycles are at least 1", counts["one"] > 0
    yield "and never 2", counts["two"] == 0


def _record(name: str, terms: str) -> str:
    """Count the conditional branches that perf decodes, by whether they were taken."""
    return (f"perf record -q -N -B --no-bpf-event -c 4096 -e arm_spe/{terms}/u {_WORKLOAD} &&\n"
            "perf report -D | awk '/ PC 0x/ { branch = 0 } / B COND/ { branch = 1 }\n"
            "  / EV .*NOT-TAKEN/ { failed++; untaken += branch; next } / EV / { taken += branch }\n"
            f'  END {{ printf "%d,,{name}_taken\\n%d,,{name}_untaken\\n%d,,{name}_failed\\n",\n'
            "        taken, untaken, failed }'")


def _branches(counts: Counts) -> Verdicts:
    yield "the unfiltered run has both", counts["all_taken"] > 10 and counts["all_untaken"] > 10
    yield "the filtered run has no NOT-TAKEN", counts["filtered_failed"] == 0
    yield "its taken branches remain", counts["filtered_taken"] > counts["all_taken"] / 2


def refused(terms: str, message: str) -> Shell:
    """perf must fail to count cycles with these terms, and say so."""
    command = _stat({"refused": f"event=0x11,{terms}"})
    return Shell(f"perf refuses {terms}", f"({command}) 2>&1 | grep -iE '{message}'")


THRESHOLD = (
    _rates("perf stat, != and ==", {
        "threshold_compare=0": 26, "threshold_compare=0,threshold_count": 12,
        "threshold_compare=1": 8, "threshold_compare=1,threshold_count": 4}),
    _rates("perf stat, >= and <", {
        "threshold_compare=2": 31, "threshold_compare=2,threshold_count": 9,
        "threshold_compare=3": 3, "threshold_compare=3,threshold_count": 7}),
    Counting("perf stat, instructions", _stat({
        "plain": "inst_retired",
        "off": "inst_retired,threshold_compare=2,threshold=0",
        "one": "inst_retired,threshold_compare=2,threshold=1",
        "many": "inst_retired,threshold_compare=2,threshold=255"}), _one_a_cycle),
)
# This one needs no -icount.
ALL_OR_NOTHING = Counting("perf stat, cycles", _stat({
    "one": "event=0x11,threshold_compare=2,threshold=1",
    "two": "event=0x11,threshold_compare=2,threshold=2"}), _all_or_nothing)
EDGE = _rates("perf stat, edges", {
    "threshold_compare=0,threshold_edge=1": 3, "threshold_compare=0,threshold_edge=2": 6,
    "threshold_compare=1,threshold_edge=1": 3, "threshold_compare=2,threshold_edge=1": 4,
    "threshold_compare=2,threshold_edge=2": 8, "threshold_compare=3,threshold_edge=1": 4})
FILTER = Counting(
    "perf record, inv_event_filter=0x40",
    f"{_record('all', '')} &&\n{_record('filtered', 'inv_event_filter=0x40')}", _branches)


def judge(guest: Guest, run: Run) -> Iterator[Result]:
    for step in guest.steps:
        if not isinstance(step, Counting):
            continue
        output = run.output.get(step.name, "")
        counts = {name: int(count) for count, name in re.findall(r"^(\d+),,(\w+)", output, re.M)}
        try:
            for what, holds in step.verdicts(counts):
                yield Result(f"{step.name}: {what}", holds, output)
        except KeyError as missing:
            yield Result(f"{step.name}: there is a count for {missing}", False, output)
