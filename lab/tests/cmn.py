# SPDX-License-Identifier: GPL-2.0-only
"""The command on CMN meshes, under Debian's own arm-cmn driver."""

import functools
import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lab.harness import boards
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.paths import LAB
from lab.harness.spec import Guest, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _clock, _mesh
from lab.tests._recordings import same

Values = dict[Any, Any]  # by metric or by slice; None is no value

_STAT = "mmio-pmu stat --json -n 1 -I 300 -o /out/"
_DEBUGFS = "/sys/kernel/debug"
_FIRST = "arm_cmn_0"
# The driver stops the mesh at each change of turn, and perf counts that time as running. So all
# steps but the first have three times longer turns, and a narrower tolerance.
_LONGER_TURNS = "echo 12 | tee /sys/bus/event_source/devices/arm_cmn_*/perf_event_mux_interval_ms"
_TOLERANCE, _TOLERANCE_AS_BOOTED = 0.015, 0.045
_CHANNELS, _LINK_IN = "cmn_channel_bandwidth", "cmn_link_inbound_bandwidth"
_BY_WATCHPOINT = {"memory_read_bandwidth", "memory_write_bandwidth", _CHANNELS}
_LINKS = {_LINK_IN, "cmn_link_outbound_bandwidth", "remote_bandwidth"}
_BY_SELECTOR = {"memory_bandwidth", "cmn_memory_retry_ratio", "cmn_watchpoint_ratio"}
_DRAWN_AS = str.maketrans("efsqmidxgpDT", "HHHHMDDGGooo", "-")
# The kernels that take each board, and the turns that the first answer needs on its first mesh
_TURNS = {"altra": {"6.1": 4, "6.12": 4, "newest": 4}, "yitian": {"6.1": 2, "6.12": 4, "newest": 3},
          "graviton4": {"6.12": 3, "newest": 3}, "graviton5": {"newest": 3}, "wide": {"newest": 3},
          "odd": {"6.1": 4, "6.12": 4, "newest": 4}}
_QUICK = (("altra", "6.1"), ("odd", "6.12"))


def _guest(board: str, kernel: str) -> Guest:
    sockets = 2 if board in ("altra", "graviton4") else 1
    return _clock.steady(Guest(kernel=kernel, board=f"cmn/{board}", cpus=2, drivers=False,
                               tests=False, stock_modules=["arm-cmn"], nodes=sockets))


def _rows(run: Run, file: str) -> dict[tuple[str, str], Any]:
    return {(row["name"], series["name"]): row
            for series in json.loads(run.files[file])["metrics"] for row in series["pmus"]}


def _values(run: Run, file: str, pmu: str = _FIRST) -> Values:
    return {metric: row["value"] for (name, metric), row in _rows(run, file).items() if name == pmu}


def _slices(run: Run, file: str, pmu: str, metric: str) -> Values:
    return {each["slice"]: each["value"] for each in _rows(run, file)[pmu, metric]["slices"]}


def _near(name: str, got: Values, want: Values, tolerance: float = _TOLERANCE) -> Result:
    def differs(key: object) -> bool:
        if key not in got or key not in want:
            return True
        if None in (got[key], want[key]):
            return got[key] is not want[key]
        return not math.isclose(got[key], want[key], rel_tol=tolerance)

    wrong = [f"{key}: got {got.get(key, 'nothing')}, wanted {want.get(key, 'nothing')}"
             for key in {*got, *want} if differs(key)]
    return Result(name, bool(want) and not wrong, "\n".join(sorted(wrong)))


def _expected(guest: Guest, mesh: _mesh.Mesh) -> Values:
    want: Values = mesh.metrics()
    if mesh.ports("ef") or mesh.is_s3_r2:
        del want["hns_memory_bandwidth"], want["hns_memory_retry_ratio"]
    if len(_mesh.meshes(guest)) == 1 or len(_mesh.meshes(guest)) != guest.nodes:
        del want["remote_bandwidth"]
    if mesh.is_s3_r2 and guest.kernel != "newest":
        want |= dict.fromkeys(_BY_SELECTOR | _BY_WATCHPOINT)
    return want


