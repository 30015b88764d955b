# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu serve` on the host: its series, its limits, and what Prometheus makes of it."""

import functools
import json
import math
import re
import resource
import select
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from lab.harness import process
from lab.harness.install import fake_server, serving, tool
from lab.harness.install.fake_server import controller
from lab.harness.install.serving import bytes_read, exporter, labels, request, samples
from lab.harness.paths import TOP
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same

_MONITORING = TOP / "tools/monitoring"
_CONNECTIONS, _SECONDS = 64, 10
_OWN_METRICS = [
    {"MetricName": name, "MetricExpr": formula, "ScaleUnit": unit, "Unit": "ampere_mcu_pmu",
     "MetricGroup": "own"} for name, formula, unit in (
        ("dram.reads", "rd_rda_sent * 64 / 1e6 / duration_time", "1MB/s"),
        ("net_rate", "(wr_wra_sent - rd_rda_sent) / duration_time", "1/s"),
        ("write_share", "wr_wra_sent / rd_rda_sent", "100%"))]


def _lint(name: str, text: str) -> Result:
    done = process.run([serving.prometheus_program("promtool"), "check", "metrics"], input=text,
                       check=False)
    return same(f"promtool accepts {name}", (done.returncode, done.stdout), (0, ""))


def _seconds(found: dict[str, float], metric: str, number: int) -> float:
    return found[f'mmio_pmu_measured_seconds_total{{{labels(number)},metric="{metric}"}}']


def _rate(found: dict[str, float], series: str, metric: str, number: int) -> float:
    return float(f"{found[series] / _seconds(found, metric, number):.4g}")


def _standing(place: str, standing: str, reason: str, metric: str = "memory_read_bandwidth") -> str:
    return (f'mmio_pmu_standing{{{place}{"," * bool(place)}metric="{metric}",'
            f'standing="{standing}",reason="{reason}"}}')


def _family(found: dict[str, float], name: str) -> dict[str, float]:
    """Return a family's values by their labels."""
    return {series.partition("{")[2][:-1]: value for series, value in found.items()
            if series.startswith(f"mmio_pmu_{name}{{")}


def series() -> Iterator[Result]:
    with fake_server.server(2, 1, cache=True) as at:
        with exporter(at) as served:
            text = request(served.port, "/metrics")[1]
            yield _lint("the default series", text)
            yield same("the counters", re.findall(r"^# TYPE mmio_pmu_(\w+) counter", text, re.M), [
                "llc_hits_total", "llc_lookups_total", "measured_seconds_total",
                "memory_bytes_total", "memory_read_bytes_total", "memory_write_bytes_total",
                "pcie_inbound_bytes_total", "pcie_outbound_bytes_total"])
            yield same("bytes are the rate times the time",
                       _rate(samples(text), bytes_read(1), "memory_read_bandwidth", 1), 2e8)
            for line in ('mmio_pmu_assumption_info{metric="memory_read_bandwidth"} 1',
                         "# Note: Assumes ",
                         f'mmio_pmu_device_info{{{labels(1)},name="{controller(1)}"',
                         f'mmio_pmu_up{{pmu="{fake_server.port(0)}",node="0",socket="0"}} 1'):
                yield Result(line, line in text, text)
            yield same("only two pages, and only to read", [
                request(served.port, path, method)[0] for method, path in (
                    ("GET", "/-/healthy"), ("HEAD", "/metrics"), ("GET", "/"),
                    ("GET", "/metrics/x"), ("POST", "/metrics"))], [200, 200, 404, 404, 405])
            yield at.expect(f"mmio-pmu serve --listen {served.port}", 1, "already in use",
                            name="a port that is taken")
            served.process.terminate()
            yield same("SIGTERM ends it", served.process.wait(), 0)

        at.write("own.json", json.dumps(_OWN_METRICS))
        with exporter(at, "--metrics", "own.json", "--per-slice", "own", "llc_hit_rate") as served:
            text = request(served.port, "/metrics")[1]
            found = samples(text)
            yield _lint("a user's series", text)
            yield same("MB/s become bytes", _rate(
                found, f"mmio_pmu_dram_reads_bytes_total{{{labels(0)}}}", "dram.reads", 0), 1e8)
            writes = (found[f'mmio_pmu_events_total{{{labels(0)},event="wr_wra_sent"}}'] /
                      _seconds(found, "write_share", 0))
            yield Result("a ratio becomes its events", abs(writes - 781250) < 50, str(writes))
            share = found[f'mmio_pmu_value{{{labels(0)},metric="write_share"}}']
            yield same("and a gauge", round(share), 50)
            yield Result("a negative rate is impossible, and does not turn a counter back",
                         math.isnan(found[f"mmio_pmu_nets_total{{{labels(0)}}}"]) and
                         _standing(labels(0), "impossible", "out_of_range", "net_rate") in found,
                         text)
            yield same("slices take the place of their PMU",
                       re.findall(r'^mmio_pmu_llc_hits_total.*?(?:slice="(\d)")?}', text, re.M),
                       list("01234567"))
        for address in ("", "x", "65536", "::1:80", "127.0.0.1:"):
            yield at.expect(f"mmio-pmu serve --listen '{address}'", 2, "--listen takes")
        yield at.expect("mmio-pmu serve --listen 0 llc_hit_rat", 1, "llc_hit_rate")
        yield at.expect("mmio-pmu serve --textfile absent/file", 1, "cannot write absent/file")


