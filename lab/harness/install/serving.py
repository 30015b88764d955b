# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu serve` on a made-up server and a free port of loopback, and Prometheus beside it."""

import http.client
import json
import re
import subprocess
import urllib.parse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab.harness import debian
from lab.harness.install.fake_server import FakeServer, controller_address
from lab.harness.process import LabError, eventually


def prometheus_program(name: str) -> Path:
    """The package is unpacked and not installed, so that it starts no service."""
    return debian.unpack("bookworm", debian.HOST, ["prometheus"]) / "usr/bin" / name


def request(port: int, path: str, method: str = "GET") -> tuple[int, str]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(method, path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def samples(text: str) -> dict[str, float]:
    return {series: float(value) for series, value in re.findall(r"^(\w.*) (\S+)$", text, re.M)}


def textfile(at: FakeServer, arguments: str = "", intervals: int = 1) -> str:
    """Return what is exported after so many intervals, of one second each."""
    done = at.run(f"FAKE_PERF_STEP=1 mmio-pmu serve -I 100 -n {intervals} --textfile once.prom "
                  f"{arguments}")
    if done.returncode:
        raise LabError(f"serve {arguments}: {done.stdout}")
    return at.read("once.prom")


def labels(number: int) -> str:
    """Return those of a memory controller."""
    return (f'pmu="ampere_mcu_pmu@{controller_address(number):x}",'
            f'node="{number % 2}",socket="{number % 2}"')


def bytes_read(number: int) -> str:
    return f"mmio_pmu_memory_read_bytes_total{{{labels(number)}}}"


@dataclass(frozen=True)
class Exporter:
    process: "subprocess.Popen[bytes]"
    port: int

    def scrape(self) -> dict[str, float]:
        return samples(request(self.port, "/metrics")[1])


def _announced_port(at: FakeServer, log: str, pattern: str) -> int:
    if not eventually(lambda: re.search(pattern, at.read(log))):
        raise LabError(f"no {pattern} in:\n{at.read(log)}")
    return int(re.findall(pattern, at.read(log))[0])


@contextmanager
def exporter(at: FakeServer, *arguments: str, program: Path | str = "mmio-pmu"
             ) -> Iterator[Exporter]:
    with at.background("serve", "--listen", "0", *arguments, program=program) as process:
        yield Exporter(process, _announced_port(at, "log", r"http://127\.0\.0\.1:(\d+)/metrics"))


@dataclass(frozen=True)
class Prometheus:
    port: int

    def query(self, expression: str) -> list[tuple[dict[str, str], float]]:
        """Return the labels and the value of each series; none while it is starting."""
        status, text = request(self.port,
                               f"/api/v1/query?{urllib.parse.urlencode({'query': expression})}")
        results: list[Any] = json.loads(text)["data"]["result"] if status == 200 else []
        return [(result["metric"], float(result["value"][1])) for result in results]


@contextmanager
def prometheus(at: FakeServer, target: Exporter) -> Iterator[Prometheus]:
    at.write("prometheus.yml", json.dumps({"scrape_configs": [{
        "job_name": "mmio-pmu", "scrape_interval": "1s",
        "static_configs": [{"targets": [f"127.0.0.1:{target.port}"]}]}]}))
    with open(at.top / "prometheus.log", "w") as log, subprocess.Popen(
            [prometheus_program("prometheus"), "--config.file=prometheus.yml",
             "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"],
            cwd=at.top, stdout=log, stderr=log) as process:
        try:
            yield Prometheus(_announced_port(at, "prometheus.log",
                                             r'"Listening on" address=127\.0\.0\.1:(\d+)'))
        finally:
            process.kill()
