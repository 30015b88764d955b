# SPDX-License-Identifier: GPL-2.0-only
"""mmio-pmu check on the host: its usage, and the metrics against fake-memory.c's controllers."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.harness import cache, debian, process, tmux
from lab.harness.install import fake_server
from lab.harness.install.fake_server import FakeServer, controller
from lab.harness.suite import Check, Job, Result, Tier

_READ, _WRITE = 0x0f, 0x10
_METRICS = "mmio-pmu check --only metrics"


def _fake_memory() -> Path:
    source = Path(__file__).with_name("fake-memory.c")

    def build(out: Path) -> None:
        debian.install("gcc", "libc6-dev")
        process.run(["gcc", "-O1", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-fno-builtin",
                     "-shared", "-fPIC", "-o", out / "fake-memory.so", source])

    return cache.step("fake-memory", [source], build) / "fake-memory.so"


def _preload(events: str = "") -> str:
    return f'LD_PRELOAD="{_fake_memory()} $LD_PRELOAD" FAKE_MEMORY="{events}"'


def _wire(machine: FakeServer, number: int, node: int, read: int, written: int) -> str:
    """A controller counts one for every so many bytes of the node's traffic."""
    kind = (machine.pmu(controller(number)) / "type").read_text().strip()
    return f"{kind}:{_READ}:{node}:r:{read} {kind}:{_WRITE}:{node}:w:{written}"


def _add_memory(machine: FakeServer, *free_kib: int) -> None:
    machine.write("sys/devices/system/node/has_memory", f"0-{len(free_kib) - 1}\n")
    for node, free in enumerate(free_kib):
        machine.write(f"sys/devices/system/node/node{node}/meminfo",
                      f"Node {node} MemFree: {free} kB\n")


def metrics() -> Iterator[Result]:
    with fake_server.server(4) as machine:
        _add_memory(machine, 65536, 65536, 0)
        for number in range(4):
            machine.set_memory(controller(number), 1e7, 1e7)
        # One controller is another driver's, and firmware has put it in the wrong node.
        (machine.pmu(controller(1)) / "platform_device").unlink()
        # The formulas take a count for 64 bytes. That is right for two that share node 0. Node
        # 1 has one controller, which counts reads of 32 bytes and no writes.
        events = " ".join([_wire(machine, 0, 0, 128, 128), _wire(machine, 1, 0, 128, 128),
                           _wire(machine, 3, 1, 32, 2**50)])
        done = machine.run(f"{_preload(events)} {_METRICS} --json --report report")
        yield Result("a failure gives status 1", done.returncode == 1, done.stdout)
        found = {(each["node"], each["check"]): each for each in json.loads(done.stdout)["metrics"]}

        def judge(name: str, node: int, metric: str, result: str, ratio: float | None,
                  pmus: list[int], text: str = "") -> Result:
            got = found[node, f"memory_{metric}"]
            return Result(name, got["result"] == result and text in got["text"] and
                          got["pmus"] == [controller(number) for number in pmus] and
                          math.isclose(got["ratio"] or 0, ratio or 0, rel_tol=0.01), str(got))

        for metric in ("read_bandwidth", "write_bandwidth", "bandwidth"):
            yield judge(f"a right {metric} is 1 without the idle rate", 0, metric, "passed", 1,
                        [0, 1], f"2 of 4 PMUs ({controller(1)} is placed in node 1)")
        yield judge("a wrong factor shows as that ratio", 1, "read_bandwidth", "failed", 2, [3])
        yield judge("unseen traffic is no pass", 1, "write_bandwidth", "not testable", None, [],
                    "no PMU saw")
        yield judge("a full node is left alone", 2, "read_bandwidth", "not testable", None, [],
                    "cannot use its memory")
        verdicts = {each["check"]: each["verdict"] for each in found.values()}
        yield Result("a metric's verdict is that of its worst node",
                     verdicts["memory_read_bandwidth"] == "failed" and
                     verdicts["memory_write_bandwidth"] == "not verified", str(verdicts))
        yield Result("the report has the results",
                     len(json.loads(machine.read("report"))["metrics"]) == len(found))


@contextmanager
def _one_node(controllers: int, cache: bool = False) -> Iterator[tuple[FakeServer, str]]:
    """Give a server whose controllers, of another driver, count all traffic rightly, and the
    start of a command line on it."""
    with fake_server.server(0, cache=cache) as machine:
        _add_memory(machine, 65536)
        wires = []
        for number in range(0, 2 * controllers, 2):
            machine.add_controller(number)
            machine.set_memory(controller(number), 1e5, 1e5)
            (machine.pmu(controller(number)) / "platform_device").unlink()
            wires.append(_wire(machine, number, 0, 64 * controllers, 64 * controllers))
        yield machine, f"{_preload(' '.join(wires))} mmio-pmu check"