def changes() -> Iterator[Result]:
    """The installed files are replaced first, as by an upgrade."""
    with fake_server.server(0) as at:
        shutil.copytree(tool.for_host() / "usr", at.top / "usr")
        with exporter(at, "-I", "100", program=at.top / "usr/bin/mmio-pmu") as served:
            seen: list[dict[str, float]] = []

            def comes(name: str, series: str, least: float = 0) -> Result:
                def has_come() -> bool:
                    seen.append(served.scrape())
                    return seen[-1].get(series, -1) > least
                return Result(name, eventually(has_come), f"{seen[-1]}\n{at.read('log')}")

            def add(number: int, name: str) -> None:
                at.add_controller(number, name)
                at.set_memory(name, 1e9)

            yield comes("it starts without a PMU", "mmio_pmu_last_read_timestamp_seconds")
            shutil.rmtree(at.top / "usr")
            shutil.copytree(tool.for_host() / "usr", at.top / "usr")
            for number in (0, 1):
                add(number, controller(number))
            yield comes("after an upgrade, it takes up a PMU that appears", bytes_read(1), 5e8)

            for number in (0, 1):
                at.remove(controller(number))
            up = f"mmio_pmu_up{{{labels(1)}}}"
            yield Result("one that has gone is down", eventually(lambda: not served.scrape()[up]))
            yield Result("and its counter has no value", math.isnan(served.scrape()[bytes_read(1)]))
            before = seen[-1][bytes_read(1)]
            add(1, controller(0))
            yield comes("under another number, its series goes on", bytes_read(1), before)
            yield same("and it is up again",
                       {name: value for name, value in seen[-1].items() if "_up{" in name},
                       {f"mmio_pmu_up{{{labels(0)}}}": 0, up: 1})
            values = [found[bytes_read(1)] for found in seen if found.get(bytes_read(1), 0) > 0]
            yield same("it never went backwards", values, sorted(values))


def gaps() -> Iterator[Result]:
    """Two controllers move the same, so after each fault of one their counters must agree."""
    with fake_server.server(2) as at:
        name = controller(1)
        at.set_memory(controller(0), 1.28e10)
        at.set_memory(name, 1.28e10)
        at.write(f"sys/bus/event_source/devices/{name}/fake/counters", "4\n")

        def write(file: str, text: str) -> None:
            at.write(f"sys/bus/event_source/devices/{name}/{file}", f"{text}\n")

        def come_back() -> None:
            at.add_controller(1, ".draft")
            at.set_memory(".draft", 1.28e10)
            at.pmu(".draft").rename(at.pmu(controller(7)))

        at.write("stepped", '#!/bin/sh\nFAKE_PERF_STEP=1 exec mmio-pmu "$@"\n')
        (at.top / "stepped").chmod(0o755)
        with exporter(at, "-I", "100", "memory_read_bandwidth", program="./stepped") as served:
            seen: list[dict[str, float]] = []

            def comes(test: Callable[[dict[str, float]], bool]) -> bool:
                def has_come() -> bool:
                    seen.append(served.scrape())
                    return test(seen[-1])
                return eventually(has_come)

            comes(lambda found: found[bytes_read(1)] > 0)
            faults: tuple[tuple[str, Callable[[], None], Callable[[], None]], ...] = (
                    ("down", lambda: write("status", "down: no answer"),
                     lambda: write("status", "ok")),
                    ("no_counter", lambda: write("fake/pinned", "4"),
                     lambda: write("fake/pinned", "0")),
                    ("reset", lambda: at.set_memory(name, -1e6),
                     lambda: at.set_memory(name, 1.28e10)),
                    ("gone", lambda: at.remove(name), come_back))
            for reason, fail, mend in faults:
                fail()
                told = comes(lambda found: _standing(labels(1), "missing", reason) in found)
                yield Result(f"{reason}: the reason is exported", told, str(seen[-1]))
                yield same("it is not up, and has no value",
                           (_family(seen[-1], "up"), str(seen[-1][bytes_read(1)])),
                           ({labels(0): 1, labels(1): 0}, "nan"))
                mend()
                comes(lambda found: found[bytes_read(1)] > 0)
                yield same("then it is up, and the gap is filled",
                           (_family(seen[-1], "up"), round(seen[-1][bytes_read(1)] / 1e8)),
                           ({labels(0): 1, labels(1): 1}, round(seen[-1][bytes_read(0)] / 1e8)))
            yield Result("the gaps do not count as measured",
                         _seconds(seen[-1], "memory_read_bandwidth", 1) <=
                         _seconds(seen[-1], "memory_read_bandwidth", 0) - 4, str(seen[-1]))