def _without_watchpoints(metrics: Values) -> Values:
    return {name: value for name, value in metrics.items()
            if name not in {*_BY_WATCHPOINT, *_LINKS, "cmn_watchpoint_ratio"}}


def _first_dtc_only(guest: Guest) -> bool:
    """Linux 6.1 miscounts a single node under any other DTC."""
    return guest.kernel == "6.1" and any(mesh.ports("T") for mesh in _mesh.meshes(guest).values())


def _steps(mesh: _mesh.Mesh) -> list[Shell]:
    both = f"mmio-pmu stat --json -n 3 -I 500 {_FIRST} | sed -n 2p"
    first_map = f"{_DEBUGFS}/arm-cmn/map"
    link_in = mesh.given["link-in"]
    return [
        Shell("the first answer", f"mmio-pmu stat -n 1 && {_STAT}first"),
        Shell("longer turns", _LONGER_TURNS),
        Shell("as the manual has it",
              "mmio-pmu stat -n 1 --per-slice llc_lookup_rate cmn_channel_bandwidth"),
        Shell("top", "mmio-pmu top -n 1 -I 300"),
        Shell("the grid", "mmio-pmu top -n 1 --mesh"),
        Shell("serve", "mmio-pmu serve -n 1 --per-slice --textfile /out/served llc_lookup_rate"),
        Shell("all", f"{_STAT}all all"),
        Shell("nodes", f"{_STAT}nodes --per-slice llc_lookup_rate"),
        Shell("report of the first answer", "mmio-pmu report /out/first"),
        Shell("channels as one", f"{_STAT}channels {_CHANNELS} {_LINK_IN}"),
        Shell("report", "mmio-pmu report /out/nodes llc_lookup_rate"),
        Shell("ports", f"{_STAT}ports --per-slice {_CHANNELS} {_LINK_IN}"),
        # The trials of one that is starting stop the mesh, so only the second interval is judged.
        Shell("two users", f"{both} > /out/user1 & {both} > /out/user2; wait"),
        Shell("blind", f"{mesh.set('blind', 15)} && {_STAT}blind {_FIRST}"),
        Shell("a blind first answer", "mmio-pmu stat -n 1 -I 300"),
        Shell("blind to data", f"{mesh.set('blind', 10)} && {_STAT}no-data {_FIRST}"),
        Shell("idle links", f"{mesh.set('blind', 0)} && {mesh.set('link-in', 0)} &&"
                            f" {_STAT}idle {_FIRST} && {mesh.set('link-in', link_in)}"),
        Shell("a map that is cut short",
              f"head -n 9 {first_map} > cut && mount --bind cut {first_map} &&"
              f" {_STAT}cut {_FIRST} && umount {first_map}"),
        Shell("no map", f"cp {first_map} /out && umount {_DEBUGFS} && {_STAT}no-map all"),
        Shell("nodes without a map", f"{_STAT}tried --per-slice llc_lookup_rate"),
        Shell("the grid without a map", "mmio-pmu top -n 1 -I 300 --mesh"),
    ]


def _each_mesh(guest: Guest, run: Run) -> Iterator[Result]:
    for pmu, mesh in _mesh.meshes(guest).items():
        want = _expected(guest, mesh)
        yield _near(f"{pmu}: every metric", _values(run, "all", pmu), want)
        for file in ("nodes", "tried"):
            yield _near(f"{pmu}: each home node ({file})",
                        _slices(run, file, pmu, "llc_lookup_rate"), mesh.lookups_by_node())
        yield _near(f"{pmu}: each gateway", _slices(run, "ports", pmu, _LINK_IN),
                    mesh.by_port("gx", want[_LINK_IN]))
        if want[_CHANNELS]:
            yield _near(f"{pmu}: each channel", _slices(run, "ports", pmu, _CHANNELS),
                        mesh.by_port("m", want[_CHANNELS]))
        else:
            yield Result(f"{pmu}: the driver is blamed for no bandwidth",
                         "Linux 7.3" in _rows(run, "all")[pmu, "memory_bandwidth"]["detail"])


