# SPDX-License-Identifier: GPL-2.0
"""What `mmio-pmu stat` shows and writes, on a made-up server."""

import json
import platform
import re
import resource
import time
from collections.abc import Iterator
from datetime import datetime

from lab.harness import debian, tmux
from lab.harness.install import fake_server, tool
from lab.harness.install.fake_server import controller
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same

_EXACT = "FAKE_PERF_STEP=1"


def terminal() -> Iterator[Result]:
    with fake_server.server(48, 4, cache=True) as at:
        script = f"{_EXACT} mmio-pmu stat -I 200"
        with tmux.terminal(f"{_EXACT} mmio-pmu stat pem_inbound_bandwidth -- true", at.top,
                           at.environment) as screen:
            yield screen.shows("a table drops its last columns, and does not wrap",
                               r"\AMETRIC.*MEASURED SOCKET\n(pem_in.*100% +\d\n){4}pem_in.* total")
        with tmux.terminal(f"{script} -I 10 -n 25 --line mcu_read_bandwidth tad_hit_ratio",
                           at.top, at.environment) as screen:
            yield screen.shows(
                "one line an interval, with the headings again on each screen",
                r"100\n +mcu_read +tad_hit\ntime +bandwidth +ratio measured\n +MB/s\* +%\* +%\n"
                r"(\d\d:\d\d:\d\d +117600\.0 +75\.0 +100\n){5}\n*\Z")
        yield same("a pipe gets the headings once", len(at.run(
            "mmio-pmu stat -I 10 -n 30 --line tad_hit_ratio").stdout.splitlines()), 33)


def one_line() -> Iterator[Result]:
    with fake_server.server(2, 1, cache=True) as at:
        stat = f"{_EXACT} mmio-pmu stat -I 10 -n 1 --line"
        lines = at.run(stat).stdout.splitlines()
        yield same("by default: memory, cache and PCIe", lines[3].split()[1:],
                   ["300.0", "150.0", "75.0", "1000.0", "100.0", "100"])
        yield Result("which fit 80 columns", max(map(len, lines)) <= 80, "\n".join(lines))
        yield at.expect(f"{stat} --per-socket memory_read_bandwidth", 0,
                        "socket0 MB/s* socket1 MB/s*", "100.0 200.0 100")


def new_pmu() -> Iterator[Result]:
    with fake_server.server(1) as at:
        with at.background("stat", "-I", "20", "--json", "-o", "run", "memory_read_bandwidth"):
            eventually(lambda: at.read("run"))
            at.add_controller(1)
            at.set_memory(controller(1), 64e9)
            yield Result("a long run takes it up",
                         eventually(lambda: at.read("run").count(controller(1)) > 30))
        yield Result("and its report has it, for part of the time", bool(re.search(
            rf"{controller(1)} .* 64\.00 GB/s +\d?\d%", at.run("mmio-pmu report run all").stdout)))


def help_pages() -> Iterator[Result]:
    debian.install("man-db")
    share = tool.for_host() / "usr/share"
    with fake_server.server(0) as at:
        for command in ("top", "report", "serve"):
            options = re.findall(r"^ +(?:-\w, )?(--[\w-]+)",
                                 at.run(f"mmio-pmu {command} --help").stdout, re.M)
            page = f"man --warnings=w -l {share}/man/man1/mmio-pmu-{command}.1"
            yield at.expect(f'[ -z "$({page} 2>&1 >/dev/null)" ]', 0, name=f"man {command}")
            text = at.run(f"MANWIDTH=200 {page}").stdout
            yield same("it has every option", [each for each in options if each not in text], [])
            yield same(f"the completion of {command}", at.run(
                f". {share}/bash-completion/completions/mmio-pmu; COMP_CWORD=2;"
                f"COMP_WORDS=(mmio-pmu {command} -); _mmio_pmu mmio-pmu;"
                "echo ${COMPREPLY[*]}"
            ).stdout.split(), options)


def json_members() -> Iterator[Result]:
    with fake_server.server(2) as at:
        at.write("sys/class/dmi/id/product_name", "Toy Server\n")
        before = time.time()
        report = json.loads(at.run(
            f"TZ=EAST-9 {_EXACT} mmio-pmu stat --json mcu_read_bandwidth -- true 'a b'").stdout)
        date = datetime.strptime(report["date"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()
        yield Result("the wall-clock time", before - 0.001 <= date <= time.time(), report["date"])
        yield same("the machine", report["machine"], {
            "hostname": platform.node(), "model": "Toy Server", "kernel": platform.release(),
            "architecture": platform.machine()})
        yield same("the program, without its arguments", report["command"], ["true"])
        metric = report["metrics"][0]
        yield same("the formula", (metric["formula"], metric["scale"]),
                   ("rd_rda_sent * 64 / duration_time", 1))
        yield same("the raw counts", metric["pmus"][1]["counts"],
                   {"rd_rda_sent": {"count": 2e8 / 64, "enabled": 1e9, "running": 1e9}})
        yield at.expect("ln -s /bin/true $'\\xff'; mmio-pmu stat --json mcu_clock -- ./$'\\xff' |"
                        " mmio-pmu report -", 0, "Toy Server", name="a program that is not UTF-8")


def full_disk() -> Iterator[Result]:
    """A limit on the size of files stands in for it, since that can be lifted again."""
    def limit_files(pid: int, size: int) -> None:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with fake_server.server(2) as at:
        with at.background("stat", "-I", "20", "--json", "-o", "run", controller(0)) as stat:
            yield Result("it reports", eventually(lambda: at.read("run")), at.read("log"))
            limit_files(stat.pid, len(at.read("run")) + 10_000)
            yield Result("it warns", eventually(lambda: "keep trying" in at.read("log")))
            kept = at.read("run").count("\n")
            limit_files(stat.pid, resource.RLIM_INFINITY)
            yield Result("it goes on once there is room", eventually(
                lambda: at.read("run").count("\n") > kept + 2))
            stat.terminate()
            yield same("the status tells of the loss", stat.wait(), 1)
        yield Result("and so does a message", "reports could not be written" in at.read("log"))
        yield same("one warning", at.read("log").count("cannot write"), 1)
        yield Result("every line is whole", all(map(json.loads, at.read("run").splitlines())))
        yield at.expect("mmio-pmu stat -I 10 -o /dev/full", 1, "cannot write /dev/full")


def check_jobs() -> Iterator[Job]:
    for check in (terminal, one_line, new_pmu, help_pages, json_members, full_disk):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
