# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu top` in tmux, on a made-up server."""

import html
import json
import os
import re
import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from lab.harness import tmux
from lab.harness.install import fake_server, fake_tables, top_picture
from lab.harness.install.fake_server import FakeServer, controller
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same
from lab.tests._screen import printed_screen

_COLOUR = re.compile(r"\x1b\[(?:\d+;)*3[0-8]")


def _top(at: FakeServer, arguments: str = "", variables: str = ""
         ) -> AbstractContextManager[tmux.Terminal]:
    """Afterwards, the screen says the exit status and whether the terminal's modes are back."""
    return tmux.terminal(
        "trap : INT; ulimit -c 0; modes=$(stty -g); echo earlier text\n"
        f"{variables} FAKE_PERF_STEP=1 sh -c 'echo $$ > pid; exec mmio-pmu top -I 250 {arguments}'"
        '\necho "status $?"; [ "$(stty -g)" = "$modes" ] && echo modes restored',
        at.top, at.environment)


def _shows(at: FakeServer, name: str, arguments: str, *patterns: str) -> Result:
    text = printed_screen(at, arguments)
    return Result(name, all(re.search(pattern, text, re.M) for pattern in patterns),
                  f"wanted {patterns}, got:\n{text}")


def overview() -> Iterator[Result]:
    with fake_server.server(48, 4, cache=True) as at, ExitStack() as stack:
        at.add_peaks(48, ["eth0", "nvme0n1", "eth1", "nvme1n1"])
        screen = stack.enter_context(_top(at, "--labels ports.json"))
        yield screen.shows(
            "memory, cache and PCIe by socket",
            r"^ SOCKET +MEMORY READ +MEMORY WRITE +CACHE HITS +PCIE IN +PCIE OUT\n"
            r" 0 +57\.60 GB/s\* +28\.80 GB/s\* +75\.00 %\* +4\.00 GB/s +400\.00 MB/s\n"
            r" 1 +60\.00 GB/s\* +30\.00 GB/s\* +6\.00 GB/s +600\.00 MB/s\n"
            r" total +117\.60 GB/s\* +58\.80 GB/s\* +75\.00 %\* +10\.00 GB/s +1\.00 GB/s$")
        yield screen.shows(
            "each socket's sum and the busiest of each kind, all at 80x24",
            r"^ socket 0 +86\.40 GB/s\* +14% ■+□·+ +▂{2,}\n socket 1 +90\.00 GB/s\* +15% ",
            r"^ Memory channels 1-\d of 48 .* 0\.0x to 2\.0x the mean .\n"
            r">ampere_mcu_pmu_47 +1 +7\.20 GB/s\* +28% ■+□+·+ +▃{2,}\n ampere_mcu_pmu_46 ",
            r"^ PCIe 1-\d of 8 .*\n nvme1n1 in +1 +4\.00 GB/s +13% ■+·+ ",
            r"^ Cache lookups .* scale 8\.00 M/s .*\n tad:slice7 +0 +8\.00 M/s +■{20,} ",
            r"\A(.*\n){22} \* rests on an assumption\n q quit .*zoom\n\Z")
        yield Result("it is in colour", bool(_COLOUR.search(screen.screen(colours=True))))
        pictured = {html.unescape(text) for text in
                    re.findall(r">([A-Za-z? ]+)\*?</text>", top_picture.PICTURE.read_text())}
        yield same("the README's picture has today's words; see make top-picture",
                   [text for text in pictured - {"example"} if text not in screen.screen()], [])

        for name, keys, *patterns in (
                ("scrolling", "End Up", r"\d+-48 of 48", r"^>ampere_mcu_pmu_1 .*\n .*pmu_0 "),
                ("sorting by name", "Home s", "by name", r"^>ampere_mcu_pmu_0 .*\n .*pmu_1 "),
                ("and by socket", "s", r"^>ampere_mcu_pmu_0 .*\n ampere_mcu_pmu_2 "),
                ("grouping by node", "g", "by node", "^ NODE ", r"^ node 1 +90\.00 GB/s"),
                ("reversed", "g s r", "traffic, reversed", r"^>ampere_mcu_pmu_0 "),
                ("zoom", "r z PageDown", r"of 48", r"^>ampere_mcu_pmu_(\d+) .*\n \* rests"),
                ("another panel", "z Tab Down", r"^>eth1 in "),
                ("a row", "Enter", r"^ pcie_inbound_bandwidth +3\.00 GB/s +100% measured",
                 r"^ Peak +31\.51 GB/s, from PCIe link$", r"^ Address +0x8e2000005000\n Socket +0$",
                 r"^ +3\.00 GB/s +█+$"),
                ("help", "?", r"^ Up, Down.*\n(.*\n)+ ! +Cannot be true"),
                ("notes", "a", r"\* memory_read_bandwidth: Assumes "),
                ("back, and pause", "q p", "PAUSED", "Memory channels")):
            screen.press(*keys.split())
            yield screen.shows(name, *patterns)

        paused = screen.screen()
        at.set_memory(controller(5), 25.6e9)
        at.remove(controller(6))
        yield Result("a paused screen stands still",
                     not eventually(lambda: screen.screen() != paused, 1))
        screen.press("p", "BTab", "Home")
        yield screen.shows("then it follows the traffic, and the bar is full at the peak",
                           r"^>ampere_mcu_pmu_5 +1 +25\.60 GB/s\* +100% ■{20,} +▂*▇+$")
        screen.press("End")
        yield screen.shows("what has gone is missing, not zero, and the footnote says why",
                           r"^ 0 +- +- ", r"^>ampere_mcu_pmu_6 +0 +- +the PMU was removed$",
                           r"^ - ampere_mcu_pmu_6: the PMU was removed  \* rests")
        at.add_controller(6, controller(60))
        at.set_memory(controller(60), 1e6)
        yield screen.shows("it keeps its line and history when it returns under another number",
                           r"^>ampere_mcu_pmu_60 +0 +1\.00 MB/s\* .*· ", "of 48", r"^ 0 +56\.90 ")

        for columns, rows in ((1, 1), (20, 5)):
            screen.resize(columns, rows)
            for key in ("Enter", "?", "Escape"):
                screen.press(key)
        yield screen.shows("it lives through a tiny window", r"\A mmio-pmu.*\n(.*\n){3} q quit")
        screen.resize(132, 80)
        yield screen.shows("it follows a resize", r"^ nvme1n1 in .{119}▂$",
                           r"^ ampere_mcu_pmu_5 (.*\n){47}>ampere_mcu_pmu_60 ")


