# SPDX-License-Identifier: GPL-2.0
"""Running the scenarios of lab/bench/guest/, and collecting their figures."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab.bench import board, memory
from lab.bench.board import AMPERE, CORESIGHT, DMC620, HISI, PEM, POLLED, TAD, Machine
from lab.harness import cache, in_tree, programs
from lab.harness.guest import boot, log_file
from lab.harness.process import CPUS, LabError, progress
from lab.harness.spec import Guest, Run, Shell

# By shape, operation and the figure's name.
Figures = dict[tuple[str, str, str], int]
# The scenarios of each shape on each machine.
Plan = dict[Machine, dict[str, list[str]]]

# The scenario that measures each operation of the part "cost"
OPERATIONS = {"enable": "basics", "read": "basics", "disable": "basics", "run": "basics",
              "rerun": "basics", "rotation": "rotation", "users": "users",
              "group-read": "group-read"}
# Rotation comes first, since later scenarios turn it off.
_SCENARIOS = {
    "cost": ("rotation", "basics", "group-read", "users", "loss", "group-loss"),
    "rest": ("first-use", "perf-stat", "overflow-loss", "remote-read", "idle"),
}
_GROWTH = {TAD: ("rotation", "basics"), CORESIGHT: ("rotation", "group-read", "toggle")}
# PEM's counters are all fixed, and these three tables use no interrupt.
_CANNOT = {PEM: ("rotation", "overflow-loss"), TAD: ("overflow-loss",), HISI: ("overflow-loss",)}
_LINUX_CANNOT = {DMC620: ("group-read", "group-loss")}  # its driver refuses groups

_SOURCES = Path(__file__).parent / "guest"
_PLATFORM = "/sys/bus/platform"
_OUR_MODULES = {"dt": "mmio_pmu_tad mmio_pmu_pem mmio_pmu_cspmu mmio_pmu_smmuv3",
                "acpi": "mmio_pmu_dmc620 mmio_pmu_hisi"}
_LINUX_MODULES = {"dt": "marvell_cn10k_tad_pmu marvell_pem_pmu arm_cspmu_module arm_smmuv3_pmu",
                  "acpi": "arm_dmc620_pmu"}
# Debian builds Linux's HiSilicon driver in, so it binds at boot unless it is kept from starting.
_NO_LINUX_HISI = "initcall_blacklist=hisi_l3c_pmu_module_init"
_BUILT_IN = {HISI: "BENCH_BUILT_IN=hisi_uncore_pmu_read"}
_HOTPLUG_STATES = "$(wc -l < /sys/devices/system/cpu/hotplug/states)"


def home(shape: str) -> Machine:
    return board.ACPI if shape in board.measured(board.ACPI) else board.USUAL


def plan(parts: Sequence[str], shapes: Sequence[str]) -> Plan:
    found: Plan = {}

    def add(machine: Machine, shape: str, scenarios: Iterable[str]) -> None:
        listed = found.setdefault(machine, {}).setdefault(shape, [])
        listed += [name for name in scenarios if name not in (*listed, *_CANNOT.get(shape, ()))]

    for part, scenarios in _SCENARIOS.items():
        for shape in shapes if part in parts else ():
            add(home(shape), shape, scenarios)
    if "rest" in parts and board.NARROW in shapes:
        add(board.USUAL, POLLED, ["idle"])
    if "growth" in parts:
        for shape, scenarios in _GROWTH.items():
            add(board.USUAL, shape, scenarios)
            add(board.LARGE, shape, scenarios)
        add(board.LARGE, CORESIGHT, ["group-loss"])
        for shape in (TAD, PEM):
            add(board.USUAL, shape, ["toggle"])
    return found


def _load(machine: Machine, ours: bool) -> str:
    """Load the modules, but bind nothing yet."""
    modules = (_OUR_MODULES if ours else _LINUX_MODULES)[machine.firmware]
    commands = [f"echo 0 > {_PLATFORM}/drivers_autoprobe", f"echo {_HOTPLUG_STATES} > /tmp/states",
                f"modprobe -a {modules}"]
    pem = board.measured(machine).get(PEM)
    if pem and not ours:  # that driver has only an ACPI ID
        commands.append(f"echo pem-pmu > {_PLATFORM}/devices/{pem.platform_name}/driver_override")
    return " && ".join(commands)


def _probe(device: board.Device) -> str:
    return f"echo {device.platform_name} > {_PLATFORM}/drivers_probe"


def _binding(machine: Machine, ours: bool) -> dict[str, str]:
    """Return the command that binds each measured device."""
    commands = {shape: _probe(device) for shape, device in board.measured(machine).items()}
    if AMPERE in commands and not ours:  # loading this binds every CoreSight PMU that is left
        commands[AMPERE] = "modprobe ampere_cspmu"
    return commands


def _guest(machine: Machine, ours: bool, steps: Sequence[Shell],
           more: Iterable[board.Device] = ()) -> Guest:
    devices = [*board.many_pmus(machine), *board.measured(machine).values(), *more]
    guest = dataclasses.replace(
        board.guest(machine, devices), kernel=in_tree.KERNEL,
        steps=[Shell("load", _load(machine, ours)), *steps],
        perf=any("perf-stat" in step.command for step in steps),
        files={"/usr/bin/bench": programs.build("bench", sorted(_SOURCES.glob("*.c")))})
    return dataclasses.replace(guest, append=_NO_LINUX_HISI) if ours else in_tree.instead(guest)


def running(machine: Machine, ours: bool, steps: Sequence[Shell]) -> Guest:
    """Return a guest that binds all its devices and then runs the steps."""
    commands = [*map(_probe, board.many_pmus(machine)), *_binding(machine, ours).values()]
    return _guest(machine, ours, [Shell("bind", " && ".join(commands)), *steps])


def steps(machine: Machine, ours: bool, scenarios: Mapping[str, Sequence[str]]) -> list[Shell]:
    found = []
    for shape, names in scenarios.items():
        environment = ""
        if not ours:
            names = [name for name in names if name not in _LINUX_CANNOT.get(shape, ())]
            environment = _BUILT_IN.get(shape, "")
        pmu = board.measured(machine)[shape].pmu
        found.append(Shell(shape, f"{environment} bench {pmu} {' '.join(names)}"))
    return found


def with_probes(machine: Machine, ours: bool, steps: Sequence[Shell]) -> Guest:
    """As running(), but also measure what probing costs and keeps."""
    devices = board.measured(machine)
    many_pmus = " ".join(device.platform_name for device in board.many_pmus(machine))
    twins = board.twins(machine) if ours and machine == board.USUAL else {}
    return _guest(machine, ours, [
        Shell("many_pmus", f"bench many_pmus {many_pmus}"),
        *(Shell(f"bind {shape}", memory.traced(command, devices[shape].pmu))
          for shape, command in _binding(machine, ours).items()),
        Shell("states", "echo figure many_pmus hotplug states "
              f"$(({_HOTPLUG_STATES} - $(cat /tmp/states)))"),
        *steps,
        # These replace the traces of the first of each shape.
        *(Shell(f"bind another {shape}", memory.traced(_probe(twin), devices[shape].pmu))
          for shape, twin in twins.items())], twins.values())


def profiled(shape: str, operation: str) -> Guest:
    """Return a guest that says in which functions an operation's instructions went."""
    scenario = OPERATIONS[operation]
    if scenario in _CANNOT.get(shape, ()):
        raise LabError(f"{shape} has no {operation}")
    pmu = board.measured(home(shape))[shape].pmu
    return running(home(shape), True,
                   [Shell(shape, f"BENCH_PROFILE={operation} bench {pmu} {scenario}")])