def _troubles(guest: Guest, run: Run) -> Iterator[Result]:
    want = _expected(guest, _mesh.meshes(guest)[_FIRST])
    links = _LINKS.intersection(want)
    for user in ("user1", "user2"):
        yield _near(f"{user} of two", _values(run, user), want)
    yield _near("blind watchpoints give no value", _values(run, "blind"),
                want | dict.fromkeys(_BY_WATCHPOINT | links) | {"cmn_watchpoint_ratio": 1 / (
                    want["memory_bandwidth"] + 1)})
    yield Result("and say why", all("firmware" in _rows(run, "blind")[_FIRST, name]["detail"]
                                    for name in _BY_WATCHPOINT | links))
    text = run.output["a blind first answer"]
    yield Result("so does the first answer, which knows no busiest channel",
                 "firmware" in text and not re.search(r"^(0|total) .*slice", text, re.M), text)
    yield _near("without data flits, requests still count", _values(run, "no-data"),
                want | dict.fromkeys(links))
    yield _near("an idle link is 0", _values(run, "idle"),
                want | dict.fromkeys(links - {"cmn_link_outbound_bandwidth"}, 0))
    for file, step, cause in (("cut", "a map that is cut short", "line 10"),
                              ("no-map", "no map", "No such file")):
        said = run.output[step].strip().splitlines()
        yield _near(f"{step} costs the watchpoints", _values(run, file), _without_watchpoints(want))
        yield Result(f"{step} costs one message", len(said) == 1 and cause in said[0], str(said))


def _first_answer(guest: Guest, run: Run) -> Iterator[Result]:
    text, meshes = run.output["the first answer"], _mesh.meshes(guest)
    said = [line for line in text.splitlines() if line.startswith("mmio-pmu:")]
    too_old = any(_expected(guest, mesh)["memory_bandwidth"] is None for mesh in meshes.values())
    yield Result("the first answer fits 80 columns, and warns only of a driver that is too old",
                 max(len(line) for line in text.splitlines() if line not in said) <= 80 and
                 ["Linux 7.3" in line for line in said] == [True] * too_old, text)
    for (pmu, metric), row in _rows(run, "first").items():
        yield _near(f"{pmu}: {metric} is in the first answer", {metric: row["value"]},
                    {metric: _expected(guest, meshes[pmu])[metric]}, _TOLERANCE_AS_BOOTED)
    yield same("each mesh is in its socket",
               [_rows(run, "first")[pmu, "llc_hit_ratio"]["node"] for pmu in meshes],
               [number % guest.nodes for number in range(len(meshes))])
    _, busiest = max((rate, port) for mesh in meshes.values() for port, rate
                     in mesh.by_port("m", _expected(guest, mesh)["memory_bandwidth"] or 0).items())
    yield Result("it names the busiest channel, if it knows all",
                 (f"slice{busiest} " in text) != too_old, text)
    share = min(row["measured"] for (pmu, _), row in _rows(run, "first").items() if pmu == _FIRST)
    turns = _TURNS[str(guest.board).removeprefix("cmn/")][guest.kernel]
    yield Result(f"it takes {turns} turns", round(1 / share) == turns, f"each has {share:.0%}")


def _views(guest: Guest, run: Run) -> Iterator[Result]:
    meshes = _mesh.meshes(guest)
    first = meshes[_FIRST]
    hot = first.given["hot-node"]
    _, pmu, node = max((rate, pmu, node) for pmu, mesh in meshes.items()
                       for node, rate in mesh.lookups_by_node().items())
    for step in ("the grid", "the grid without a map"):
        screen = run.output[step]
        lines = [line for line in screen.splitlines() if not line.startswith("mmio-pmu:")]
        named = re.search(rf"H home node +busiest .* {pmu} node {node} at ", screen)
        yield Result(f"{step} fits 80 x 24, and names the hot node",
                     len(lines) <= 24 and max(map(len, lines)) <= 80 and bool(named), screen)
        rows = [line for line in lines if re.match(r" +\d+ ([A-Zco]|$| {3})", line)]
        yield Result(f"{step} has every row", len(rows) >= len(first.rows), screen)
    drawn = re.findall(r"^ +\d+ ([A-Zco].*)", run.output["the grid"], re.M)
    cells = [row.split()[:len(first.rows[0])] for row in reversed(drawn)]
    yield same("the grid has each port, by kind",
               [[re.sub("[^A-Zco]", "", cell) for cell in row] for row in cells],
               [[word.translate(_DRAWN_AS) for word in row] for row in first.rows])
    channel = f"{_FIRST}:slice{first.ports('m')[-1][0]} "
    yield Result("top shows the channels", channel in run.output["top"], run.output["top"])
    sliced, whole = ({metric: row["measured"] for (name, metric), row in _rows(run, file).items()
                      if name == _FIRST} for file in ("ports", "channels"))
    yield _near("slices of ports cost no turn", sliced, whole, tolerance=0.2)
    yield Result("report calls no mesh a channel",
                 "Hottest channel" not in run.output["report of the first answer"])
    yield Result("serve and report have the home nodes",
                 f'slice="{hot}"'.encode() in run.files["served"] and
                 f"slice{node}" in run.output["report"], run.output["report"])


