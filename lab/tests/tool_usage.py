# SPDX-License-Identifier: GPL-2.0
"""The mmio-pmu command, as far as it needs no counters: options, the list and its errors."""

import json
import re
import shlex
from collections.abc import Iterator

from lab.harness import debian
from lab.harness.install import fake_sysfs, tool
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

_METRICS = json.dumps([
    {"MetricName": "toy_hit_ratio", "MetricExpr": "hits / reads", "MetricGroup": "cache",
     "BriefDescription": "Hits. Assumes no prefetch.", "ScaleUnit": "100%", "Unit": "toy_pmu"},
    {"MetricName": "toy_miss_ratio", "MetricExpr": "1 - toy_hit_ratio", "Compat": "toy_v[0-9]"},
])
_USER_METRICS = ".config/mmio-pmu/metrics/toy.json"

_WRONG_OPTIONS = {
    "": "Usage:",
    "stta": "the nearest name is 'stat'",
    "stat --jsno": "the nearest name is '--json'",
    "stat -x": "invalid option -- 'x'",
    "stat --json -ae": "invalid option -- 'a'",
    "stat -I": "requires an argument -- 'I'",
    "stat -I 0": "from 10 to",
    "stat -I 1s": "not '1s'",
    "stat -n 99999999999999999999": "--count takes a whole number",
    "stat --json --csv": "choose one",
    "stat --json=yes": "'--json' doesn't allow an argument",
    "stat -n 1 -- true": "give one",
    "stat --names": "unrecognized option",
    "list --csv": "unrecognized option",
    "--json list": "goes after the command",
}
_WRONG_REQUESTS = {
    "list toy_pnu_2": "the nearest name is 'toy_pmu_2'",
    "stat toy_hit_ration": "the nearest name is 'toy_hit_ratio'",
    "stat cahce": "the nearest name is 'cache'",
    "stat bandwidth": "no PMU here has a metric in the group 'bandwidth'",
    "stat toy_pmu/raeds/": "the nearest name is 'reads'",
    "stat reads/rnak=1/": "no filter 'rnak'; the nearest name is 'rank'",
    "stat reads/rank=16/": "rank=16 is too large: toy_pmu_1 takes at most 15",
    "stat reads/port=8/": "at most 7",
    "stat reads/rank=99999999999999999999/": "too large",
    "stat toy_pmu/event=0x100/": "at most 255",
    "stat reads/rank=-1/": "needs a decimal or 0x number",
    "stat reads/rank=/": "needs a decimal or 0x number",
    "stat reads/rank=1,rank=2/": "rank=2 conflicts with rank=1",
    "stat reads/rank=1": "neither NAME nor NAME/TERM,TERM/",
    "stat sleep 1": "a command goes after '--'",
    "stat -e '{reads,hits'": "the braces do not match",
    "stat -e '{reads,hits}:S'": "takes no modifiers",
    "stat -e duration_time": "measures nothing",
    "stat reads/name=/": "name= needs a name",
    "stat reads -o none/x": "cannot write none/x",
}
_COMPLETIONS = {
    "st": "stat",
    "stat --per-s": "--per-slice --per-socket",
    "stat toy_h": "toy_hit_ratio",
    "stat read": "read_bytes reads",
    "list toy_pmu_1": "toy_pmu_1 toy_pmu_10",
}


def _errors() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as at:
        yield at.expect("mmio-pmu stat", 1, "no PMU here has metrics")
        at.write(_USER_METRICS, _METRICS)
        for status, cases in ((2, _WRONG_OPTIONS), (1, _WRONG_REQUESTS)):
            for arguments, sentence in cases.items():
                yield at.expect(f"mmio-pmu {arguments}", status, sentence)
        yield at.expect("mmio-pmu list > /dev/full", 1, "cannot write")


