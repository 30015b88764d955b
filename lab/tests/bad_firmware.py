# SPDX-License-Identifier: GPL-2.0-only
"""Wrong and unusual descriptions, side by side with sound ones that must go on working."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from lab.harness import kernels
from lab.harness.firmware import scenario
from lab.harness.firmware.describe import (Device, Entry, Flags, Node, NodeType, coresight, pem,
                                           tad, tad_model)
from lab.harness.firmware.scenario import Case
from lab.harness.guest import Guest
from lab.harness.suite import Check, Job, Tier
from lab.tests import _clock

RAM = 0x50000000
Addresses = Iterator[int]


def tads(at: Addresses) -> Iterator[Case]:
    """The bad ones come first: none of them may use up the name."""
    for what, entry, refusal in [
        ("no slices", tad("TB00", next(at), count=0), r"tad-cnt.* 0\b"),
        ("too many slices", tad("TB01", next(at), 1025 * 0x10000, 1025), "is 1025"),
        ("a count of all ones", tad("TB02", next(at), count=0xffffffff), "4294967295"),
        ("more slices than the range holds", tad("TB03", next(at), count=5), "tad-cnt 5 "),
        ("a range one byte short", tad("TB04", next(at), 0x30fff), "30ffe] is too short"),
        ("a count times stride of 2^32", tad("TB05", next(at), count=3, pitch=1 << 31),
         "0x80000000"),
        ("a zero stride", tad("TB06", next(at), pitch=0), "tad-page-size.* 0"),
        ("a stride below the page size", tad("TB07", next(at), pitch=0xa00), "0xa00"),
        ("an odd stride", tad("TB08", next(at), pitch=0x1004), "0x1004"),
        ("a page short of the registers", tad("TB09", next(at), page=0x938), "0x938"),
        ("no count", tad("TB10", next(at), count=None), "tad-cnt"),
        ("no stride", tad("TB11", next(at), pitch=None), "tad-page-size"),
        ("no page size", tad("TB12", next(at), page=None), "tad-pmu-page-size"),
        ("no memory", tad("TB13", 0, 0), "no memory"),
        ("a count that is text", replace(tad("TB14", next(at), count="4"), compatible=""),
         "tad-cnt"),
        ("a count above 32 bits",
         replace(tad("TB15", next(at), count=1 << 32 | 4), compatible=""), "tad-cnt"),
        ("a count of two cells",
         replace(tad("TB16", next(at), count="0 4"), hid=""), "tad-cnt"),
    ]:
        yield Case(f"TAD with {what}", entry, refusal=refusal)

    first, old, tight, between = (next(at) for _ in range(4))
    yield Case("the first TAD", tad("TAD0", first), tad_model(first), "tad")
    yield Case("a TAD's duplicate", tad("TDUP", first), refusal=f"{first:x}")
    yield Case("TAD with unprefixed properties", tad("TAD1", old, prefix=""), tad_model(old),
               "tad_1")
    yield Case("TAD with no byte to spare", tad("TAD2", tight, 0x30940, page=0x940),
               tad_model(tight), "tad_2")
    yield Case("TAD around another device", tad("TAD3", between), tad_model(between), "tad_3")
    yield Case("PEM between two slices", pem("PEM1", between + 0x15000),
               f"lab-pem,base={between + 0x15000:#x}", f"mrvl_pcie_rc_pmu_{between + 0x15000:x}")


def shared_id(at: Addresses) -> Iterator[Case]:
    """MRVL000B is also the CN20K's DDR PMU, whose model objects to a TAD's accesses."""
    for name, what, compatible in [("DDR0", "no properties", ""),
                                   ("DDR1", "its own compatible", "marvell,cn20k-ddr-pmu")]:
        base = next(at)
        properties = {"compatible": compatible} if compatible else {}
        yield Case(f"MRVL000B on DDR with {what}",
                   Device(name, "", "MRVL000B", [(base, 0x30000)], properties),
                   f"lab-marvell-ddr,variant=cn20k,base={base:#x}", f"mrvl_ddr_pmu_{base:x}")
    stranger = tad("ODD0", next(at))
    yield Case("MRVL000B with a stranger's compatible",
               replace(stranger, compatible="",
                       properties={"compatible": "acme,widget", **stranger.properties}))
    yield Case("MRVL000B with nothing but a TAD's compatible",
               Device("ODD1", "", "MRVL000B", [(next(at), 0x40000)],
                      {"compatible": "marvell,cn10k-tad-pmu"}), refusal="tad-cnt")


def pems(at: Addresses) -> Iterator[Case]:
    base = next(at)
    yield Case("PEM with a short range", pem("PB00", next(at), 0x2d40),
               refusal="2d3f] is too short")
    yield Case("PEM with no memory", pem("PB01", 0, 0), refusal="no memory")
    yield Case("PEM at an odd address", pem("PB02", base + 0x10004), refusal=f"{base + 0x10004:x}")
    yield Case("PEM in RAM", pem("PB03", RAM), refusal=f"{RAM:x}")
    yield Case("PEM beyond the address space", pem("PB04", 1 << 60), refusal=f"{1 << 60:x}")
    yield Case("a sound PEM", pem("PEM0", base), f"lab-pem,base={base:#x}",
               f"mrvl_pcie_rc_pmu_{base:x}")
    yield Case("a PEM's duplicate", pem("PDUP", base), refusal=f"{base:x}")


def id_registers(at: Addresses) -> Iterator[Case]:
    for number, (what, options, refusal) in enumerate([
        ("ID registers of all zeros", "identity=zeros", r"PMCFGR.* 0x0+\b"),
        ("ID registers of all ones", "identity=ones", "PMCFGR.* 0xffffffff"),
        ("an identity of all ones", "iidr=0xffffffff", "PMIIDR.* 0xffffffff"),
        ("1-bit counters", "cfgr=0x0003", "PMCFGR.* 0x0*3"),
        ("16-bit counters and no interrupt", "width=16", "16-bit"),
        ("256 counters of 64 bits", "cfgr=0x3fff", "256 counters"),
    ]):
        base = next(at)
        entries: list[Entry] = [coresight(f"CID{number}", base), Node(10 + number, base)]
        for entry in entries:
            yield Case(f"CoreSight PMU with {what}", entry,
                       f"lab-coresight,base={base:#x},{options}", refusal=refusal,
                       silenced=options == "width=16")


def coresight_nodes(at: Addresses) -> Iterator[Case]:
    two_pages, base = next(at), next(at)
    for what, entry, refusal in [
        ("no memory", coresight("CB00", 0, 0), "no memory"),
        ("a short page", coresight("CB01", next(at), 0xe00), "0dff] is too short"),
        ("a short second page", replace(coresight("CB02", 0), ranges=[
            (two_pages, 0x1000), (two_pages + 0x10000, 0x800)]), "107ff] is too short"),
        ("16-byte accesses", replace(coresight("CB03", next(at)),
                                     properties={"reg-io-width": 16}), "reg-io-width.* 16"),
        ("no CPU in its list", replace(coresight("CB04", next(at)),
                                       more_dts="cpus = <&gic>;"), "cpus"),
    ]:
        model = f"lab-coresight,base={entry.ranges[0][0]:#x}" if entry.ranges else ""
        # The probe hook, which may decline a second range, has by then tried the first.
        yield Case(f"CoreSight PMU with {what}", entry, model, refusal=refusal,
                   silenced=len(entry.ranges) == 2)
    yield Case("a sound CoreSight PMU", coresight("CSP0", base),
               f"lab-coresight,base={base:#x},atomic64=off", "arm_cspmu_0")
    yield Case("a CoreSight PMU's duplicate", coresight("CDUP", base), refusal=f"{base:x}")


def apmt_nodes(at: Addresses, kernel: str) -> Iterator[Case]:
    def sound(what: str, node: Node, pmu: str) -> Case:
        return Case(what, node, f"lab-coresight,base={node.base:#x},atomic64=off", pmu)

    def node(number: int) -> Node:
        return Node(number, next(at))

    first = node(20)
    yield sound("a sound node", first, "arm_cspmu_mc_20")
    yield Case("node at a taken address", replace(first, id=21), refusal=f"{first.base:x}")
    for what, entry, refusal in [
        ("an unknown type", replace(node(22), type=5), r"type.* 5"),
        ("no address", replace(node(23), base=0), "address"),
        ("no second page", replace(node(24), flags=Flags.CONTAINER | Flags.TWO_PAGES), "page"),
        ("an unknown container", replace(node(25), affinity=0x12345), "0x12345"),
        ("an unknown processor", replace(node(26), flags=0, affinity=0x777), "0x777"),
        ("a slash in its _HID", replace(node(27), type=NodeType.ACPI,
                                        primary=int.from_bytes(b"../x0001", "little")), "HID"),
    ]:
        yield Case(f"node with {what}", entry, refusal=refusal)
    yield sound("a node of a later revision", replace(node(28), length=64), "arm_cspmu_mc_28")
    yield sound("a node after a long one", node(29), "arm_cspmu_mc_29")
    # From 7.3 the kernel itself warns of a repeated identifier, and reads no further.
    if kernels.is_6_1(kernel):
        yield Case("node with a taken identifier", node(29), refusal="29 is used twice")
    elif kernel != "newest":
        yield sound("node with a taken identifier", node(29), "arm_cspmu_mc_29_1")
    yield Case("node cut off by the table's end", replace(node(30), cut=4), refusal="ends after 52")


def jobs(tier: Tier) -> Iterator[Job]:
    machines = [("debug", "acpi"), ("6.1", "acpi"), ("6.12", "dt")]
    if tier == "full":
        machines += [("debug", "dt"), ("6.1", "dt"), ("newest", "acpi"), ("6.12-16k", "acpi"),
                     ("debug-6.1", "acpi")]
    for kernel, firmware in machines:
        at = count(0x2000_0000_0000, 0x10_0000_0000)
        cases = [*tads(at), *shared_id(at), *pems(at), *id_registers(at), *coresight_nodes(at),
                 *apmt_nodes(at, kernel)]
        machine = Guest(kernel, firmware, cpus=2)
        if kernel == "debug":
            machine = _clock.steady(replace(machine, memory=kernels.SMALL_MEMORY))
        yield Check(f"{kernel}-{firmware}", functools.partial(scenario.run, machine, cases))
