# SPDX-License-Identifier: GPL-2.0
"""The tables of devices in the manual and the README."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lab.generate import lines
from lab.generate.build import Modules, Part
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.tables import Id, LinuxDriver, Table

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
                       f"Documentation/devices/{table.page}.rst, or name another with 'Page:'")
    return f":doc:`{table.title} <{directory}{table.page}>`"


def _firmware(table: Table, main: Table) -> str:
    kinds = {"ACPI": main.ids("acpi") or "ACPI table" in main.facts, "DT": main.ids("of")}
    return table.facts.get("Firmware") or ", ".join(kind for kind in kinds if kinds[kind])


def _devices(tables: list[Table], modules: Modules) -> str:
    rows = [(_link(table), table.facts.get("SoCs", ""), _literals(table.pmus),
             _firmware(table, modules[table.module][0]), _literals([table.module]))
            for table in tables]
    return _list_table(("Family", "SoCs", "PMU names", "Firmware", "Module"), rows)


def _toctree(tables: list[Table]) -> str:
    names = dict.fromkeys(table.page for table in tables)
    return "\n.. toctree::\n   :hidden:\n\n" + "".join(f"   {name}\n" for name in names) + "\n"


def shown_for_linux(table: Table) -> str:
    """Return the size of Linux's driver as the page has it now, if it does."""
    row = re.search(rf"^{re.escape(table.title)} +[a-z_, ]+ \d+ +\d+ +([\d,]+)$",
                    (TOP / INDEX).read_text(), re.M)
    return row[1] if row else ""


def _sizes(tables: list[Table]) -> str:
    def row(title: str, source: str, linux: str = "") -> Sequence[str]:
        return (title, ", ".join(lines.hooks(source)) or "none", str(lines.beside_events(source)),
                str(lines.code(source)), linux)

    def of_linux(table: Table) -> str:
        """Measured only for a new row: it takes a large download, and drifts with Debian's."""
        return shown_for_linux(table) or f"{lines.in_linux(table):,}"

    rows = [row(table.title, table.source, of_linux(table) if table.linux_sources else "")
            for table in tables]
    rows += [row(_literals([str(header.relative_to(TOP / "vendors"))]), header.read_text())
             for header in sorted(TOP.glob("vendors/*/*.h"))]
    return _simple_table(("Family", "Hook", "Beside event lists", "Whole table", "Linux 7.3"), rows)


def _identifiers(tables: list[Table], modules: Modules) -> str:
    def shown(ids: list[Id]) -> list[str]:
        return [f"``{each.text}``" + (f" ({each.remark})" if each.remark else "") for each in ids]

    def examples(table: Table) -> Iterator[str]:
        """NAME.asl and NAME-VARIANT.asl, unless another table has more of the name."""
        for path in sorted((TOP / _EXAMPLES).glob("*.asl"), key=lambda path: path.stem):
            owners = [each.name for each in tables if f"{path.stem}-".startswith(f"{each.name}-")]
            if max(owners, key=len, default="") == table.name:
                yield path.name

    def row(table: Table) -> Sequence[str]:
        main = modules[table.module][0]
        acpi = [*filter(None, [table.facts.get("ACPI table")]), *shown(table.ids("acpi"))]
        inherited = f"As for {main.title}" if table.is_part else ""
        return (_link(table, "devices/"), _literals([table.module]),
                ", ".join(shown(table.ids("of"))) or inherited, ", ".join(acpi) or inherited,
                _literals(examples(table)))

    return _list_table(("Device", "Module", "Compatible", "ACPI", f"Source in ``{_EXAMPLES}/``"),
                       map(row, tables))


def _linux_drivers(tables: list[Table], modules: Modules) -> str:
    def initcall(table: Table, driver: LinuxDriver) -> str:
        name = driver.initcall or modules[table.module][0].facts.get("Linux initcall")
        if not name:
            raise LabError(f"{table.place} has 'Linux source:', and so needs "
                           "'Linux initcall:'")
        return _literals([name])

    rows = [(table.title, "always built in" if table.linux_built_in else _literals([driver.module]),
             initcall(table, driver)) for table in tables for driver in table.linux_drivers]
    return _simple_table(("Device", "The kernel's module", "Its init function"), rows)


def _readme(tables: list[Table]) -> str:
    vendors: dict[str, dict[str, list[str]]] = {}
    for table in tables:
        vendor, device = table.title.split(maxsplit=1)
        socs = table.facts.get("SoCs", "")
        vendors.setdefault(vendor, {}).setdefault("" if socs in device else socs, []).append(device)
    rows = ((vendor, "; ".join(", ".join(devices) + (f" ({socs})" if socs else "")
                               for socs, devices in groups.items()))
            for vendor, groups in vendors.items())
    return "\n| Vendor | Devices |\n|---|---|\n" + "".join(
        f"| {vendor} | {devices} |\n" for vendor, devices in rows) + "\n"


def parts(tables: list[Table], modules: Modules) -> Iterator[Part]:
    yield INDEX, "devices", _devices(tables, modules)
    yield INDEX, "sizes", _sizes(tables)
    yield INDEX, "pages", _toctree(tables)
    yield "Documentation/firmware.rst", "identifiers", _identifiers(tables, modules)
    yield "Documentation/install.rst", "drivers", _linux_drivers(tables, modules)
    yield "README.md", "devices", _readme(tables)