def boot_all(guests: Mapping[str, Guest]) -> dict[str, Run]:
    def one(name: str) -> Run:
        log = cache.private("logs") / f"bench-{name}.log"
        log.unlink(missing_ok=True)
        log_file.set(log)
        return boot(guests[name])

    with progress(f"running {len(guests)} guests; consoles are in {cache.private('logs')}"), \
            ThreadPoolExecutor(CPUS) as pool:
        return dict(zip(guests, pool.map(one, guests)))


def lines(machine: Machine, run: Run, kind: str) -> Figures:
    """Return what the guest printed in lines of this kind, "figure" or "profile"."""
    shapes = {device.pmu: shape for shape, device in board.measured(machine).items()}
    return {(shapes.get(pmu, pmu), operation, figure): int(value)
            for pmu, operation, figure, value in re.findall(
                rf"^{kind} (\S+) (\S+) (\S+) (-?\d+)$", "".join(run.output.values()), re.M)}


def checked(run: Run) -> Run:
    if not run.ok:
        raise LabError("\n".join(f"not ok: {result.name}\n{result.detail}"
                                 for result in run.results if not result.ok))
    return run


def figures(machine: Machine, run: Run) -> Figures:
    """Return all that a guest measured."""
    found = lines(machine, checked(run), "figure")
    if run.files:
        for shape in board.twins(machine):
            trace = run.files[board.measured(machine)[shape].pmu]
            found[shape, "probe", "bytes"] = memory.kept(trace.decode())
    return found