def folding() -> Iterator[Result]:
    with _one_node(32) as (machine, check):
        done = machine.run(check)
        yield Result("32 sound controllers and their metrics are verified in a few lines",
                     done.returncode == 0 and len(done.stdout.splitlines()) <= 15 and
                     f"{controller(0)} and 31 like it: verified\n" in done.stdout and
                     "memory_write_bandwidth: verified\n" in done.stdout and
                     "PMUs: 32 verified, 0 failed, 0 not verified" in done.stdout, done.stdout)
        done = machine.run(f"{check} --only counters -v")
        yield Result("-v has each of them",
                     done.stdout.count(": verified\n") == 32 and "memory_" not in done.stdout,
                     done.stdout)

        machine.set_memory(controller(6), 0, 0)
        (machine.pmu(controller(8)) / "status").write_text("down: it was reset\n")
        quiet = f"{_preload()} mmio-pmu check --no-traffic"
        yield machine.expect(
            f"{quiet} {controller(0)} {controller(6)}", 3, f"{controller(0)}: verified",
            f"{controller(6)}: not verified", "no event moved", "To do: check again beside a load",
            name="a PMU that is not seen to count has status 3, a reason and a remedy")
        yield machine.expect(
            quiet, 1, "29 like it: verified", f"{controller(8)}: failed",
            "it is down: it was reset",
            f"To do: firmware gives {fake_server.controller_address(8):#x}",
            "30 verified, 1 failed, 1 not verified", name="a PMU that differs is not folded")


def peaks() -> Iterator[Result]:
    with _one_node(1, cache=True) as (machine, check):
        machine.write("high.json", json.dumps([{"pmu": controller(0), "peak": "100 GB/s"}]))
        yield machine.expect(
            f"{check} --only metrics --labels high.json", 0, "llc_hit_ratio: not verified",
            "75.00 % is possible", "To do:", "memory_read_bandwidth: verified",
            "% of the peak of 100.00 GB/s",
            name="a share of the peak is given, and a metric without a test is not verified")
        machine.write("low.json", json.dumps([{"pmu": controller(0), "peak": "10 MB/s"}]))
        machine.set_cache([1e6] * fake_server.SLICES, 1.5)
        yield machine.expect(
            f"{check} --only metrics --labels low.json", 1, "llc_hit_ratio: failed",
            "which is impossible", "memory_read_bandwidth: failed",
            "above the peak of 10.00 MB/s from pmus.json", name="impossible values fail")


def progress() -> Iterator[Result]:
    with fake_server.server(1) as machine:
        _add_memory(machine, 65536)
        with tmux.terminal(f"{_preload()} {_METRICS}", machine.top, machine.environment) as screen:
            yield screen.shows("a terminal shows progress", r"\AChecking metrics: node 0$")
            yield screen.shows("the results take its place", rf"\A{controller(0)}: verified$",
                               r"\d failed")


def usage() -> Iterator[Result]:
    with fake_server.server(0, cache=True) as machine:
        machine.add_other_pmu("uncore_other_0", {"format/event": "config:0-7"})
        for arguments, status, text in (
                ("tda", 1, "no PMU is named 'tda'"),
                ("--only both", 2, "--only takes 'counters' or 'metrics'"),
                ("--only metrics --no-traffic", 2, "cannot be checked with --no-traffic"),
                ("--wait soon", 2, "--wait"),
                ("--report missing/file", 1, "cannot write missing/file"),
                ("--no-traffic tad", 3, "cannot load mmio_pmu_check: it is not installed"),
                ("uncore_other_0", 3, "no metric and no clock to try; its driver is not")):
            yield machine.expect(f"{_preload()} mmio-pmu check {arguments}", status, text,
                                 name=f"check {arguments}")
        yield machine.expect(f"{_preload()} FAKE_UID=1000 mmio-pmu check", 1, "needs root",
                             name="it needs root")
    with fake_server.server(0) as machine:
        yield machine.expect(f"{_preload()} mmio-pmu check", 3, "no PMU has one of our drivers",
                             name="a machine without PMUs is not verified")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("metrics", metrics)
    yield Check("folding", folding)
    yield Check("peaks", peaks)
    yield Check("usage", usage)
    if tier == "full":
        yield Check("progress", progress)