def beside_controllers() -> Iterator[Result]:
    guest = _clock.steady(Guest(board="cmn/altra+dmc620", firmware="acpi", tests=False,
                                stock_modules=["arm-cmn"], files=tool.guest_files()))
    run = boot(replace(guest, steps=[Shell("the first answer", f"{_STAT}first"),
                                     Shell("by name", f"{_STAT}named arm_cmn/memory_bandwidth/")]))
    yield from run.results
    rows = _rows(run, "first")
    yield same("only the controllers give memory's bandwidth",
               sorted(pmu for pmu, metric in rows if metric == "memory_bandwidth"),
               sorted(boards.pmus(guest)))
    for socket, (pmu, mesh) in enumerate(_mesh.meshes(guest).items()):
        yield same(f"{pmu} is in its socket", rows[pmu, "llc_hit_ratio"]["node"], socket)
        yield _near(f"{pmu} still answers by name", _values(run, "named", pmu),
                    {"memory_bandwidth": mesh.metrics()["memory_bandwidth"]}, _TOLERANCE_AS_BOOTED)


def whole_mesh_only(guest: Guest) -> Iterator[Result]:
    farthest = max(_mesh.meshes(guest)[_FIRST].lookups_by_node())
    steps = [Shell("longer turns", _LONGER_TURNS), Shell("all", f"{_STAT}all --per-slice all"),
             Shell("a node under another DTC is refused", f"""! mmio-pmu stat -n 1 2> said \\
                 {_FIRST}/hnf_cache_miss,bynodeid=1,nodeid={farthest}/ && grep 6.7 said"""),
             Shell("no map", f"umount {_DEBUGFS} && {_STAT}no-map --per-slice llc_lookup_rate")]
    run = boot(replace(guest, files=tool.guest_files(), steps=steps))
    yield from run.results
    for pmu, mesh in _mesh.meshes(guest).items():
        yield _near(f"{pmu}: all but the watchpoints", _values(run, "all", pmu),
                    _without_watchpoints(_expected(guest, mesh)))
    for step, file in (("all", "all"), ("no map", "no-map")):
        sliced = [key for key, row in _rows(run, file).items() if row.get("slices")]
        yield Result(f"{step}: no slices, and one message says why",
                     not sliced and run.output[step].count("before Linux 6.7") == 1,
                     f"{sliced}\n{run.output[step]}")


def measure(guest: Guest) -> Iterator[Result]:
    run = boot(replace(guest, files=tool.guest_files(), steps=_steps(_mesh.meshes(guest)[_FIRST])))
    yield from run.results
    yield from _first_answer(guest, run)
    yield from _views(guest, run)
    yield from _each_mesh(guest, run)
    yield from _troubles(guest, run)
    if guest.board == "cmn/odd":
        yield same("the fuzzer's seed is the driver's map", run.files["map"],
                   (LAB / "tests/tool-fuzz/mesh.txt").read_bytes())


def jobs(tier: Tier) -> Iterator[Job]:
    for board, kernels in _TURNS.items():
        for kernel in kernels:
            guest = _guest(board, kernel)
            test = whole_mesh_only if _first_dtc_only(guest) else measure
            if tier == "full" or (board, kernel) in _QUICK:
                yield Check(f"{board}-{kernel}", functools.partial(test, guest))
    if tier == "full":
        yield Check("altra-with-controllers", beside_controllers)
