# SPDX-License-Identifier: GPL-2.0
"""Running the scenarios of lab/bench/guest/, and collecting their figures."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lab.bench import board, memory
from lab.bench.board import AMPERE, CORESIGHT, NARROW, PEM, POLLED, TAD, Size
from lab.harness import in_tree, programs
from lab.harness.process import LabError
from lab.harness.spec import Guest, Run, Shell

# By device, operation and the figure's name.
Figures = dict[tuple[str, str, str], int]
Scenarios = Mapping[str, Sequence[str]]

# Rotation comes first, since later scenarios turn it off.
_COMMON = ("first-open", "basics", "group-read", "users", "toggle", "perf-stat", "loss",
           "remote-read", "idle")
SCENARIOS: dict[Size, Scenarios] = {
    board.USUAL: {
        TAD: ("rotation", *_COMMON),
        PEM: _COMMON,
        CORESIGHT: ("rotation", *_COMMON, "overflow-loss"),
        AMPERE: ("rotation", *_COMMON, "overflow-loss"),
        NARROW: ("overflow-loss",),
        POLLED: ("idle",),
    },
    board.LARGE: {
        TAD: ("rotation", "basics"),
        CORESIGHT: ("rotation", "group-read", "toggle", "loss"),
    },
}

_SOURCES = Path(__file__).parent / "guest"
_PLATFORM = "/sys/bus/platform"
_OUR_MODULES = "mmio_pmu_tad mmio_pmu_pem mmio_pmu_cspmu"
_IN_TREE_MODULES = "marvell_cn10k_tad_pmu marvell_pem_pmu arm_cspmu_module"
_HOTPLUG_STATES = "$(wc -l < /sys/devices/system/cpu/hotplug/states)"
_SYMBOLS = "/tmp/symbols"


def _load(ours: bool, pem: board.Device) -> str:
    """Load the modules, but bind nothing yet."""
    commands = [f"echo 0 > {_PLATFORM}/drivers_autoprobe", f"echo {_HOTPLUG_STATES} > /tmp/states",
                f"modprobe -a {_OUR_MODULES if ours else _IN_TREE_MODULES}"]
    if not ours:  # that driver has only an ACPI ID
        commands.append(f"echo pem-pmu > {_PLATFORM}/devices/{pem.platform_name}/driver_override")
    return " && ".join(commands)


def _probe(device: board.Device) -> str:
    return f"echo {device.platform_name} > {_PLATFORM}/drivers_probe"


def _binding(size: Size, ours: bool) -> dict[str, str]:
    """Return the command that binds each measured device."""
    commands = {name: _probe(device) for name, device in board.measured(size).items()}
    if not ours:  # loading this binds every CoreSight PMU that is left, so it comes last
        commands[AMPERE] = "modprobe ampere_cspmu"
    return commands


def _guest(size: Size, ours: bool, steps: Sequence[Shell],
           more: Iterable[board.Device] = ()) -> Guest:
    devices = board.measured(size)
    guest = dataclasses.replace(
        board.guest([*board.many_pmus(size), *devices.values(), *more]), kernel=in_tree.KERNEL,
        steps=[Shell("load", _load(ours, devices[PEM])), *steps],
        files={"/usr/bin/bench": programs.build("bench", sorted(_SOURCES.glob("*.c")))})
    return guest if ours else in_tree.instead(guest)


def running(size: Size, ours: bool, steps: Sequence[Shell]) -> Guest:
    """Return a guest that binds all its devices and then runs the steps."""
    bind = " && ".join([*map(_probe, board.many_pmus(size)), *_binding(size, ours).values()])
    return _guest(size, ours, [Shell("bind", bind), *steps])


def steps(size: Size, scenarios: Scenarios, environment: str = "") -> list[Shell]:
    devices = board.measured(size)
    return [Shell(name, f"{environment} bench {devices[name].pmu} {' '.join(names)}")
            for name, names in scenarios.items()]


def profiled(size: Size) -> Guest:
    """Return a guest that says in which functions the project's instructions went."""
    symbols = Shell("symbols", f"grep ' [tT] [^$].*]' /proc/kallsyms | sort > {_SYMBOLS}")
    scenarios = {device: [name for name in names if name != "perf-stat"]
                 for device, names in SCENARIOS[size].items()}
    return running(size, True, [symbols, *steps(size, scenarios, f"BENCH_PROFILE={_SYMBOLS}")])


def everything(size: Size, ours: bool) -> Guest:
    devices = board.measured(size)
    many_pmus = " ".join(device.platform_name for device in board.many_pmus(size))
    twins = board.twins(size) if ours and size == board.USUAL else {}
    guest = _guest(size, ours, [
        Shell("many_pmus", f"bench many_pmus {many_pmus}"),
        *(Shell(f"bind {name}", memory.traced(command, devices[name].pmu))
          for name, command in _binding(size, ours).items()),
        Shell("states", "echo figure many_pmus hotplug states "
              f"$(({_HOTPLUG_STATES} - $(cat /tmp/states)))"),
        *steps(size, SCENARIOS[size]),
        # These replace the traces of the first of each kind.
        *(Shell(f"bind another {name}", memory.traced(_probe(twin), devices[name].pmu))
          for name, twin in twins.items())], twins.values())
    return dataclasses.replace(guest, perf=any("perf-stat" in names
                                               for names in SCENARIOS[size].values()))


def lines(size: Size, run: Run, kind: str) -> Figures:
    """Return what the guest printed in lines of this kind, "figure" or "profile"."""
    names = {device.pmu: name for name, device in board.measured(size).items()}
    return {(names.get(pmu, pmu), operation, figure): int(value)
            for pmu, operation, figure, value in re.findall(
                rf"^{kind} (\S+) (\S+) (\S+) (-?\d+)$", "".join(run.output.values()), re.M)}


def checked(run: Run) -> Run:
    if not run.ok:
        raise LabError("\n".join(f"not ok: {result.name}\n{result.detail}"
                                 for result in run.results if not result.ok))
    return run


def figures(size: Size, run: Run) -> Figures:
    """Return all that a guest from everything() measured."""
    found = lines(size, checked(run), "figure")
    for name, device in board.measured(size).items():
        found[name, "probe", "bytes"] = memory.kept(run.files[device.pmu].decode())
    return found