def places() -> Iterator[Result]:
    with fake_server.server(4, 2) as at:
        at.write("same.json", json.dumps([{"pmu": "ampere_mcu_pmu", "label": "DRAM"}]))
        found = samples(serving.textfile(at, "--labels same.json", 2))
        yield same("PMUs that share a label stay apart", _family(found, "memory_read_bytes_total"),
                   {labels(number): 2 * (number + 1) * 1e8 for number in range(4)})
        yield same("the label is in device_info alone",
                   [series.partition("{")[0] for series in found if "DRAM" in series],
                   ["mmio_pmu_device_info"] * 4)
        at.write("odd.json", json.dumps([{"pmu": controller(0), "label": 'a"b\\c\n\x1b'}]))
        text = serving.textfile(at, "--labels odd.json")
        yield _lint("a label with quotes and controls", text)
        yield Result("which stay text", r'label="a\"b\\c\\x0a\\x1b"' in text, text)
        yield same("without a source there is no peak", [s for s in found if "peak" in s], [])

        at.add_peaks(4, ["eth0", "nvme0n1"])
        text = serving.textfile(at, "--labels ports.json")
        ports = [f'pmu="{fake_server.port(n)}",node="{n}",socket="{n}"' for n in range(2)]
        yield _lint("the peaks", text)
        yield same("each socket's memory has its peak",
                   _family(samples(text), "memory_peak_bytes_per_second"),
                   {f'socket="{socket}",bound="exact"': 51.2e9 for socket in range(2)})
        yield same("and each link", {
            place: round(peak / 1e8) for place, peak in
            _family(samples(text), "pcie_peak_bytes_per_second").items()
        }, {f'{place},bound="exact"': 315 for place in ports})

        found = samples(serving.textfile(at, "--labels ports.json --device nvme0n1"))
        device = f'{ports[1]},device="0001:01:00.0"'
        yield same("--device exports only that one", _family(found, "pcie_inbound_bytes_total"),
                   {device: 2e9})
        yield same("and names it", [place.partition(",scope")[0] for place in _family(
            found, "pci_device_info")], [f'{device},name="nvme0n1"'])
        yield at.expect("mmio-pmu serve --listen 0 --device eth9", 1, "eth9")

        at.set_memory(controller(0), 9e10)
        found = samples(serving.textfile(at))
        yield Result("a value above the peak is impossible, and is not counted",
                     _standing(labels(0), "impossible", "above_peak") in found and
                     math.isnan(found[bytes_read(0)]), str(found))

    with fake_server.server(1) as at:
        at.add_device("1000.pmu", "of:NpmuT(null)Cacme,mcu", "mmio_pmu_toy")
        at.add_device("2000.pmu", "of:NpmuT(null)Cacme,mcu")
        (at.pmu(controller(0)) / "platform_device").write_text("1000.pmu\n")
        found = samples(serving.textfile(at))
        yield same("a device without a driver is not up", _family(found, "up"),
                   {labels(0): 1, 'pmu="2000.pmu"': 0})
        yield Result("and the total is partial", _standing("", "partial", "no_driver") in found,
                     str(found))


