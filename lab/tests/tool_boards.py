# SPDX-License-Identifier: GPL-2.0
"""The README's first command on a board of each family, under our drivers and those of each
Linux; and the command beside a second user."""

import dataclasses
import functools
import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lab.harness import in_tree
from lab.harness.firmware import describe
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _linux, metrics
from lab.tests._recordings import same

_OURS = "ours"
_LINUXES = ("6.1", "6.12", "newest")
_MEMORY, _PCIE = "memory_bandwidth", "pcie_inbound_bandwidth"
_DRW, _SOCKET_1 = "ali_drw_40021000", "nvidia_cnvlink_pmu_1"
# Linux's older drivers serve only a die that has CPUs, and QEMU's are all on die 0.
_DDRC, _LIKE_DDRC = "hisi_sccl0_ddrc0", "hisi_sccl5_ddrc2"
_DDRC_BASE, _DDRC_SPI = 0x3000_9000_0000, 250


class Board(NamedTuple):
    family: str
    pmus: str  # globs
    busy: str  # the PMU that gets the traffic
    metric: str
    since: str  # the first Linux that has a driver


_BOARDS = {
    "Yitian": Board("drw", "ali_drw_*", _DRW, _MEMORY, "6.1"),
    "Altra": Board("dmc620", "arm_dmc620_*", "arm_dmc620_10008c000", _MEMORY, "6.1"),
    "Kunpeng": Board("hisi", _DDRC, _DDRC, _MEMORY, "6.1"),
    "CN10K": Board("ddr", "mrvl_ddr_pmu_87e1c*", "mrvl_ddr_pmu_87e1c0000000", _MEMORY, "newest"),
    "Odyssey": Board("pem", "mrvl_pcie_*", "mrvl_pcie_rc_pmu_8e1000005000", _PCIE, "newest"),
    "AmpereOne": Board("cspmu-mcu", "ampere_mcu_*", "ampere_mcu_pmu_2", _MEMORY, "6.12"),
    "Grace": Board("cspmu-grace", "nvidia_scf_* nvidia_pcie_pmu_0 nvidia_*link*",
                   "nvidia_pcie_pmu_0", _PCIE, "6.12"),
    "Tegra410": Board("cspmu-tegra410", "nvidia_ucf_* nvidia_*_rc_*", "nvidia_ucf_pmu_0", _MEMORY,
                      "newest"),
    "Fujitsu": Board("fujitsu", "mac_iod* pci_iod*", "mac_iod1_mac2_ch10", _MEMORY, "newest"),
}
_AWAIT = 'await() { until tail -n 1 "$1" | grep -q "$2"; do sleep .05; done; }'
_STAT = "mmio-pmu stat --json -o /out/"
_SECOND_USER = Shell("a second user", f"""
    model flow {_DRW} 0x80 1000000000 {_DRW} 2 1000000
    cat > second.sh <<'END'
    {_AWAIT}
    await /out/first '"value":[1-9]'
    {_STAT}second -n 1 -I 300 {_DRW}/hif_rd/
    n=$(($(wc -l < /out/first) + 3)); until [ $(wc -l < /out/first) -ge $n ]; do sleep .05; done
END
    {_STAT}first -I 500 {_DRW}/{_MEMORY}/ -- timeout 100 sh second.sh
    {_STAT}around {_DRW}/hif_rd/ -- sh -c 'mmio-pmu stat {_DRW}/hif_wr/ -- sleep 1'
    model disarm all""")
_BOTH = Shell("two users", f"{_STAT}outer {_DDRC}/flux_rd/ -- {_STAT}inner {_DDRC}/flux_wr/ --"
                           f" traffic {_DDRC} flux_rd=1000 flux_wr=70")
_OFFLINE = Shell("CPUs go and return", f"""
    cat > offline.sh <<'END'
    {_AWAIT}
    switch() {{ for cpu in 2 3; do echo $1 > /sys/devices/system/cpu/cpu$cpu/online; done; }}
    await /out/offline seconds; switch 0; await /out/offline '"offline"'
    switch 1; await /out/offline '"measured":1.0'; traffic {_SOCKET_1} rd_bytes_loc=1000
END
    {_STAT}offline -I 200 {_SOCKET_1}/rd_bytes_loc/ -- timeout 100 sh offline.sh""")


def _formula(guest: Guest, board: Board) -> metrics.Formula:
    formulas = metrics.formulas(guest)[_LIKE_DDRC if board.busy == _DDRC else board.busy]
    return next(each for each in formulas if each.metric == board.metric)


