# SPDX-License-Identifier: GPL-2.0-only
"""mmio-pmu check on counters: sound devices pass, and flaws and wrong tables are named."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from lab.harness import boards, families, kernels, modules, shapes
from lab.harness.firmware import describe
from lab.harness.guest import boot
from lab.harness.install import tool
from lab.harness.paths import LAB, TOP
from lab.harness.spec import Guest, Ktap, Run, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _clock

_WRONG_TABLES = LAB / "tests/wrong-tables"
_VERSION = re.findall(r'^PACKAGE_VERSION="(.*)"', (TOP / "dkms.conf").read_text(), re.M)[0]
# The models do not see the guest's memory traffic, which would only cost time.
_CHECK = "mmio-pmu check --no-traffic"
_MOST_SECONDS = 10


def _pmus(run: Run, file: str) -> dict[str, Any]:
    return {pmu["name"]: pmu for pmu in json.loads(run.files[file])["pmus"]}


def _lines(pmu: Any, result: str) -> list[str]:
    return [f"{each['check']}: {each['text']}" for each in pmu["checks"]
            if each["result"] == result]


def _sound(guest: Guest) -> Iterator[Result]:
    run = boot(_clock.steady(replace(
        guest, files=tool.guest_files(),
        steps=[Shell("check", f"""load 2000000000 || exit
                     {_CHECK} --wait 5 --json > /out/check; echo $? > /out/status""")])))
    yield from run.results
    checked = _pmus(run, "check")
    # The load does not reach every bank of every device.
    idle = {name for name, pmu in checked.items()
            if any(line.startswith("banks:") for line in _lines(pmu, "not testable"))}
    unverified = {name for name, pmu in checked.items() if pmu["verdict"] != "verified"}
    yield Result("only a PMU with an idle bank is not verified, and the status says so",
                 unverified == idle and int(run.files["status"]) == (3 if idle else 0),
                 f"{unverified}, {idle}, status {run.files['status']!r}")
    for name in boards.pmus(guest):
        failed, passed = (_lines(checked[name], result) for result in ("failed", "passed"))
        counts = any(line.startswith("counters:") for line in passed)
        yield Result(f"{name} passes, within {_MOST_SECONDS} s",
                     counts and not failed and checked[name]["seconds"] <= _MOST_SECONDS,
                     "\n".join(failed) or json.dumps(checked[name], indent=1))


class Case(NamedTuple):
    """A device, and a pattern for each failure that it must have. It must have no other.
    `untested` is a pattern for a check that must not pass."""

    flaw: str
    failures: tuple[str, ...]
    model: str = "coresight"
    options: str = ""
    untested: str = ""


_FLAWS = (
    Case("", ()),
    Case("dead-counter 0", ("counters: counter 0 stood still",)),
    Case("dead-counter 2", ("counters: counter 2 stood still",)),
    Case("dead-interrupt", ("interrupt: .* raised its flag, but no interrupt came",)),
    Case("late-flag 1", ("interrupt: counter 1 wrapped and raised no flag; see overflow",)),
    Case("stuck-gate 3", ("gate: counter 3 gained .* stopped; see gate",)),
    Case("stuck-global-gate", ("global gate: .* see global",)),
    Case("select-clears-others 2", ("bystanders: giving counter 2 another event took",)),
    # The core copes with these three.
    Case("select-clears 1", ()),
    Case("select-needs-stop", ()),
    Case("stop-clears 2", ()),
    Case("saturates 1", ("wrap: counter 1 sticks at 0xffffffff.* see restart",)),
    Case("narrow 30", ("width: .* as if it had 30 bits; counter.width is 32",)),
    Case("counts-double 3", ("agreement: counter 3 gained",)),
    Case("selector-alias 2", ("independence: .* on counter 2 changed counter 3",)),
    Case("selector-reads-zero 1", ("selectors: counter 1 reads 0x0 at 0x404",)),
    Case("filter-reads-zero 3", ("filters: counter 3 reads 0x0 at 0xa0c .* for filter;",)),
    Case("dead-slice 1", ("slices: slice 1 stood still",), "tad"),
    Case("wraps 4", ("wrap: counter 4 wrapped .* says that it saturates",), "ddr"),
    Case("", (), "ddr"),
    Case("", (), "right"),
    Case("", ("counters: counter [23] stood still .* strides of counter.value",), "stride"),
    Case("", ("width: .* so it has 48 bits; counter.width is 64",), "width"),
    Case("", ("traffic: .* gate.on and gate.off may be swapped", "gate: .* see gate",
              "clock: cycles stands still"), "swapped"),
    Case("", ("clock: cycles stands still; .* gate.kind",), "kind", "dirty=off"),
    Case("", ("max_rate: .* but max_rate is 1000000;",), "rate"),
    Case("", (), "picky,sound"),
    Case("", ("clock: cycles stands still",), "picky,sound", "flows=1:300000000"),
    Case("", ("live programming: .* set stop_to_program",), "picky,sound", "latches=on"),
    Case("filter-ignored", (), "picky,sound",
         untested="filter effect: source, port changed no count"),
    Case("", ("events: snoops stood still on counter 2, .* see constraints",
              "events: retries stood still on counter 0, but moved on counter 2"),
         "picky,forgotten"),
    Case("", ("events: snoops stood still on counter 2, .* see constraints",), "picky,wide"),
    Case("", ("events: retries stood still on the counters that it may use, but moved on counter 2",
              ), "picky,beside"),
    Case("", (), "picky,crossed", untested="filter names: .* two of source, port are swapped"),
    Case("", ("filters: counter [01] reads 0x0 at 0x38[04] .* for port;",), "picky,astray"),
    Case("", ("unnamed bits: the bits 0x5a02 at 0x0 were cleared, .* keep_other_bits",),
         "picky,clobbers"),
    Case("", ("banks: no event of bank 0 moves, though cycles does; see counter.value",),
         "picky,offset"),
    Case("", ("freezing: counter 0 stood still once the fixed counter cycles had been full",),
         "picky,freezes"),
    Case("", ("freezing: counter 0 stood still until .* a missing counter",), "picky,unlisted"),
)


def _base(number: int) -> int:
    return 0x1600_0000_0000 + 0x1000_0000 * number


def _device(number: int, case: Case) -> tuple[describe.Device, str]:
    """Return its description and its model."""
    name, base = f"P{number:03}", _base(number)
    common = f"base={base:#x},flows=1:1000000000+2:1000,{case.options}".rstrip(",")
    if case.model == "coresight":
        return (replace(describe.coresight(name, base), spi=190 + number),
                f"lab-coresight,{common},irq={190 + number},width=32,counters=4,cycles=off")
    if case.model == "tad":
        return describe.tad(name, base), f"{describe.tad_model(base)},flows=0x1a:1000000000"
    if case.model == "ddr":
        return (describe.Device(name, "marvell,cn10k-ddr-pmu", "", [(base, 0x10000)]),
                f"lab-marvell-ddr,variant=cn10k,{common},counter-writes=on")
    if case.model.startswith("picky,"):
        # The clock is full first. Of two values for an option, QEMU takes the last.
        flows = "1:300000000+3:200000000+4:100000000+64:1000000000"
        return (describe.Device(name, case.model, "", [(base, 0x1000)]),
                f"{_WRONG_TABLES}/picky.map,base={base:#x},dirty=off,flows={flows},{case.options}"
                .rstrip(","))
    return (describe.Device(name, f"example,{case.model}", "", [(base, 0x1000)]),
            f"{_WRONG_TABLES}/plain.map,{common},counter-writes=on")


def _flaws(kernel: str) -> Iterator[Result]:
    nodes, devices = zip(*(_device(number, case) for number, case in enumerate(_FLAWS)))
    wrong = modules.build_external(kernels.get(kernel), "wrong-tables", _WRONG_TABLES)
    plant = [f"model flaw {_base(number):#x} {case.flaw}" for number, case in enumerate(_FLAWS)
             if case.flaw]
    run = boot(_clock.steady(Guest(
        kernel, board=None, cpus=2, nodes=1, devices=devices, dts=describe.dts(nodes),
        modules=[wrong / "wrong_tables.ko", wrong / "picky_tables.ko"], files=tool.guest_files(),
        steps=[
            Shell("plant", " && ".join(["modprobe -a wrong_tables picky_tables", *plant])),
            Shell("a failure gives status 1",
                  f"{_CHECK} --report /out/watched arm_cspmu tad picky; [ $? = 1 ]"),
            Shell("with written counts too", f"""{_CHECK} --write-counts --report /out/written \\
                  mrvl_ddr_pmu right stride width swapped kind rate; [ $? = 1 ]"""),
            # 48 bits wrap in two seconds.
            Shell("a wrap shows the width without a write", f"""
                  model flow {_base([case.model for case in _FLAWS].index("width")):#x} 1 {2**47}
                  {_CHECK} width | grep 'failed .* it had 48 bits'""")])))
    yield from run.results
    by_address: dict[int, Any] = {}
    for file in ("watched", "written"):
        places = json.loads(run.files[file])["machine"]["pmus"]
        by_address |= {int(places[name]["address"], 0): pmu
                       for name, pmu in _pmus(run, file).items()}
    for number, case in enumerate(_FLAWS):
        pmu = by_address[_base(number)]
        failed = [line for line in _lines(pmu, "failed") if "more like those" not in line]
        matches = [[bool(re.match(pattern, line)) for pattern in case.failures] for line in failed]
        named = all(map(any, matches)) and all(map(any, zip(*matches)))
        untested = _lines(pmu, "not testable")
        if case.untested and not any(re.match(case.untested, line) for line in untested):
            named = False
        device = " ".join(filter(None, [case.model, case.flaw, case.options]))
        verdict = ", ".join(case.failures) or case.untested or "passes"
        yield Result(f"{device}: {verdict}", named and bool(failed) == bool(case.failures),
                     "\n".join(failed + untested))
    for name, case in (("an interrupt", Case("", ())),
                       ("constraints and filters", Case("", (), "picky,sound"))):
        untested = _lines(by_address[_base(_FLAWS.index(case))], "not testable")
        yield Result(f"on a sound device with {name}, only the filters' names are left open",
                     [line.partition(":")[0] for line in untested] == ["filter names"],
                     "\n".join(untested))


_UNLOADED = "! grep mmio_pmu_check /proc/modules"
_START_LONG_CHECK = f"""
    model clear all; model flow arm_cspmu_0 1 1000000
    {_CHECK} --wait 5000 arm_cspmu_0 &
    until [ "$(model stats arm_cspmu_0 writes)" -gt 0 ]; do sleep 0.1; done"""
_USE = (
    Shell("without traffic nothing is verified, and only what needs none passes", f"""
          {_CHECK} -v tad > out; status=$?; cat out
          [ $status = 3 ] && grep -q '^tad: not verified' out &&
          grep -q 'To do: check again beside a load' out &&
          ! grep '^  passed' out | grep -vE 'selectors|filters|independence|retention|unnamed'"""),
    Shell("the module is unloaded again", _UNLOADED),
    Shell("a clock that stands still fails, with firmware's addresses and the members", f"""
          {_CHECK} arm_cspmu_0 > out; status=$?; cat out
          [ $status = 1 ] && grep -q 'failed  *clock: cycles stands still$' out &&
          grep -q 'To do: firmware gives {_base(0):x}-' out && grep -q 'In the table: see' out"""),
    Shell("a sound PMU is verified", f"""
          model flow tad 0x1c 1000000000 && {_CHECK} tad > out; status=$?; cat out
          [ $status = 0 ] && grep -q '^tad: verified' out && [ $(wc -l < out) -le 9 ]"""),
    Shell("beside serve, the metrics are checked and the rest is explained", """
          mmio-pmu serve --textfile /tmp/served.prom llc_hit_ratio &
          until [ -e /tmp/served.prom ]; do sleep 0.1; done
          mmio-pmu check tad > out; status=$?; kill $!; wait; cat out; model disarm all
          [ $status = 3 ] && grep -q 'open events' out && grep -q 'To do: stop perf, or' out &&
          grep -q '^llc_hit_rate: ' out && grep -q '/s is possible' out"""),
    Shell("events are refused meanwhile, and a signal ends it", f"""{_START_LONG_CHECK}
          mmio-pmu stat arm_cspmu_0/cycles/ -- true 2>&1 | grep 'check is using the device'
          found=$?; kill $!; wait $!
          [ $? = 143 ] && [ $found = 0 ] && {_UNLOADED} && model disarm all"""),
    Shell("the module also goes after SIGKILL", f"""{_START_LONG_CHECK}
          kill -KILL $!; wait $!
          for try in $(seq 100); do {_UNLOADED} && break; sleep 0.1; done
          {_UNLOADED} && model disarm all"""),
    Ktap("counting --distinct /count. /idle. /refusal.each_has", "the devices are idle and usable"),
    Shell("stat gives the kernel's reason", """
          mmio-pmu stat tad/tad_hit_any,partid=5/ -- true 2>&1 |
          grep 'refuses .*: a filter is given without the term that turns it on'"""),
    Shell("the tracepoint has every access", """
          cd /sys/kernel/tracing && echo > trace && model clear all &&
          echo 1 > events/mmio_pmu/mmio_pmu_access/enable &&
          mmio-pmu stat tad/tad_hit_any/ arm_cspmu_0/cycles/ -- true &&
          echo 0 > events/mmio_pmu/mmio_pmu_access/enable && cp trace /tmp/trace || exit
          for pmu in tad arm_cspmu_0; do for way in read write; do
              traced=$(grep -c " $pmu: $way" /tmp/trace) made=$(model stats $pmu ${way}s)
              echo "$pmu: $traced of $made ${way}s"; [ "$traced" = "$made" ] || exit
          done; done"""),
    Shell("report", f"""hostname secret-host && echo 'mmio_pmu: a line of ours' > /dev/kmsg &&
          echo 'Kernel command line: mmio_pmu.bind=all ip=secret-host' > /dev/kmsg &&
          {_CHECK} --report /out/report; [ $? != 0 ]"""))


def _use(kernel: str) -> Iterator[Result]:
    base = _base(0)
    run = boot(_clock.steady(Guest(
        kernel, board="tad", cpus=2, nodes=1, steps=_USE, files=tool.guest_files(),
        dts=describe.dts([replace(describe.coresight("PMU0", base), spi=204)]),
        devices=[f"lab-coresight,base={base:#x},irq=204,width=32,counters=4,cycles=on,"
                 "iidr=0x1230043b,pmu=arm_cspmu_0"])))
    yield from run.results
    report = json.loads(run.files["report"])
    machine = report["machine"]
    versions = {name: module.get("version") for name, module in machine["modules"].items()}
    yield Result("the report has the version of each module",
                 {"mmio_pmu", "mmio_pmu_tad"} <= versions.keys() and
                 set(versions.values()) == {_VERSION}, str(versions))
    node = machine["pmus"]["arm_cspmu_0"]["device_tree"]
    yield Result("it has ID registers, firmware and our log lines",
                 any(word.startswith("0x1230043b")
                     for word in _pmus(run, "report")["arm_cspmu_0"]["ids"]) and
                 bytes.fromhex(node["compatible"]) == b"arm,coresight-pmu\0" and
                 "mmio_pmu: a line of ours" in machine["log"], json.dumps(machine, indent=1))
    yield Result("it has no host name", b"secret-host" not in run.files["report"])


def jobs(tier: Tier) -> Iterator[Job]:
    for name, guest in families.each_once().items():
        yield Check(f"sound-{name}", partial(_sound, guest))
    if shapes.examples():
        yield Check("sound-shapes", partial(_sound, Guest(board="+".join(shapes.examples()))))
    for kernel in ("6.12", "6.1", "debug", "newest") if tier == "full" else ("6.12",):
        yield Check(f"flaws-{kernel}", partial(_flaws, kernel))
        yield Check(f"use-{kernel}", partial(_use, kernel))