def plain() -> Iterator[Result]:
    with fake_server.server(4) as at:
        for arguments, variables in (("", "LC_ALL=C TERM=vt100"), ("--ascii", "NO_COLOR=1")):
            with _top(at, arguments, variables) as screen:
                yield screen.shows(f"{variables} {arguments}",
                                   r"^>ampere_mcu_pmu_3 +1 +600\.00 MB/s\* #+=+ +%+$")
                text = screen.screen(colours=True)
                yield Result("has only ASCII and no colour",
                             text.isascii() and not _COLOUR.search(text), text)
        with _top(at, "-n 2") as screen:
            yield screen.shows("-n leaves the last screen", r"\Aearlier text\n mmio-pmu top ",
                               r"^>ampere_mcu_pmu_3 .* ▇▇$", r"^status 0\nmodes restored")


def names() -> Iterator[Result]:
    with fake_server.server(4, 2, cache=True) as at:
        yield _shows(at, "names get a panel each", "rd_rda_sent mcu_write_bandwidth",
                     r"^ total +15625000 +500\.00 MB/s\*$",
                     r"^ rd_rda_sent .*\n>ampere_mcu_pmu_3 +1 +6250000 ", r"^ mcu_write_bandwidth ")
        yield _shows(at, "a percentage is full at 100, and has slices on request",
                     "--per-slice llc_hit_ratio", r"^ tad:slice7 +0 +75\.00 %\* ■{21,23}·{7,8} ")

        at.write("same.json", json.dumps([{"pmu": "ampere_mcu_pmu", "label": "内存通道"}]))
        lines = re.findall(r"^.(内存通道.*?\d{3})\.00 MB/s|^ (mrvl.*\d)\.00 GB/s",
                           printed_screen(at, "--labels same.json"), re.M)
        yield same("PMUs that share a label keep a line each",
                   [wide[-3:] for wide, _ in lines if wide], ["600", "450", "300", "150"])
        yield same("and wide characters keep the columns in line",
                   len({len(wide) + 4 if wide else len(other) for wide, other in lines}), 1)

        at.add_peaks(4, ["eth0", "nvme0n1"])
        yield _shows(at, "--device shows only that one", "--labels ports.json --device nvme0n1",
                     r"^ pcie_inbound_bandwidth .*\n>nvme0n1.* 2\.00 GB/s +6% ",
                     r"\A(?![\s\S]*eth0)")
        yield _shows(at, "--per-device shows each", "--labels ports.json --per-device",
                     r"^>nvme0n1.* 2\.00 GB/s .*\n eth0.* 1\.00 GB/s ")
    with fake_server.server(0) as at:
        at.add_counting_pmu("arm_dmc620_10", {"identifier": "arm_dmc620", "caps/slices": "1",
                                              "events/clkdiv2_rdwr": "event=0x12",
                                              "fake/rates": "0x12 * * * 1e6"})
        yield _shows(at, "a controller that cannot tell reads from writes", "",
                     r"^ socket \S+ +64\.00 MB/s", r"^>arm_dmc620_10 .* 64\.00 MB/s\S* ■+ ")