def _list() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as at:
        at.write(_USER_METRICS, _METRICS)
        at.write("sys/bus/event_source/devices/armv8_pmuv3/type", "8\n")
        yield at.expect(
            "mmio-pmu list", 0, "toy_pmu_1 at 0x10000 node 1 CPUs 0-3 /soc/pmu", "toy_pmu_2 at",
            "toy_pmu_10 at", "4 programmable, 1 fixed, 48 bits wide, summed over 2 slices",
            "port: 3-bit rank: 4-bit, one for all counters", "hits read_bytes[Bytes] reads",
            "toy_hit_ratio * [%] in cache Hits. Assumes no prefetch.",
            "toy_miss_ratio * Assumes no prefetch.")
        for pattern, numbers in (("", [1, 2, 10]), ("toy_pmu", [1, 2, 10]), ("toy_pmu_1", [1]),
                                 ("'*_1*'", [1, 10])):
            pmus = json.loads(at.run(f"mmio-pmu list --json {pattern}").stdout)["pmus"]
            names = [pmu["name"] for pmu in pmus]
            yield Result(f"list --json {pattern}",
                         names == [f"toy_pmu_{number}" for number in numbers], str(names))


def _unbound() -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_device("serial", "acpi:ARMH0011:")
        for command in ("list", "stat"):
            yield at.expect(f"mmio-pmu {command}", 1, "describes no supported device")
        at.add_device("MRVL000E:00", "acpi:MRVL000E:")
        at.add_device("ARMHD620:00", "acpi:ARMHD620:", "arm_dmc620_pmu")
        at.write("sys/module/theirs/refcnt", "0")
        at.write("sys/bus/platform/drivers/arm_dmc620_pmu/uevent", "")
        (at.top / "sys/bus/platform/drivers/arm_dmc620_pmu/module").symlink_to("/theirs")
        at.add_device("QCOM8081:00", "acpi:QCOM8081:", "qcom-l3cache-pmu")
        at.add_device("1000.pmu", "of:NpmuT(null)Carm,coresight-pmu")
        at.write("sys/bus/platform/drivers/mmio_pmu_cspmu/uevent", "")
        at.write("sys/firmware/acpi/tables/APMT", "")
        for name, *texts in (
                ("not loaded", "MRVL000E:00 (Marvell PEM PMU) has no driver",
                 "modprobe mmio_pmu_pem"),
                ("taken", "has another driver, arm_dmc620_pmu",
                 "modprobe -r theirs modprobe mmio_pmu_dmc620"),
                ("taken for good", "qcom-l3cache-pmu That driver is built into the kernel"),
                ("refused", "mmio_pmu_cspmu is loaded but does not have it",
                 "echo 1000.pmu > /sys/bus/platform/drivers_probe"),
                ("table unread", "APMT", "modprobe mmio_pmu_apmt")):
            yield at.expect("mmio-pmu list", 0, *texts, name=f"advice when {name}")
        yield at.expect("mmio-pmu stat", 1, "'mmio-pmu list' says what to do", name="stat, unbound")


def _help() -> Iterator[Result]:
    debian.install("man-db", "bash-completion")
    share = tool.for_host() / "usr/share"
    version = re.findall(r"^mmio-pmu \((.+?)\)", (TOP / "debian/changelog").read_text())[0]
    with fake_sysfs.with_pmus() as at:
        yield at.expect("mmio-pmu --version", 0, f"mmio-pmu {version}")
        options = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", at.run(
            "mmio-pmu stat --help; mmio-pmu list --help").stdout, re.M)
        yield Result("--help names the options", {"--device", "--names"} < {*options}, str(options))
        page = f"man --warnings=w -l {share}/man/man1/mmio-pmu.1"
        yield at.expect(f'[ -z "$({page} 2>&1 >/dev/null)" ]', 0, name="the man page is clean")
        for option in options:
            yield at.expect(page, 0, "OPTIONS", option, "EXIT STATUS", name=f"man has {option}")

        at.write(_USER_METRICS, _METRICS)
        for typed, words in _COMPLETIONS.items():
            script = f"""
                . /usr/share/bash-completion/bash_completion
                . {shlex.quote(str(share))}/bash-completion/completions/mmio-pmu
                COMP_WORDS=(mmio-pmu {typed}) COMP_CWORD={len(typed.split())}
                _mmio_pmu mmio-pmu; echo "<${{COMPREPLY[*]}}>" """
            yield at.expect(script, 0, f"<{words}>", name=f"completion of '{typed}'")


def check_jobs() -> Iterator[Job]:
    return jobs("test")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("errors", _errors)
    yield Check("list", _list)
    yield Check("unbound", _unbound)
    yield Check("help", _help)