def _ask(guest: Guest, name: str, board: Board) -> Shell:
    """The machine has several families, so the command is shown the PMUs of one."""
    traffic = f"traffic {metrics.traffic(board.busy, [_formula(guest, board)])}"
    answer = f"mmio-pmu stat -- {traffic}"
    if board.metric == _PCIE:  # the table has only its rate
        answer += f" && {_STAT}{name} -- {traffic}"
    return Shell(name, f"""bus=/sys/bus/event_source/devices; mkdir /tmp/{name} && cd $bus &&
        for pmu in {board.pmus}; do ln -s $(readlink -f $pmu) /tmp/{name}/$pmu; done &&
        cd / && mount --bind /tmp/{name} $bus && {answer}
        status=$?; umount $bus; exit $status""")


def _totals(run: Run, name: str) -> list[Any]:
    return [json.loads(line)["metrics"][0]["total"] for line in run.files[name].splitlines()]


def _judge_board(guest: Guest, run: Run, name: str, board: Board) -> Iterator[Result]:
    formula = _formula(guest, board)
    want = eval(formula.expression, {"t": 1, **metrics.counts(formula)})
    lines = run.output[name].splitlines()
    yield Result(f"{name}: a short answer", len(lines) <= 7 and max(map(len, lines)) <= 80
                 and lines[1].startswith("SOCKET"), run.output[name])
    if board.metric == _PCIE:
        totals = [each["total"] for each in json.loads(run.files[name])["metrics"]
                  if each["name"] == _PCIE]
        got = [(total["value"] or 0) * total["seconds"] for total in totals]
    else:
        got = [float(number) * 1000 ** " kMG".index(prefix) for number, prefix in
               re.findall(r"([\d.]+) ([kMG])B\b(?!/s)", run.output[name])]
    # Where a driver refuses groups, each event has a time of its own.
    yield Result(f"{name}: the injected bytes",
                 bool(got) and math.isclose(got[-1], want, rel_tol=0.05),
                 f"{want} in {got}\n{run.output[name]}")


def _judge_second_user(run: Run, resets: bool) -> Iterator[Result]:
    first = _totals(run, "first")[:-1]
    yield Result("beside a second user, a value is the traffic or is missing", all(
        each.get("reason") == "reset" or 32e6 < each["value"] < 128e6 for each in first)
        and first[-1]["value"] is not None, str(first))
    yield same("it is missing only if the driver resets", [
        any("reason" in each for each in totals) for totals in (first, _totals(run, "around"))],
        [resets, resets])
    yield same("two users of one PMU each get their count",
               [_totals(run, name)[0]["value"] for name in ("outer", "inner")], [1000, 70])


def _machine(boards: Iterable[Board]) -> Guest:
    ddrc = describe.Device("DIE0", "", "HISI0233", [(_DDRC_BASE, 0x10000)],
                           {"hisilicon,scl-id": 0, "hisilicon,ch-id": 0}, spi=_DDRC_SPI, uid=99)
    return Guest(
        firmware="acpi", board="+".join(sorted(board.family for board in boards)),
        tables=[describe.ssdt([ddrc])],
        devices=[f"lab-hisi-ddrc,variant=v1,base={_DDRC_BASE:#x},irq={_DDRC_SPI},dirty=off,"
                 f"pmu={_DDRC}"])


def measure(drivers: str) -> Iterator[Result]:
    linuxes = _LINUXES if drivers == _OURS else _LINUXES[:_LINUXES.index(drivers) + 1]
    boards = {name: board for name, board in _BOARDS.items() if board.since in linuxes}
    guest = _machine(boards.values())
    steps = [*(_ask(guest, *each) for each in boards.items()), _SECOND_USER, _BOTH,
             *([_OFFLINE] if "Grace" in boards else [])]
    machine = dataclasses.replace(guest, files=tool.guest_files(), steps=steps)
    if drivers != _OURS:
        machine = in_tree.instead(dataclasses.replace(machine, autoload=False, steps=[
            _linux.load(_linux.bound(guest), clean=True),
            _linux.await_pmus([board.busy for board in boards.values()]), *steps]), drivers)
    if drivers == "6.12":  # it gives two of Grace's PMUs one name, and dumps its stack
        machine = dataclasses.replace(machine, allow=["Call trace:"])
    run = boot(machine)
    yield from run.results
    for name, board in boards.items():
        yield from _judge_board(guest, run, name, board)
    yield from _judge_second_user(run, drivers != _OURS)
    if "Grace" in boards:
        yield same("a PMU counts again once its CPUs are back",
                   sum(each["value"] or 0 for each in _totals(run, "offline")), 1000)


def jobs(tier: Tier) -> Iterator[Job]:
    for drivers in (_OURS, *_LINUXES) if tier == "full" else (_OURS, "6.12"):
        yield Check(drivers, functools.partial(measure, drivers))
