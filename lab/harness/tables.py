# SPDX-License-Identifier: GPL-2.0
"""The families of vendors/, as their data files describe them.

vendors/VENDOR/NAME.toml builds mmio_pmu_NAME.ko, and NAME-PART.toml is linked into that module.
Documentation/testing.rst explains the keys. lab/tests/generate.py compares them with the modules.
"""

import re
import tomllib
import typing
from dataclasses import MISSING, dataclass, field, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from lab.harness.paths import TOP
from lab.harness.process import LabError

BUSES = ("of", "acpi", "platform")
_FILE_NAME = re.compile(r"[a-z0-9_]+(-[a-z0-9_-]+)?")
_TYPE_NAMES: dict[object, str] = {str: "a string", bool: "true or false",
                                  list[str]: "a list of strings",
                                  dict[str, str]: "a table of strings"}


@dataclass
class LinuxDriver:
    """One of Linux's drivers that a family replaces."""

    sources: list[str]  # in drivers/perf/
    module: str = ""  # the name that it has, or would have, as one
    initcall: str = ""  # a part leaves it to its module's own family
    ids: str = "*"  # a shell pattern for those of the family's IDs that it matches
    libraries: list[str] = field(default_factory=list)  # files of modules that it needs
    built_in: bool = False
    needs_reboot: bool = False  # unloading it does not free the device
    first: str = ""  # why it must load before others that match one of its IDs

    def __post_init__(self) -> None:
        self.module = self.module or Path(self.sources[0]).stem


@dataclass
class Table:
    """One family. Each member but the path is a key of its data file."""

    path: Path
    family: str
    help: str
    pmus: list[str]
    sources: list[str] = field(default_factory=list)
    socs: str = ""
    page: str = ""
    firmware: str = ""
    acpi_table: str = ""
    hook: str = ""
    variants: list[str] = field(default_factory=list)
    # Each ID, with a remark for the manual
    of: dict[str, str] = field(default_factory=dict)
    acpi: dict[str, str] = field(default_factory=dict)
    platform: dict[str, str] = field(default_factory=dict)
    on_request: dict[str, str] = field(default_factory=dict)  # the reason, by ID
    linux: list[LinuxDriver] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.page = self.page.removesuffix(".rst") or self.name
        if not self.sources:
            self.sources = [f"{self.name}.c"]
            if self.path.with_suffix(".h").exists():
                self.sources.append(f"{self.name}.h")

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def place(self) -> str:
        return str(self.path.relative_to(TOP))

    @property
    def files(self) -> list[str]:
        """Its C files and headers, by their paths in the checkout."""
        return [str((self.path.parent / name).relative_to(TOP)) for name in self.sources]

    @property
    def is_part(self) -> bool:
        """Whether it is linked into the module of another family."""
        return "-" in self.name

    @property
    def module(self) -> str:
        return f"mmio_pmu_{self.name.partition('-')[0]}"

    @property
    def linux_sources(self) -> list[str]:
        """The files of drivers/perf/ that it replaces."""
        return [name for driver in self.linux for name in driver.sources]

    def ids(self, bus: str) -> dict[str, str]:
        return {"of": self.of, "acpi": self.acpi, "platform": self.platform}[bus]


def _is_a(value: Any, kind: Any) -> bool:
    if not isinstance(value, typing.get_origin(kind) or kind):
        return False
    if isinstance(value, dict):
        return all(isinstance(item, str) for item in value.values())
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return True


def _arguments(kind: type, content: dict[str, Any]) -> dict[str, Any]:
    """Check a TOML table against the members of a class, and join the lines of its strings."""
    members = {each.name: each for each in fields(kind) if each.type in _TYPE_NAMES}
    for key, value in content.items():
        if key not in members:
            raise LabError(f"'{key}' is not one of: {', '.join(members)}")
        if not _is_a(value, members[key].type):
            raise LabError(f"'{key}' must be {_TYPE_NAMES[members[key].type]}")
    for key, member in members.items():
        if member.default is member.default_factory is MISSING and not content.get(key):
            raise LabError(f"'{key}' is required")
    return {key: " ".join(value.split()) if isinstance(value, str) else value
            for key, value in content.items()}


def _check(table: Table) -> None:
    if not _FILE_NAME.fullmatch(table.name):
        raise LabError("the file's name gives the module's, so it may have only a-z, 0-9 and _")
    if " " not in table.family:
        raise LabError("'family' is the vendor's name and then the device's")
    ids = [text for bus in BUSES for text in table.ids(bus)]
    for text in table.on_request:
        if text not in ids:
            raise LabError(f"[on_request] has {text}, which is none of the family's IDs")
    for text in ids:
        if sum(fnmatchcase(text, driver.ids) for driver in table.linux) > 1:
            raise LabError(f"{text} fits the 'ids' of more than one [[linux]]")
    for driver in table.linux:
        if table.is_part:
            continue
        if not driver.initcall:
            raise LabError(f"[[linux]] for {driver.module} needs 'initcall'")
        if not any(fnmatchcase(text, driver.ids) for text in ids):
            raise LabError(f"none of the family's IDs fits the 'ids' of {driver.module}")


def parse(path: Path, text: str) -> Table:
    try:
        content = tomllib.loads(text)
        drivers = content.pop("linux", [])
        if not isinstance(drivers, list) or not all(isinstance(each, dict) for each in drivers):
            raise LabError("each of Linux's drivers starts with [[linux]], in double brackets")
        table = Table(path, **_arguments(Table, content),
                      linux=[LinuxDriver(**_arguments(LinuxDriver, each)) for each in drivers])
        _check(table)
    except (LabError, tomllib.TOMLDecodeError) as error:
        raise LabError(f"{path.relative_to(TOP)}: {error}") from None
    return table


def read_all() -> list[Table]:
    """Return the families in the order of their paths."""
    return [parse(path, path.read_text(encoding="utf-8-sig", errors="replace"))
            for path in sorted(TOP.glob("vendors/*/[!.]*.toml"))]


def source_files() -> list[str]:
    """Return the C files and headers in vendors/, without what a build there has left."""
    return [str(path.relative_to(TOP)) for path in sorted(TOP.glob("vendors/*/[!.]*.[ch]"))
            if not path.name.endswith(".mod.c")]


def check_sources(tables: list[Table], present: list[str]) -> None:
    """Refuse a file that would be left out of the build, or be built twice."""
    owners: dict[str, Table] = {}
    for table in tables:
        for name in table.files:
            if name not in present:
                raise LabError(f"{table.place}: there is no {name}; correct 'sources'")
            if name in owners:
                raise LabError(f"{table.place}: {name} is already in {owners[name].place}")
            owners[name] = table
    for name in present:
        if name not in owners:
            raise LabError(f"{name} is in no family: add it to the 'sources' of one, or write "
                           f"{Path(name).with_suffix('.toml')}")


def by_module(tables: list[Table]) -> dict[str, list[Table]]:
    """Return the families of each module, with its own before its parts."""
    modules: dict[str, list[Table]] = {}
    for table in sorted(tables, key=lambda table: table.is_part):
        if table.is_part and table.module not in modules:
            raise LabError(f"{table.place} would be a part of {table.module}, which no file "
                           "builds; for a module of its own, write _ in place of -")
        if any(other.name == table.name for other in modules.get(table.module, ())):
            raise LabError(f"{table.place}: another vendor has a file of that name")
        modules.setdefault(table.module, []).append(table)
    return modules
