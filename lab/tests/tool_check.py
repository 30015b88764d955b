# SPDX-License-Identifier: GPL-2.0-only
"""mmio-pmu check on the host: its usage, and the metrics against fake-memory.c's controllers."""

import json
import math
from collections.abc import Iterator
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
                        [0, 1], f"{controller(1)} (which is placed in node 1)")
        yield judge("a wrong factor shows as that ratio", 1, "read_bandwidth", "failed", 2, [3])
        yield judge("unseen traffic is no pass", 1, "write_bandwidth", "not testable", None, [],
                    "no PMU saw")
        yield judge("a full node is left alone", 2, "read_bandwidth", "not testable", None, [],
                    "cannot use its memory")
        yield Result("the report has the results",
                     len(json.loads(machine.read("report"))["metrics"]) == len(found))


def progress() -> Iterator[Result]:
    with fake_server.server(1) as machine:
        _add_memory(machine, 65536)
        with tmux.terminal(f"{_preload()} {_METRICS}", machine.top, machine.environment) as screen:
            yield screen.shows("a terminal shows progress", r"\AChecking metrics: node 0$")
            yield screen.shows("the results take its place", r"\AMetrics$", r"\d failed")


def usage() -> Iterator[Result]:
    with fake_server.server(0, cache=True) as machine:
        machine.add_other_pmu("uncore_other_0", {"format/event": "config:0-7"})
        for arguments, status, text in (
                ("tda", 1, "no PMU is named 'tda'"),
                ("--only both", 2, "--only takes 'counters' or 'metrics'"),
                ("--only metrics --no-traffic", 2, "cannot be checked with --no-traffic"),
                ("--wait soon", 2, "--wait"),
                ("--report missing/file", 1, "cannot write missing/file"),
                ("--only metrics", 0, "none of these PMUs has a formula"),
                ("uncore_other_0", 0, "not testable device its driver is not mmio-pmu's")):
            yield machine.expect(f"{_preload()} mmio-pmu check {arguments}", status, text,
                                 name=f"check {arguments}")
        yield machine.expect(f"{_preload()} FAKE_UID=1000 mmio-pmu check", 1, "needs root",
                             name="it needs root")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("metrics", metrics)
    yield Check("usage", usage)
    if tier == "full":
        yield Check("progress", progress)