def refreshes() -> Iterator[Result]:
    with fake_server.server(1) as at, exporter(at) as served:
        start = time.monotonic()
        pages: set[float] = set()
        while len(pages) < 3:
            pages.add(served.scrape()["mmio_pmu_last_read_timestamp_seconds"])
            time.sleep(0.02)
        seconds = time.monotonic() - start
        yield Result("eager scrapes get a new page once a second", seconds >= 1.9, str(seconds))


def textfile() -> Iterator[Result]:
    with fake_server.server(2) as at, at.background("serve", "-I", "100", "--textfile",
                                                    "file.prom") as served:
        def counted() -> float:
            return samples(at.read("file.prom")).get(bytes_read(0), 0)

        yield Result("the file has the same series", eventually(counted), at.read("log"))
        yield _lint("it", at.read("file.prom"))
        yield same("it does not listen", at.read("log"), "")
        before, most = counted(), resource.RLIM_INFINITY
        resource.prlimit(served.pid, resource.RLIMIT_FSIZE, (500, most))
        yield Result("a file that cannot be renewed is removed",
                     eventually(lambda: not list(at.top.glob("file.prom*"))))
        resource.prlimit(served.pid, resource.RLIMIT_FSIZE, (most, most))
        yield Result("and comes back with the count going on",
                     eventually(counted) and counted() > before)
        served.terminate()
        yield same("it is removed at the end", (served.wait(), list(at.top.glob("file.prom*"))),
                   (0, []))


def other_files() -> Iterator[Result]:
    with fake_server.server(1) as at:
        at.write("run.json", "an earlier run\n")
        yield at.expect("mmio-pmu serve --textfile run.json", 1, "will not replace run.json")
        yield same("it is as it was", at.read("run.json"), "an earlier run\n")

        at.write("file.prom", "# HELP mmio_pmu_value As stat --prometheus left it.\n")
        with at.background("serve", "-I", "100", "--textfile", "file.prom") as served:
            yield Result("the textfile of an earlier release is taken over",
                         eventually(lambda: bytes_read(0) in at.read("file.prom")), at.read("log"))

            def is_refused() -> bool:
                shutil.copy(at.top / "run.json", at.top / "copy")
                (at.top / "copy").rename(at.top / "file.prom")
                return "cannot write file.prom" in at.read("log")

            yield Result("a file that is put in its place is noticed", eventually(is_refused))
            served.terminate()
            served.wait()
        yield same("and outlives the exporter", at.read("file.prom"), "an earlier run\n")


def idle_clients() -> Iterator[Result]:
    with fake_server.server(1) as at, exporter(at) as served, ExitStack() as stack:
        crowd = [stack.enter_context(socket.create_connection(("127.0.0.1", served.port), 60))
                 for _ in range(2 * _CONNECTIONS)]
        yield Result("a scrape is answered", bytes_read(0) in served.scrape())
        closed = select.select(crowd, [], [], 0)[0]
        yield same("the oldest clients made room for it, and none had to time out",
                   sorted(crowd.index(client) for client in closed), [*range(_CONNECTIONS + 1)])


def slow_clients() -> Iterator[Result]:
    with fake_server.server(1) as at, exporter(at) as served, ExitStack() as stack:
        def connect() -> socket.socket:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", served.port), 60))
            client.sendall(b"GET /metrics HTTP/1.1\r\nX-Slow: ")
            return client

        def is_dropped() -> bool:
            with suppress(OSError):
                return not slow.send(b".")
            return True

        start = time.monotonic()
        slow, silent = connect(), connect()
        before = served.scrape()[bytes_read(0)]
        yield Result("counting and scraping go on beside a slow client", eventually(
            lambda: served.scrape()[bytes_read(0)] > before, _SECONDS) and not is_dropped())
        yield Result("a client that trickles is dropped at the stated time",
                     eventually(is_dropped) and time.monotonic() - start >= _SECONDS)
        yield same("so is one that is silent", silent.recv(1), b"")
        yield Result("what was counted meanwhile is there",
                     served.scrape()[bytes_read(0)] >= 1e8 * _SECONDS)


