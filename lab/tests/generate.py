# SPDX-License-Identifier: GPL-2.0
"""`make generate` reads a table as the compiler does, and explains a comment that it cannot use."""

import re
from collections.abc import Callable, Iterator

from lab.generate import files
from lab.harness import debian, kernels, modules, process, tables
from lab.harness.firmware.inventory import same
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.suite import Check, Job, Result, Tier

_TABLE = """// SPDX-License-Identifier: GPL-2.0-only
/*
 * Acme's cache:
 * it counts.
 *
 * Family: Acme L3
 * PMUs: l3_*, l4_*
 */
static const struct acpi_device_id ids[] = {
\t/* Not "ACME0000", which has no counters */
\t{ "ACME0001", 0 },\t/* Anvil */
\t{ .id = "ACME0002" },
\t{ }
};
"""
_SPELLINGS = {
    "as it is": ("", ""),
    "a key in lower case": ("Family:", "family :"),
    "aligned values": ("Family: ", "Family:\t\t"),
    "blanks at the ends of lines": ("\n", " \t\n"),
    "a value on two lines": (", l4", ",\n *   l4"),
    "a second paragraph": (" *\n", " *\n * More.\n *\n *\n"),
    "a copyright line": ("only\n", "only\n// Copyright Acme\n\n"),
}
_MISTAKES = {
    "'Famly: Acme L3'": ("Family", "Famly"),
    "lacks a line 'PMUs:'": (" * PMUs: l3_*, l4_*\n", ""),
    "appear once": ("PMUs", "Family"),
    "must have a value": (" l3_*, l4_*", ""),
    "the vendor's name": ("Acme L3", "L3"),
    "must open with a comment": (" *\n", ""),
    "one pattern for each": (" * PMUs", " * Linux source: a, b\n * Linux initcall: a, b\n * PMUs"),
}


def _table(source: str, name: str = "acme/l3.c") -> tables.Table:
    return tables.parse(TOP / "vendors" / name, source)


def _refused(words: str, function: Callable[[], object]) -> Result:
    try:
        message = f"accepted: {function()}"
    except LabError as error:
        message = str(error)
    return Result(f"refused with {words}", words in message and "accepted" not in message, message)


def reader() -> Iterator[Result]:
    for name, (old, new) in _SPELLINGS.items():
        table = _table(_TABLE.replace(old, new))
        yield same(name, (table.help, table.title, table.pmus, table.module, table.ids("acpi")),
                   ("Acme's cache: it counts.", "Acme L3", ["l3_*", "l4_*"], "mmio_pmu_l3",
                    [tables.Id("ACME0001", "Anvil"), tables.Id("ACME0002", "")]))
    for words, (old, new) in _MISTAKES.items():
        yield _refused(words, lambda: _table(_TABLE.replace(old, new)))
    for words, names in (("only a-z", ["acme/L3.c"]), ("write _ in place of -", ["acme/acme-l3.c"]),
                         ("another vendor", ["acme/l3.c", "zenith/l3.c"])):
        yield _refused(words, lambda: tables.by_module([_table(_TABLE, name) for name in names]))


def splicing() -> Iterator[Result]:
    text = "a\n# BEGIN make generate: x\n{}# END make generate\nb\n"
    yield same("only the part changes", files.splice(text.format("old\n"), "x", "\\1\n"),
               text.format("\\1\n"))
    unended = text.format("").replace("END", "") + text.format("").replace(": x", ": y")
    yield _refused("END make generate", lambda: files.splice(unended, "x", ""))


def ids() -> Iterator[Result]:
    """The generator reads source text, and would miss an ID that a macro makes."""
    debian.install("kmod")
    read = tables.by_module(tables.read_all())
    for module in sorted(modules.build(kernels.get("6.12")).glob("*.ko")):
        aliases = process.run(["modinfo", "-F", "alias", module]).stdout
        built = re.findall(r"^(?:of:N\*T\*C|acpi\*:|platform:)(.+?)(?:C\*|:\*)?$", aliases, re.M)
        if built or module.stem in read:
            yield same(module.stem, {each.text for table in read.get(module.stem, ())
                                     for bus in ("of", "acpi", "platform")
                                     for each in table.ids(bus)}, set(built))


def jobs(tier: Tier) -> Iterator[Job]:
    for function in (reader, splicing, ids):
        yield Check(function.__name__, function)
