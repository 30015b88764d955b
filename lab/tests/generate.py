# SPDX-License-Identifier: GPL-2.0
"""A family's data file agrees with its built module, and a mistake in it is explained."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lab.generate import build, files
from lab.harness import cache, debian, kernels, modules, process, tables
from lab.harness.firmware.inventory import same
from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError
from lab.harness.suite import Check, Job, Result, Tier

_DATA = '''family = "Acme L3"
help = """
Acme's cache:
it counts."""
pmus = ["l3_*"]

[acpi]
ACME0001 = "Anvil"

[[linux]]
sources = ["acme/l3_pmu.c"]
initcall = "l3_init"
'''
_MISTAKES = {
    "'famly' is not one of": ("family", "famly"),
    "'pmus' is required": ('pmus = ["l3_*"]', ""),
    "'pmus' must be a list": ('["l3_*"]', '"l3_*"'),
    "'acpi' must be a table of strings": ('"Anvil"', "1"),
    "l3.toml: Invalid value (at line 1": ('"Acme L3"', "Acme L3"),
    "the vendor's name": ("Acme L3", "L3"),
    "double brackets": ("[[linux]]", "[linux]"),
    "needs 'initcall'": ('initcall = "l3_init"', ""),
    "fits the 'ids' of l3_pmu": ("initcall", 'ids = "AMCE*"\ninitcall'),
    "more than one [[linux]]": ("[[linux]]", '[[linux]]\nsources = ["b.c"]\n[[linux]]'),
    "[on_request] has ACME0002": ("[acpi]", '[on_request]\nACME0002 = "it hangs"\n[acpi]'),
}
_ALIASES = {"of": r"of:N\*T\*C(.+?)(?:C\*)?", "acpi": r"acpi\*:(.+):\*",
            "platform": "platform:(.+)"}


def _table(text: str = _DATA, name: str = "acme/l3.toml") -> tables.Table:
    return tables.parse(TOP / "vendors" / name, text)


def _refused(words: str, function: Callable[[], object]) -> Result:
    try:
        message = f"accepted: {function()}"
    except LabError as error:
        message = str(error)
    return Result(f"refused with {words}", words in message and "accepted" not in message, message)


def reader() -> Iterator[Result]:
    for name, text in (("LF", _DATA), ("CRLF", _DATA.replace("\n", "\r\n"))):
        table = _table(text)
        yield same(f"a file with {name}",
                   (table.help, table.module, table.files, table.acpi, table.linux[0].module),
                   ("Acme's cache: it counts.", "mmio_pmu_l3", ["vendors/acme/l3.c"],
                    {"ACME0001": "Anvil"}, "l3_pmu"))
    for words, (old, new) in _MISTAKES.items():
        yield _refused(words, lambda: _table(_DATA.replace(old, new)))
    for words, names in (("only a-z", ["acme/L3.toml"]),
                         ("write _ in place of -", ["acme/acme-l3.toml"]),
                         ("another vendor", ["acme/l3.toml", "zenith/l3.toml"])):
        yield _refused(words, lambda: tables.by_module([_table(name=name) for name in names]))


def sources() -> Iterator[Result]:
    table = _table('sources = ["l3.c", "l3.h", "ring.c"]\n' + _DATA)
    present = [f"vendors/acme/{name}" for name in ("l3.c", "l3.h", "ring.c")]
    tables.check_sources([table], present)
    parts = {(name, part): text for name, part, text in build.parts(tables.by_module([table]))}
    yield same("each C file of a family is linked", parts["Kbuild", "modules"].splitlines()[-1],
               "mmio_pmu_l3-y := vendors/acme/l3.o vendors/acme/ring.o")
    yield _refused("ring.c is in no family", lambda: tables.check_sources(
        [replace(table, sources=["l3.c", "l3.h"])], present))
    yield _refused("no vendors/acme/ring.c", lambda: tables.check_sources([table], present[:2]))
    yield _refused("is already in", lambda: tables.check_sources([table, _table()], present))


def splicing() -> Iterator[Result]:
    text = "a\n# BEGIN make generate: x\n{}# END make generate\nb\n"
    yield same("only the part changes", files.splice(text.format("old\n"), "x", "\\1\n"),
               text.format("\\1\n"))
    unended = text.format("").replace("END", "") + text.format("").replace(": x", ": y")
    yield _refused("END make generate", lambda: files.splice(unended, "x", ""))


def _aliases(module: Path) -> dict[str, list[str]]:
    """Return the IDs by which modprobe finds the module."""
    printed = process.run(["modinfo", "-F", "alias", module]).stdout
    return {bus: sorted(set(re.findall(f"^{pattern}$", printed, re.M)))
            for bus, pattern in _ALIASES.items()}


def _contents(module: Path) -> Any:
    """Return what the module registers. Its pointers have values only once it is linked."""
    with cache.scratch() as scratch:
        process.run([f"{debian.CROSS_COMPILE}ld", "--unresolved-symbols=ignore-all", "--entry=0",
                     "--noinhibit-exec", "-o", scratch / "linked", module])
        printed = process.run(["gdb-multiarch", "-nx", "-batch", "-x",
                               LAB / "tests/built-facts.gdb", scratch / "linked"]).stdout
    return json.loads(printed.splitlines()[-1])


def built() -> Iterator[Result]:
    debian.install("kmod", "gdb-multiarch")
    described = tables.by_module(tables.read_all())
    directory = modules.build(kernels.get("6.12"))
    yield same("each module with an ID has a data file", set(described),
               {path.stem for path in directory.glob("*.ko") if any(_aliases(path).values())})
    for name, families in described.items():
        module = directory / f"{name}.ko"
        contents = _contents(module)
        ids = {bus: sorted(text for each in families for text in each.ids(bus))
               for bus in tables.BUSES}
        yield same(f"{name}: the IDs that it matches",
                   {bus: sorted(contents[bus]) for bus in tables.BUSES}, ids)
        yield same(f"{name}: the IDs that load it", _aliases(module), ids)
        yield same(f"{name}: on_request", contents["on_request"],
                   {text: why for each in families for text, why in each.on_request.items()})
        yield same(f"{name}: variants", sorted(contents["variants"]),
                   sorted(symbol for each in families for symbol in each.variants))


def jobs(tier: Tier) -> Iterator[Job]:
    for function in (reader, sources, splicing, built):
        yield Check(function.__name__, function)
