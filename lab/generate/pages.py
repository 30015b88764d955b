# SPDX-License-Identifier: GPL-2.0
"""The tables of devices in the manual and the README."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lab.generate import lines
from lab.generate.build import Modules, Part
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.tables import Table

INDEX = "Documentation/devices/index.rst"
_EXAMPLES = "acpi/examples"


def _list_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = (f"   {' ' if column else '*'} - {cell}".rstrip() + "\n"
             for row in (heading, *rows) for column, cell in enumerate(row))
    return f"\n.. list-table::\n   :header-rows: 1\n\n{''.join(cells)}\n"


def _simple_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heading, *rows)]
    rule = ["=" * width for width in widths]
    return "\n" + "".join(" ".join(map(str.ljust, row, widths)).rstrip() + "\n"
                          for row in (rule, heading, rule, *rows, rule)) + "\n"


def _literals(words: Iterable[str]) -> str:
    return ", ".join(f"``{word}``" for word in words)


def _link(table: Table, directory: str = "") -> str:
    if not (TOP / f"Documentation/devices/{table.page}.rst").exists():
        raise LabError(f"{table.place} has no page: write "
                       f"Documentation/devices/{table.page}.rst, or name another with 'page'")
    return f":doc:`{table.family} <{directory}{table.page}>`"


def _firmware(table: Table, main: Table) -> str:
    kinds = {"ACPI": main.acpi or main.acpi_table, "DT": main.of}
    return table.firmware or ", ".join(kind for kind in kinds if kinds[kind])


def _devices(tables: list[Table], modules: Modules) -> str:
    rows = [(_link(table), table.socs, _literals(table.pmus),
             _firmware(table, modules[table.module][0]), _literals([table.module]))
            for table in tables]
    return _list_table(("Family", "SoCs", "PMU names", "Firmware", "Module"), rows)


def _toctree(tables: list[Table]) -> str:
    names = dict.fromkeys(table.page for table in tables)
    return "\n.. toctree::\n   :hidden:\n\n" + "".join(f"   {name}\n" for name in names) + "\n"


def shown_for_linux(table: Table) -> str:
    """Return the size of Linux's driver as the page has it now, if it does."""
    row = re.search(rf"^{re.escape(table.family)} +(?:yes|no) +[\d,]+ +([\d,]+)$",
                    (TOP / INDEX).read_text(), re.M)
    return row[1] if row else ""


def _sizes(tables: list[Table], sources: Mapping[str, str]) -> str:
    def of_linux(table: Table) -> str:
        """Measured only for a new row: it takes a large download, and drifts with Debian's."""
        if not table.linux:
            return ""
        return shown_for_linux(table) or f"{lines.in_linux(table):,}"

    def row(table: Table) -> Sequence[str]:
        count = lines.code("".join(sources[name] for name in table.files))
        return table.family, "yes" if table.hook else "no", f"{count:,}", of_linux(table)

    return _simple_table(("Family", "Hook", "Its files", "Linux 7.3"), [*map(row, tables)])


def _identifiers(tables: list[Table], modules: Modules) -> str:
    def shown(ids: Mapping[str, str]) -> list[str]:
        return [f"``{text}``" + (f" ({remark})" if remark else "") for text, remark in ids.items()]

    def examples(table: Table) -> Iterator[str]:
        """NAME.asl and NAME-VARIANT.asl, unless another table has more of the name."""
        for path in sorted((TOP / _EXAMPLES).glob("*.asl"), key=lambda path: path.stem):
            owners = [each.name for each in tables if f"{path.stem}-".startswith(f"{each.name}-")]
            if max(owners, key=len, default="") == table.name:
                yield path.name

    def row(table: Table) -> Sequence[str]:
        main = modules[table.module][0]
        acpi = [*filter(None, [table.acpi_table]), *shown(table.acpi)]
        inherited = f"As for {main.family}" if table.is_part else ""
        return (_link(table, "devices/"), _literals([table.module]),
                ", ".join(shown(table.of)) or inherited, ", ".join(acpi) or inherited,
                _literals(examples(table)))

    return _list_table(("Device", "Module", "Compatible", "ACPI", f"Source in ``{_EXAMPLES}/``"),
                       map(row, tables))


def _linux_drivers(tables: list[Table], modules: Modules) -> str:
    """Linux's module for a part, such as ampere_cspmu, binds no device: its family's does."""
    rows = [(table.family, "always built in" if driver.built_in else _literals([driver.module]),
             _literals([driver.initcall]))
            for table in tables if table.linux for driver in modules[table.module][0].linux]
    return _simple_table(("Device", "The kernel's module", "Its init function"), rows)


def _readme(tables: list[Table]) -> str:
    vendors: dict[str, dict[str, list[str]]] = {}
    for table in tables:
        vendor, device = table.family.split(maxsplit=1)
        socs = table.socs
        vendors.setdefault(vendor, {}).setdefault("" if socs in device else socs, []).append(device)
    rows = ((vendor, "; ".join(", ".join(devices) + (f" ({socs})" if socs else "")
                               for socs, devices in groups.items()))
            for vendor, groups in vendors.items())
    return "\n| Vendor | Devices |\n|---|---|\n" + "".join(
        f"| {vendor} | {devices} |\n" for vendor, devices in rows) + "\n"


def parts(tables: list[Table], modules: Modules, sources: Mapping[str, str]) -> Iterator[Part]:
    yield INDEX, "devices", _devices(tables, modules)
    yield INDEX, "sizes", _sizes(tables, sources)
    yield INDEX, "pages", _toctree(tables)
    yield "Documentation/firmware.rst", "identifiers", _identifiers(tables, modules)
    yield "Documentation/install.rst", "drivers", _linux_drivers(tables, modules)
    yield "README.md", "devices", _readme(tables)
