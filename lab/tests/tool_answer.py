# SPDX-License-Identifier: GPL-2.0
"""What `mmio-pmu stat` answers when it is given no names, and shares of the peak."""

import json
from collections.abc import Iterator

from lab.harness import tmux
from lab.harness.install import fake_server, fake_sysfs
from lab.harness.install.fake_server import controller
from lab.harness.install.fake_tables import DMI, channels, smbios
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import tool_devices
from lab.tests._recordings import same
from lab.tests._stat import STAT, report, totals

_ONCE = "FAKE_PERF_STEP=2 mmio-pmu stat"


def sockets() -> Iterator[Result]:
    with fake_server.server(32, 4, cache=True) as at:
        at.write(DMI, smbios(channels(2, 16)))
        for cpu, socket in enumerate((36, 2364)):
            at.write(f"sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id", f"{socket}\n")
        with tmux.terminal(f"{_ONCE} -- true", at.top, at.environment) as screen:
            yield screen.shows(
                "a line for each socket, and one of footnotes",
                r"\A +MEMORY .*\nSOCKET .* OUT\n"
                r"0 \(36\) +25\.6G +12\.8G +38\.4G +76\.8G +9\.4% +4\.65G #30 75\.0% 4\.00G +400M\n"
                r"1 \(2364\) +27\.2G +13\.6G +40\.8G +81\.6G +10\.0% +4\.80G #31 +6\.00G +600M\n"
                r"total +52\.8G .*\n\* rests on .*\n.* s elapsed; rates are in B/s$")
        series = {each["name"]: each for each in report(at, "")}
        yield same("a recording has the common names", list(series), [
            "memory_read_bandwidth", "memory_write_bandwidth", "memory_bandwidth",
            "memory_utilization", "llc_hit_ratio", "pcie_inbound_bandwidth",
            "pcie_outbound_bandwidth"])
        yield same("and perf's numbers of the sockets",
                   [each["socket"] for each in series["memory_bandwidth"]["sockets"]], [36, 2364])
        yield at.expect(f"{STAT} --per-node", 0, "NODE", "0 25.6G", "1 27.2G")
        yield at.expect(f"{STAT} --per-socket llc_hit_ratio", 0, "tad 75.00", "socket0 75.00")

    with fake_server.server(4) as at:
        yield at.expect(STAT, 0, f"0 400 MB/s 200 MB/s 600 MB/s 450 MB/s {controller(2)}",
                        name="with room, values have their units")


def groups() -> Iterator[Result]:
    with fake_server.server(1, 1) as at:
        yield Result("bandwidth has the common names", {
            "memory_bandwidth", "pcie_inbound_bandwidth", "mcu_read_bandwidth"
        } <= set(totals(at, "bandwidth")))
        yield Result("all has every metric", {
            "memory_bandwidth", "mcu_clock", "pem_inbound_bandwidth"} <= set(totals(at, "all")))
        at.write("m.json", json.dumps([{"MetricName": "mine", "MetricExpr": "rd_rda_sent * 64",
                                        "Unit": "ampere_mcu_pmu"}]))
        yield same("--metrics gives that file's", totals(at, "--metrics m.json"), {"mine": 1e8})

    with fake_sysfs.empty() as at:
        at.add_counting_pmu("toy_pmu_0", {"fake/rates": "1 * * * 7"})
        at.write(".config/mmio-pmu/metrics/m.json",
                 json.dumps([{"MetricName": "toy", "MetricExpr": "reads", "Unit": "toy_pmu"}]))
        yield same("a machine without common names gives what it has", totals(at, ""), {"toy": 7})


def peaks() -> Iterator[Result]:
    with fake_server.server(2) as at:
        yield Result("with no source there is no share", "memory_utilization" not in totals(at, ""))
        yield at.expect(f"{STAT} memory_utilization", 1, "nothing tells the peak")

        at.write(".config/mmio-pmu/pmus.json", '[{"pmu": "ampere_mcu_pmu*", "peak": "1 GB/s"}]')
        yield same("the share of both directions", totals(at, "memory_utilization"),
                   {"memory_utilization": 22.5})
        at.set_memory(controller(0), 1.2e9)
        for series in report(at, "memory_bandwidth memory_utilization"):
            yield same(f"{series['name']} above the peak is impossible, and so is its total", [
                each.get("reason") for each in (*series["pmus"], series["total"])],
                ["above_peak", None, "above_peak"])
        yield at.expect(STAT, 0, "1.20 GB/s!", "120%!", "! impossible: above the peak")

    with fake_server.server(4) as at:
        at.write(".config/mmio-pmu/pmus.json", '[{"peak": "2 GB/s"}]')
        yield at.expect(f"{STAT} memory_utilization", 0, "the peak is not known", "total 37.50",
                        name="the sockets' peak is enough, though no controller has one")


def devices() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        tool_devices.add_grace(at)
        with tmux.terminal(f"{STAT} --per-device", at.top, at.environment) as screen:
            yield screen.shows("a line for each device", r"\ADEVICE .* IN OF LINK +OUT",
                               r"^eth1, eth2 +8\.00 kB/s\* .* whole port 0008:00:00\.0$",
                               r"^eth0 +3\.00 kB/s\* +0%\* +0 B/s\* +0%\*$")
        yield same("two devices that are counted as one port are not added", [
            totals(at, f"--device {first} --device eth2")["pcie_inbound_bandwidth"]
            for first in ("eth0", "eth1")], [11000, None])


def jobs(tier: Tier) -> Iterator[Job]:
    for check in (sockets, groups, peaks, devices):
        yield Check(check.__name__, check)
