# SPDX-License-Identifier: GPL-2.0
"""What each file of vendors/ says about itself.

vendors/VENDOR/NAME.c builds mmio_pmu_NAME.ko, and NAME-PART.c is linked into that module. The
file's opening comment starts with a paragraph that serves as Kconfig's help, and ends with one of
"Key: value" lines. Documentation/testing.rst explains the keys.
"""

import dataclasses
import re
from dataclasses import dataclass
from pathlib import Path

from lab.harness.paths import TOP
from lab.harness.process import LabError

_REQUIRED = ("Family", "PMUs")
_KEYS = (*_REQUIRED, "SoCs", "Page", "Firmware", "ACPI table", "Hook", "Linux source",
         "Linux library", "Linux module", "Linux initcall", "Linux IDs", "Linux switch",
         "Linux first")
_BUILT_IN = "built in"
_REBOOT = "needs a reboot"
_FILE_NAME = re.compile(r"[a-z0-9_]+(-[a-z0-9_-]+)?")


@dataclass(frozen=True)
class Id:
    text: str
    remark: str  # the comment that ends its row


@dataclass(frozen=True)
class LinuxDriver:
    module: str  # the name that it has, or would have, as one
    sources: list[str]
    initcall: str  # a part may leave it to its module's own file
    ids: str = "*"  # a shell pattern for those of the table's IDs that it matches


@dataclass(frozen=True)
class Table:
    path: Path
    source: str = dataclasses.field(repr=False)
    help: str
    facts: dict[str, str]

    def _list(self, key: str) -> list[str]:
        return [word.strip() for word in self.facts.get(key, "").split(",") if word.strip()]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def place(self) -> str:
        return str(self.path.relative_to(TOP))

    @property
    def is_part(self) -> bool:
        """Whether it is linked into the module of another file."""
        return "-" in self.name

    @property
    def module(self) -> str:
        return f"mmio_pmu_{self.name.partition('-')[0]}"

    @property
    def title(self) -> str:
        return self.facts["Family"]

    @property
    def page(self) -> str:
        """Its name in Documentation/devices/."""
        return self.facts.get("Page", self.name).removesuffix(".rst")

    @property
    def pmus(self) -> list[str]:
        return self._list("PMUs")

    @property
    def linux_sources(self) -> list[str]:
        """The files of drivers/perf/ that this one replaces."""
        return self._list("Linux source")

    @property
    def linux_libraries(self) -> list[str]:
        """Further modules' files, without which those do not load."""
        return self._list("Linux library")

    @property
    def linux_built_in(self) -> bool:
        return self.facts.get("Linux module") == _BUILT_IN

    @property
    def linux_drivers(self) -> list[LinuxDriver]:
        """The drivers that this file replaces. With several initcalls, each source is one."""
        sources, initcalls = self.linux_sources, self._list("Linux initcall")
        if len(initcalls) > 1:
            return [LinuxDriver(Path(source).stem, [source], initcall, ids)
                    for source, initcall, ids in zip(sources, initcalls, self._list("Linux IDs"))]
        if not sources:
            return []
        named = None if self.linux_built_in else self.facts.get("Linux module")
        return [LinuxDriver(named or Path(sources[0]).stem, sources, "".join(initcalls))]

    @property
    def switch_needs_reboot(self) -> bool:
        return "Linux switch" in self.facts

    @property
    def linux_goes_first(self) -> bool:
        return "Linux first" in self.facts

    def on_request(self) -> dict[str, str]:
        """Return the reason for each ID whose descriptor has an ``on_request``."""
        found: dict[str, str] = {}
        for name, members in re.findall(r"struct mpmu_desc (\w+) = \{$(.*?)^\};", self.source,
                                        re.M | re.S):
            if reason := re.search(r'\.on_request =((?:\s*".*")+)', members):
                found |= dict.fromkeys(re.findall(rf'"(.+?)".*&{name}\b', self.source),
                                       "".join(re.findall(r'"(.*)"', reason[1])))
        return found

    def ids(self, bus: str) -> list[Id]:
        """Return the rows of the file's match tables for "of", "acpi" or "platform"."""
        found = []
        for rows in re.findall(rf"struct {bus}_device_id \w+\[\] = \{{(.*?)^\}};", self.source,
                               re.M | re.S):
            for text, remark in re.findall(r'/\*(?s:.*?)\*/|//.*|"(.+?)"(?:[^"\n]*/\* (.*?) \*/)?',
                                           rows):
                found += [Id(text, remark)] if text else []
        return found


