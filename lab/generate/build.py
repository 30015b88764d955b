# SPDX-License-Identifier: GPL-2.0
"""The lists by which the modules are built, installed and found."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from lab.harness.process import LabError
from lab.harness.tables import Table

Modules = dict[str, list[Table]]
Part = tuple[str, str, str]  # a file, the name of a part of it, and that part's text

_ALIASES = {"acpi": "acpi*:{}:*", "of": "of:N*T*C{}*", "platform": "platform:{}"}
# The ACPI tables from which a module of ours makes devices, on kernels that do not
_TABLE_READERS = {"APMT": "mmio_pmu_apmt"}
_CSPMU = "mmio_pmu_cspmu"


def _continued(text: str) -> str:
    """Return a line of make, folded if it is long."""
    return " \\\n\t".join(textwrap.wrap(text, 88, break_on_hyphens=False)) + "\n"


def _kbuild_options(modules: Modules) -> str:
    names = " ".join(module.removeprefix("mmio_pmu_").upper() for module in modules)
    return _continued(f"mpmu_options := {names}")


def _kbuild_modules(modules: Modules) -> str:
    def entry(module: str) -> str:
        objects = (table.place.removesuffix(".c") + ".o" for table in modules[module])
        return (f"obj-$(CONFIG_{module.upper()}) += {module}.o\n" +
                _continued(f"{module}-y := {' '.join(objects)}"))

    return "\n".join(map(entry, modules))


def _kconfig_entry(main: Table, *parts: Table) -> str:
    ids = [each.text for bus in ("of", "acpi") for each in main.ids(bus)]
    ids += [f"the ACPI {main.facts['ACPI table']}"] if "ACPI table" in main.facts else []
    paragraphs = [main.help]
    if parts:
        paragraphs.append(f"Includes: {', '.join(part.title for part in parts)}.")
    paragraphs.append((f"Firmware describes it by: {', '.join(ids)}. " if ids else "") +
                      f"The module is {main.module}.")
    help_text = "\n\n".join(
        textwrap.indent(textwrap.fill(text, 70, break_on_hyphens=False), "\t  ")
        for text in paragraphs)
    return f'\nconfig {main.module.upper()}\n\ttristate "{main.title}"\n\thelp\n{help_text}\n'


def _dkms_names(modules: Modules) -> str:
    return "\n\t".join(["BUILT_MODULE_NAME=(", "mmio_pmu", "mmio_pmu_check", *modules]) + "\n)\n"


def _cspmu_variants(tables: list[Table]) -> str:
    names = [name for table in tables
             for name in re.findall(r"^MPMU_CSPMU_VARIANTS\((\w+)\)", table.source, re.M)]
    return ("".join(f"MPMU_CSPMU_DECLARE({name});\n" for name in names) +
            "\nstatic struct variant_list lists[32] = {\n" +
            "".join(f"\t{{ {name}, THIS_MODULE }},\n" for name in names) + "};\n\n")


def _aliases(tables: list[Table], wanted: Callable[[str], bool] = bool) -> list[str]:
    return sorted({pattern.format(each.text) for table in tables
                   for bus, pattern in _ALIASES.items() for each in table.ids(bus)
                   if wanted(each.text)})


def _linux_drivers(table: Table) -> Iterator[dict[str, object]]:
    """A driver without aliases of its own matches all of the family's."""
    drivers = table.linux_drivers
    for _, text in _ids([table]) if drivers else ():
        if sum(fnmatchcase(text, driver.ids) for driver in drivers) != 1:
            raise LabError(f"{table.place}: {text} must fit exactly one of 'Linux IDs:'")
    for driver in drivers:
        aliases = _aliases([table], lambda text: fnmatchcase(text, driver.ids))
        yield {"module": driver.module, "initcall": driver.initcall,
               **({"aliases": aliases} if len(drivers) > 1 else {})}


def _device_entry(main: Table, *parts: Table) -> dict[str, object]:
    tables = [main, *parts]
    entry: dict[str, object] = {"module": main.module, "description": f"{main.title} PMU"}
    if main.switch_needs_reboot:
        entry["switch_needs_reboot"] = True
    entry["aliases"] = _aliases(tables)
    entry["linux_drivers"] = list(_linux_drivers(main))
    if reasons := {text: reason for table in tables for text, reason in table.on_request().items()}:
        entry["on_request"] = [{"aliases": _aliases(tables, text.__eq__), "reason": reason}
                               for text, reason in reasons.items()]
    if (name := main.facts.get("ACPI table")) in _TABLE_READERS and main.ids("platform"):
        entry["acpi_table"] = {"name": name, "module": _TABLE_READERS[str(name)],
                               "devices": main.ids("platform")[0].text}
    return entry


def devices_json(modules: Modules) -> str:
    return json.dumps([_device_entry(*tables) for tables in modules.values()], indent=4) + "\n"


def _ids(tables: list[Table]) -> set[tuple[str, str]]:
    return {(bus, each.text) for table in tables for bus in _ALIASES for each in table.ids(bus)}


def _modprobe_rules(modules: Modules) -> str:
    """Linux's drivers for every family that shares an ID with a module go first too.

    They load in the same order whichever of ours is asked for.
    """
    rules = []
    for module, tables in modules.items():
        rivals = sorted((other for other in modules.values()
                         if other is tables or _ids(other) & _ids(tables)),
                        key=lambda other: not other[0].linux_goes_first)
        names = dict.fromkeys(driver.module for rival in rivals for table in rival
                              for driver in table.linux_drivers if not table.is_part)
        if names:
            theirs = _continued(f"/sbin/modprobe -abq {' '.join(names)};").rstrip()
            rules.append(f"install {module} \\\n\t{theirs} \\\n"
                         f"\t/sbin/modprobe --ignore-install {module} $CMDLINE_OPTS\n")
    return "".join(rules)


def parts(modules: Modules) -> Iterator[Part]:
    yield "Kbuild", "options", _kbuild_options(modules)
    yield "Kbuild", "modules", _kbuild_modules(modules)
    yield "Kconfig", "tables", "".join(_kconfig_entry(*each) for each in modules.values()) + "\n"
    yield "tools/modprobe.conf", "rules", _modprobe_rules(modules)
    yield "dkms.conf", "modules", _dkms_names(modules)
    yield modules[_CSPMU][0].place, "variants", _cspmu_variants(modules[_CSPMU])