def standing() -> Iterator[Result]:
    with fake_server.server(4) as at:
        def write(number: int, file: str, text: str) -> None:
            at.write(f"sys/bus/event_source/devices/{controller(number)}/{file}", f"{text}\n")

        at.add_cpus([(36, 0), (2364, 1)])
        at.write(fake_tables.DMI, fake_tables.smbios([
            fake_tables.Dimm(f"Bank {bank}", f"Socket {socket} DIMM {bank}")
            for socket in (0, 1) for bank in (0, 1)]))
        yield _shows(at, "sockets count from 0, and a share of an upper bound is at least that", "",
                     r"^ 1 \(2364\) +600\.00 MB/s", r"^ socket 0 \(36\) +600\.00 MB/s\* +≥1% ",
                     r"^>ampere_mcu_pmu_3 +1 ")
        yield _shows(at, "--per-node", "--per-node", r"^ node 1 +900\.00 MB/s")

        at.set_memory(controller(1), 9e10)
        write(2, "status", "down: no answer")
        yield _shows(at, "a dead device has no value, and one above the peak is marked", "",
                     r"^ ampere_mcu_pmu_2 +0 +- +the device is down$",
                     r"^ socket 1 \(2364\) +90\.60 GB/s\*! ", r"^ - .*down  ! impossible.*\n\Z")

        write(2, "status", "ok")
        at.set_memory(controller(1), 2e8)
        at.add_device("1000.pmu", "of:NpmuT(null)Cacme,mcu", "mmio_pmu_toy")
        at.add_device("2000.pmu", "of:NpmuT(null)Cacme,mcu")
        write(0, "platform_device", "1000.pmu")
        yield _shows(at, "a total says what it lacks", "", r"^ total +1\.00 GB/s\*\+ ",
                     r"^ \+ lacks 2000\.pmu")


def exits() -> Iterator[Result]:
    with fake_server.server(1) as at:
        for how, status in (("q", 0), ("C-c", 0), ("SIGTERM", 0), ("SIGHUP", 0), ("SIGQUIT", 131),
                            ("SIGSEGV", 139)):
            with _top(at) as screen:
                yield screen.shows("it starts", "Memory channels")
                if how.startswith("SIG"):
                    os.kill(int(at.read("pid")), signal.Signals[how])
                else:
                    screen.press(how)
                yield screen.shows(f"the terminal is restored after {how}",
                                   r"\Aearlier text$", rf"^status {status}\nmodes restored")
                yield same("with its cursor", screen.state("cursor_flag"), "1")
        with _top(at) as screen:
            yield screen.shows("it starts", "Memory channels")
        state = Path(f"/proc/{int(at.read('pid'))}/cwd")
        yield Result("it ends with its terminal", eventually(lambda: not state.exists()))

        yield at.expect("mmio-pmu top | cat; exit $PIPESTATUS", 1, "needs a terminal")
        for arguments, variables, message in (("", "TERM=dumb", "type 'dumb'"),
                                              ("", "TERM=nonesuch", "type 'nonesuch'"),
                                              ("nonesuch", "", "nonesuch"),
                                              ("", "SYSFS_PATH=.", "mmio-pmu: ")):
            with _top(at, arguments, variables) as screen:
                yield screen.shows(f"{variables} top {arguments}", message,
                                   r"^status 1\nmodes restored")


def check_jobs() -> Iterator[Job]:
    for check in (overview, plain, names, standing, exits):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