def prometheus() -> Iterator[Result]:
    dashboard = json.loads((_MONITORING / "dashboard.json").read_text())
    with fake_server.server(4, 2, cache=True) as at, ExitStack() as stack:
        at.add_peaks(4, ["eth0", "eth1"])
        at.write("own.json", json.dumps([{"pmu": "ampere_mcu_pmu", "label": "DRAM"}]))
        at.write(f"sys/bus/event_source/devices/{controller(1)}/fake/counters", "4\n")
        served = stack.enter_context(exporter(at, "--labels", "ports.json", "--labels", "own.json"))
        server = stack.enter_context(serving.prometheus(at, served))
        yield Result("it scrapes", eventually(lambda: server.query("count_over_time(up[1m]) > 9")),
                     at.read("prometheus.log"))
        for query, want in (
                ('sum(rate(mmio_pmu_memory_read_bytes_total{socket="1"}[8s]))', 2e8 + 4e8),
                ("sum(increase(mmio_pmu_pcie_inbound_bytes_total[8s]))", 8 * (1e9 + 2e9)),
                ("rate(mmio_pmu_llc_hits_total[8s]) / rate(mmio_pmu_llc_lookups_total[8s])", 0.75),
                ("min(rate(mmio_pmu_measured_seconds_total[8s]))", 1)):
            # On a loaded host, a scrape can be late for the time that Prometheus gives it.
            yield Result(f"{query} is {want:g}", eventually(lambda: [
                math.isclose(value, want, rel_tol=0.02) for _, value in server.query(query)
            ] == [True]), str(server.query(query)))
        for panel in dashboard["panels"]:
            for target in panel["targets"]:
                query = (target["expr"].replace("$instance", f"127.0.0.1:{served.port}")
                         .replace("$__rate_interval", "8s"))
                found = server.query(query)
                named = re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))
                sound = all(math.isfinite(value) and {*named} <= {*has} for has, value in found)
                yield Result(f"{panel['title']} has data for {target['refId']}",
                             bool(found) and sound, f"{query}: {found}")
        machines = re.findall(r"label_values\((\w+), instance\)", json.dumps(dashboard))[0]
        yield same("the dashboard finds the machine",
                   [has["instance"] for has, _ in server.query(machines)],
                   [f"127.0.0.1:{served.port}"])

        pinned = f"sys/bus/event_source/devices/{controller(1)}/fake/pinned"
        query = 'sum(rate(mmio_pmu_memory_read_bytes_total{socket="1"}[8s]))'
        at.write(pinned, "4\n")
        yield Result("while a PMU is shut out, its socket has no rate", eventually(
            lambda: [str(value) for _, value in server.query(query)] == ["nan"]))
        for name in sorted(set(re.findall(r"mmio_pmu_\w+",
                                          (_MONITORING / "alerts.yml").read_text()))):
            yield Result(f"the alerts' {name} exists", bool(server.query(name)))
        at.write(pinned, "0\n")
        eventually(lambda: server.query(f"{query} > 0"))
        rates = [value for _, value in server.query(query)]
        yield Result("and afterwards no dip", len(rates) == 1 and not rates[0] < 0.9 * 6e8,
                     str(rates))


def alerts() -> Iterator[Result]:
    tests = Path(__file__).with_name("alerts-test.yml")
    done = process.run([serving.prometheus_program("promtool"), "test", "rules", tests],
                       check=False)
    yield Result("promtool's rule tests", not done.returncode, done.stdout)
    for name in re.findall(r"alert: (\w+)", (_MONITORING / "alerts.yml").read_text()):
        yield Result(f"{name} is seen to fire",
                     f"alertname: {name}\n        exp_alerts:" in tests.read_text())


def memory(pmus: int) -> Iterator[Result]:
    scrapes = 10_000
    program = tool.optimised_for_host() / "usr/bin/mmio-pmu"
    with fake_server.server(pmus) as at, exporter(at, "-I", "100", program=program) as served:
        def kib_after(count: int) -> int:
            for _ in range(count):
                request(served.port, "/metrics")
            return int(re.findall(r"VmHWM:\s+(\d+)",
                                  Path(f"/proc/{served.process.pid}/status").read_text())[0])

        early, late = kib_after(scrapes // 5), kib_after(scrapes - scrapes // 5)
        yield Result(f"memory goes from {early} to {late} KiB over {scrapes} scrapes",
                     late <= early * 1.03)


def check_jobs() -> Iterator[Job]:
    for check in (series, changes, gaps, places, textfile, other_files, idle_clients):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    yield from check_jobs()
    for check in (refreshes, slow_clients, prometheus, alerts):
        yield Check(check.__name__, check)
    yield Check("memory", functools.partial(memory, 200 if tier == "full" else 2))
