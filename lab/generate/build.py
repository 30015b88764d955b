# SPDX-License-Identifier: GPL-2.0
"""The lists by which the modules are built, installed and found."""

import json
import textwrap
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from lab.harness.tables import Table

Modules = dict[str, list[Table]]
Part = tuple[str, str, str]  # a file, the name of a part of it, and that part's text

_ALIASES = {"acpi": "acpi*:{}:*", "of": "of:N*T*C{}*", "platform": "platform:{}"}
# The ACPI tables from which a module of ours makes devices, on kernels that do not
_TABLE_READERS = {"APMT": "mmio_pmu_apmt"}


def _continued(text: str) -> str:
    """Return a line of make, folded if it is long."""
    return " \\\n\t".join(textwrap.wrap(text, 88, break_on_hyphens=False)) + "\n"


def _kbuild_options(modules: Modules) -> str:
    names = " ".join(module.removeprefix("mmio_pmu_").upper() for module in modules)
    return _continued(f"mpmu_options := {names}")


def _kbuild_modules(modules: Modules) -> str:
    def entry(module: str) -> str:
        objects = (name.removesuffix(".c") + ".o" for table in modules[module]
                   for name in table.files if name.endswith(".c"))
        return (f"obj-$(CONFIG_{module.upper()}) += {module}.o\n" +
                _continued(f"{module}-y := {' '.join(objects)}"))

    return "\n".join(map(entry, modules))


def _kconfig_entry(main: Table, *parts: Table) -> str:
    ids = [*main.of, *main.acpi]
    ids += [f"the ACPI {main.acpi_table}"] if main.acpi_table else []
    paragraphs = [main.help]
    if parts:
        paragraphs.append(f"Includes: {', '.join(part.family for part in parts)}.")
    paragraphs.append((f"Firmware describes it by: {', '.join(ids)}. " if ids else "") +
                      f"The module is {main.module}.")
    help_text = "\n\n".join(
        textwrap.indent(textwrap.fill(text, 70, break_on_hyphens=False), "\t  ")
        for text in paragraphs)
    return f'\nconfig {main.module.upper()}\n\ttristate "{main.family}"\n\thelp\n{help_text}\n'


def _dkms_names(modules: Modules) -> str:
    return "\n\t".join(["BUILT_MODULE_NAME=(", "mmio_pmu", "mmio_pmu_check", *modules]) + "\n)\n"


def _cspmu_variants(tables: list[Table]) -> str:
    names = [name for table in tables for name in table.variants]
    return ("".join(f"MPMU_CSPMU_DECLARE({name});\n" for name in names) +
            "\nstatic struct variant_list lists[32] = {\n" +
            "".join(f"\t{{ {name}, THIS_MODULE }},\n" for name in names) + "};\n\n")


def _aliases(tables: list[Table], wanted: Callable[[str], bool] = bool) -> list[str]:
    return sorted({pattern.format(text) for table in tables for bus, pattern in _ALIASES.items()
                   for text in table.ids(bus) if wanted(text)})


def _linux_drivers(table: Table) -> Iterator[dict[str, object]]:
    """A driver without aliases of its own matches all of the family's."""
    for driver in table.linux:
        entry: dict[str, object] = {"module": driver.module, "initcall": driver.initcall}
        aliases = _aliases([table], lambda text: fnmatchcase(text, driver.ids))
        if aliases != _aliases([table]):
            entry["aliases"] = aliases
        yield entry


def _device_entry(main: Table, *parts: Table) -> dict[str, object]:
    tables = [main, *parts]
    entry: dict[str, object] = {"module": main.module, "description": f"{main.family} PMU"}
    if any(driver.needs_reboot for driver in main.linux):
        entry["switch_needs_reboot"] = True
    entry["aliases"] = _aliases(tables)
    entry["linux_drivers"] = list(_linux_drivers(main))
    if reasons := {text: reason for table in tables for text, reason in table.on_request.items()}:
        entry["on_request"] = [{"aliases": _aliases(tables, text.__eq__), "reason": reason}
                               for text, reason in reasons.items()]
    if main.acpi_table in _TABLE_READERS and main.platform:
        entry["acpi_table"] = {"name": main.acpi_table, "module": _TABLE_READERS[main.acpi_table],
                               "devices": next(iter(main.platform))}
    return entry


def devices_json(modules: Modules) -> str:
    return json.dumps([_device_entry(*tables) for tables in modules.values()], indent=4) + "\n"


def _ids(tables: list[Table]) -> set[tuple[str, str]]:
    return {(bus, text) for table in tables for bus in _ALIASES for text in table.ids(bus)}


def _modprobe_rules(modules: Modules) -> str:
    """Linux's drivers for every family that shares an ID with a module go first too.

    They load in the same order whichever of ours is asked for.
    """
    rules = []
    for module, tables in modules.items():
        rivals = sorted((other for other in modules.values()
                         if other is tables or _ids(other) & _ids(tables)),
                        key=lambda other: not any(driver.first for driver in other[0].linux))
        names = dict.fromkeys(driver.module for rival in rivals for table in rival
                              for driver in table.linux if not table.is_part)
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
    for tables in modules.values():
        if any(table.variants for table in tables):
            yield tables[0].files[0], "variants", _cspmu_variants(tables)
