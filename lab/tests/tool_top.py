# SPDX-License-Identifier: GPL-2.0
"""`mmio-pmu top` in tmux, on a made-up server."""

import html
import os
import re
import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from lab.harness import tmux
from lab.harness.install import fake_server, top_picture
from lab.harness.install.fake_server import FakeServer, controller
from lab.harness.process import eventually
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same

_COLOUR = re.compile(r"\x1b\[(?:\d+;)*3[0-8]")


def _top(at: FakeServer, arguments: str = "", variables: str = ""
         ) -> AbstractContextManager[tmux.Terminal]:
    """Afterwards, the screen says the exit status and whether the terminal's modes are back."""
    return tmux.terminal(
        "trap : INT; ulimit -c 0; modes=$(stty -g); echo earlier text\n"
        f"{variables} FAKE_PERF_STEP=1 sh -c 'echo $$ > pid; exec mmio-pmu top -I 250 {arguments}'"
        '\necho "status $?"; [ "$(stty -g)" = "$modes" ] && echo modes restored',
        at.top, at.environment)


def overview() -> Iterator[Result]:
    with fake_server.server(48, 4, cache=True) as at, _top(at) as screen:
        yield screen.shows(
            "memory, cache and PCIe by socket",
            r"MEMORY READ\* +MEMORY WRITE\* +CACHE HITS\* +PCIE IN\*? +PCIE OUT\*?\n"
            r" socket 0 +57\.60 GB/s +28\.80 GB/s +75\.00 % +4\.00 GB/s +400\.00 MB/s\n"
            r" socket 1 +60\.00 GB/s +30\.00 GB/s +- +6\.00 GB/s +600\.00 MB/s\n"
            r" total +117\.60 GB/s +58\.80 GB/s +75\.00 % +10\.00 GB/s +1\.00 GB/s$")
        yield screen.shows(
            "the busiest of each kind, with bar, history and unevenness, all at 80x24",
            r"^ Memory channels\* 1-\d of 48 .* 0\.0x to 2\.0x the mean .\n"
            r">ampere_mcu_pmu_47 +1 +7\.20 GB/s ■{11}□{5} +▇{2,} +100%\n ampere_mcu_pmu_46 ",
            r"^ PCIe ports.* 0\.4x to 1\.6x the mean .\n mrvl\S+8e3000005000 +1 +4\.40 GB/s ■+□ ",
            r"^ Cache slices.*\n tad:slice7 +0 +8\.00 M/s ■{16} ",
            r"\A(.*\n){23} q quit .*ions\n\Z")
        yield Result("it is in colour", bool(_COLOUR.search(screen.screen(colours=True))))
        pictured = {html.unescape(text) for text in
                    re.findall(r">([A-Za-z? ]+)\*?</text>", top_picture.PICTURE.read_text())}
        yield same("the README's picture has today's words; see make top-picture",
                   [text for text in pictured - {"example"} if text not in screen.screen()], [])

        for name, keys, *patterns in (
                ("scrolling", "End Up", r"\d+-48 of 48", r"^>ampere_mcu_pmu_1 .*\n .*pmu_0 "),
                ("sorting by name", "Home s", "by name", r"^>ampere_mcu_pmu_0 .*\n .*pmu_1 "),
                ("and by socket", "s", r"^>ampere_mcu_pmu_0 .*\n ampere_mcu_pmu_2 "),
                ("reversed", "s r", "traffic, reversed", r"^>ampere_mcu_pmu_0 "),
                ("zoom", "r z PageDown", r"2-21 of 48", r"^>ampere_mcu_pmu_27 .*\n q quit"),
                ("another panel", "z Tab Down", r"^>mrvl\S+8e2000005000 "),
                ("a row", "Enter", r"^ pcie_inbound_bandwidth +3\.00 GB/s +100% measured",
                 r"^ Address +0x8e2000005000\n Socket +0$", r"^ +3\.30 GB/s +█+$"),
                ("help", "?", r"^ Up, Down.*\n(.*\n)+ ! +Cannot be true"),
                ("assumptions", "a", r"\* memory_read_bandwidth: Assumes "),
                ("back, and pause", "q p", "PAUSED", "Memory channels")):
            screen.press(*keys.split())
            yield screen.shows(name, *patterns)

        paused = screen.screen()
        at.set_memory(controller(5), 9e10)
        at.remove(controller(6))
        at.add_controller(49)
        yield Result("a paused screen stands still",
                     not eventually(lambda: screen.screen() != paused, 1))
        screen.press("p", "BTab", "Home")
        yield screen.shows("then it follows the traffic, and a new PMU",
                           r"^>ampere_mcu_pmu_5 +1 +90\.00 GB/s ■{16} +▂*▇+ ", "of 49")
        screen.press("End")
        yield screen.shows("what has gone is missing, not zero", r"^ socket 0 +- +- ",
                           r"^>ampere_mcu_pmu_6 +0 +- +▂*  +0%")

        for columns, rows in ((1, 1), (20, 5)):
            screen.resize(columns, rows)
            for key in ("Enter", "?", "Escape"):
                screen.press(key)
        yield screen.shows("it lives through a tiny window", r"\A mmio-pmu.*\n(.*\n){3} q quit")
        screen.resize(132, 72)
        yield screen.shows("it follows a resize", r"^ mrvl_pcie_rc_pmu_8e3000005000 .{97}100%$",
                           r"^ ampere_mcu_pmu_5 (.*\n){48}>ampere_mcu_pmu_6 ")


def plain() -> Iterator[Result]:
    with fake_server.server(4) as at:
        for arguments, variables in (("", "LC_ALL=C TERM=vt100"), ("--ascii", "NO_COLOR=1")):
            with _top(at, arguments, variables) as screen:
                yield screen.shows(f"{variables} {arguments}",
                                   r"^>ampere_mcu_pmu_3 +1 +600\.00 MB/s #+=+ +%+ +100%$")
                text = screen.screen(colours=True)
                yield Result("has only ASCII and no colour",
                             text.isascii() and not _COLOUR.search(text), text)
        with _top(at, "rd_rda_sent mcu_write_bandwidth") as screen:
            yield screen.shows("names get a panel each", r"^ total +15625000 +500\.00 MB/s$",
                               r"^ rd_rda_sent .*\n>ampere_mcu_pmu_3 +1 +6250000 ",
                               r"^ mcu_write_bandwidth\* ")
    with fake_server.server(0) as at:
        at.add_counting_pmu("arm_dmc620_10", {"identifier": "arm_dmc620", "caps/slices": "1",
                                              "events/clkdiv2_rdwr": "event=0x12",
                                              "fake/rates": "0x12 * * * 1e6"})
        with _top(at) as screen:
            yield screen.shows("a controller that cannot tell reads from writes",
                               r"^ +MEMORY\* ", r"^>arm_dmc620_10 .* 64\.00 MB/s ■")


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
    for check in (overview, plain, exits):
        yield Check(check.__name__, check)


def jobs(tier: Tier) -> Iterator[Job]:
    return check_jobs()
