# SPDX-License-Identifier: GPL-2.0-only
"""What the drivers, the bindings and the ASL each say of IDs and properties, and where they
differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.harness import debian, kernels, modules, process
from lab.harness.firmware import schema
from lab.harness.paths import TOP

# The kernel reads these on a driver's behalf, or adds them to every binding. In place of a label,
# an ACPI device has its _UID.
_COMMON = re.compile(r"compatible|reg|interrupt(s|-parent|s-extended)|numa-node-id|status"
                     r"|label|msi-parent|secure-status|phandle|\$nodename|bootph-.*|pinctrl-.*")
# Real firmware has it, and no driver needs it.
_UNUSED = {"marvell,ddr-speed"}
# Devices that an APMT node names, which are no PMUs even if they have memory
_MONITORED = {"NVDA1180"}
_READS = re.compile(r'(?:property\w*|of_\w*phandle\w*)\([^"();]*"([\w,-]+)"'
                    r'|\{property:([\w,-]+)\}|\.(?:count|pitch|size) = "([\w,-]+)"')


@dataclass
class Driver:
    compatibles: set[str]
    hids: set[str]


@dataclass
class Binding:
    compatibles: set[str]
    properties: set[str]
    deprecated: set[str]
    required: set[str]


@dataclass
class AcpiDevice:
    hid: str
    compatible: str | None
    properties: set[str]
    has_memory: bool


@dataclass
class Facts:
    drivers: dict[str, Driver]
    read: set[str]  # the properties that the C source asks for
    bindings: dict[str, Binding]
    devices: dict[str, AcpiDevice]


def _driver(module: Path) -> Driver:
    """Take the match tables from the aliases, as modprobe does."""
    aliases = process.run(["modinfo", "-F", "alias", module]).stdout
    return Driver(set(re.findall(r"^of:N\*T\*C(.*?)(?:C\*)?$", aliases, re.M)),
                  set(re.findall(r"^acpi\*:(\w+):\*$", aliases, re.M)))


def _binding(source: schema.Schema) -> Binding:
    own = {name: rules for name, rules in source["properties"].items()
           if not _COMMON.fullmatch(name)}
    deprecated = {name for name, rules in own.items() if "'deprecated': True" in str(rules)}
    choices = [choice for part in source.get("allOf", []) for choice in part.get("anyOf", [])]
    required = {name for part in (source, *choices) for name in part.get("required", [])}
    return Binding(schema.compatibles(source), own.keys() - deprecated, deprecated,
                   required & own.keys() - deprecated)


def _devices(path: Path) -> Iterator[tuple[str, AcpiDevice]]:
    for name, body in re.findall(r"\bDevice \((\w+)\)(.*?)(?=\bDevice \(|\Z)", path.read_text(),
                                 re.S):
        hid, = re.findall(r'Name \(_HID, "(\w+)"\)', body)
        values = dict(re.findall(r'Package \(\) \{ "(.+?)", "?(.+?)"? \}', body))
        yield (f"{path.name}: {name}",
               AcpiDevice(hid, values.pop("compatible", None), set(values),
                          "Memory" in body and hid not in _MONITORED))


def gather() -> Facts:
    debian.install("kmod")
    built = modules.build(kernels.get("6.12"))
    sources = [content.decode() for name, content in modules.driver_sources().items()
               if not name.startswith("kunit/")]
    return Facts(
        {path.stem: _driver(path) for path in sorted(built.glob("*.ko"))},
        {"".join(groups) for text in sources for groups in _READS.findall(text)
         if not _COMMON.fullmatch("".join(groups))} - {"NAME"},
        {path.name: _binding(source) for path, source in schema.bindings().items()},
        dict(item for path in sorted(TOP.glob("acpi/examples/*.asl")) for item in _devices(path)))


def _unmatched(what: str, ours: set[str], theirs: set[str], place: str) -> Iterator[str]:
    return (f"{what} {name} is not in {place}" for name in sorted(ours - theirs))


def _drivers_of(facts: Facts, device: AcpiDevice) -> list[Driver]:
    return [driver for driver in facts.drivers.values() if device.hid in driver.hids and
            (not device.compatible or device.compatible in driver.compatibles)]


def _device_disagreements(facts: Facts, name: str, device: AcpiDevice) -> Iterator[str]:
    drivers = _drivers_of(facts, device)
    if not drivers:
        yield f"{name}: no driver matches {device.hid} and {device.compatible}"
        return
    # Where two drivers share an ID, the device must suit one of them.
    bindings = [binding for binding in facts.bindings.values() for driver in drivers
                if binding.compatibles & driver.compatibles]
    if bindings and not any(binding.required <= device.properties <= binding.properties
                            for binding in bindings):
        yield f"{name}: the properties {sorted(device.properties)} do not suit its binding"


def disagreements(facts: Facts) -> Iterator[str]:
    bindings = facts.bindings.values()
    matched = {name for driver in facts.drivers.values() for name in driver.compatibles}
    bound = {name for binding in bindings for name in binding.compatibles}
    yield from _unmatched("compatible", matched, bound, "a binding")
    yield from _unmatched("compatible", bound, matched, "a match table")
    yield from _unmatched("ACPI ID", {hid for each in facts.drivers.values() for hid in each.hids},
                          {device.hid for device in facts.devices.values()}, "the ASL")

    # The ASL documents what no binding can: the properties of a device that only ACPI describes,
    # or of one with no memory, which is no PMU but may hold a PMU's properties.
    documented = {name for binding in bindings for name in binding.properties}
    of_others = {name for device in facts.devices.values() for name in device.properties
                 if not (device.has_memory and
                         any(driver.compatibles for driver in _drivers_of(facts, device)))}
    yield from _unmatched("property", facts.read, documented | of_others, "a binding")
    yield from _unmatched("property", (documented | of_others) - _UNUSED, facts.read, "a driver")
    yield from _unmatched("old spelling", {name for each in bindings for name in each.deprecated},
                          {name.partition(",")[2] for name in facts.read}, "a driver")
    for name, device in facts.devices.items():
        if device.has_memory:
            yield from _device_disagreements(facts, name, device)