def _facts(paragraph: str) -> dict[str, str]:
    known = {key.lower(): key for key in _KEYS}
    facts: dict[str, str] = {}
    # An indented line goes on from the one above.
    for line in re.sub(r"\n[ \t]+", " ", paragraph).splitlines():
        typed, _, value = (" ".join(part.split()) for part in line.partition(":"))
        key = known.get(typed.lower())
        if not key:
            raise LabError(f"the last paragraph of the opening comment has '{line}', but each of "
                           f"its lines must be 'Key: value', with one of: {', '.join(_KEYS)}")
        if key in facts or not value:
            raise LabError(f"'{key}:' must have a value, and appear once")
        facts[key] = value
    for key in _REQUIRED:
        if key not in facts:
            raise LabError(f"the opening comment lacks a line '{key}:'")
    if " " not in facts["Family"]:
        raise LabError("'Family:' is the vendor's name and then the device's")
    if facts.get("Linux switch", _REBOOT) != _REBOOT:
        raise LabError(f"'Linux switch:' can only say '{_REBOOT}'")
    if facts.get("Linux initcall", "").count(",") not in (
            0, facts.get("Linux source", "").count(",")):
        raise LabError("'Linux initcall:' names one function, or one for each 'Linux source:'")
    if facts.get("Linux IDs", "").count(",") != facts.get("Linux initcall", "").count(","):
        raise LabError("'Linux IDs:' needs one pattern for each of several 'Linux initcall:'")
    return facts


def parse(path: Path, source: str) -> Table:
    comment = re.match(r"(?:\s*//.*)*\s*/\*((?s:.*?))\*/", source)
    text = re.sub(r"^[ \t]*\*[ \t]?|[ \t]+$", "", comment[1] if comment else "", flags=re.M)
    *prose, last = re.split(r"\n[ \t\n]*\n", text.strip())
    try:
        if not _FILE_NAME.fullmatch(path.stem):
            raise LabError("the file's name gives the module's, so it may have only a-z, 0-9 and _")
        if not prose:
            raise LabError("it must open with a comment that describes the device, and that ends "
                           "in a paragraph with 'Family:' and 'PMUs:' lines")
        return Table(path, source, " ".join(prose[0].split()), _facts(last))
    except LabError as error:
        raise LabError(f"{path.relative_to(TOP)}: {error}") from None


def read_all() -> list[Table]:
    """Return the tables in the order of their paths."""
    return [parse(path, path.read_text(encoding="utf-8-sig", errors="replace"))
            for path in sorted(TOP.glob("vendors/*/[!.]*.c")) if not path.name.endswith(".mod.c")]


def by_module(tables: list[Table]) -> dict[str, list[Table]]:
    """Return the files of each module, with its own file before its parts."""
    modules: dict[str, list[Table]] = {}
    for table in sorted(tables, key=lambda table: table.is_part):
        if table.is_part and table.module not in modules:
            raise LabError(f"{table.place} would be a part of {table.module}, which no file "
                           "builds; for a module of its own, write _ in place of -")
        if any(other.name == table.name for other in modules.get(table.module, ())):
            raise LabError(f"{table.place}: another vendor has a file of that name")
        modules.setdefault(table.module, []).append(table)
    return modules
