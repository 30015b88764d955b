# SPDX-License-Identifier: GPL-2.0
"""Which files are generated, and bringing them up to date.

A generated part lies between two comment lines, "BEGIN make generate: NAME" and "END make
generate". The rest of its file is written by hand.
"""

import difflib
import re
from collections.abc import Iterable, Iterator

from lab.generate import build, pages
from lab.harness import tables
from lab.harness.paths import TOP
from lab.harness.process import LabError
from lab.harness.spec import Result


def splice(text: str, part: str, content: str) -> str:
    found = list(re.finditer(rf"BEGIN make generate: {part}\b.*\n((?:(?!.*BEGIN make).*\n)*?)"
                             r".*END make generate", text))
    if len(found) != 1:
        raise LabError(f"it needs one line with 'BEGIN make generate: {part}', and after that one "
                       "with 'END make generate'")
    return text[:found[0].start(1)] + content + text[found[0].end(1):]


def _apply(parts: Iterable[build.Part], texts: dict[str, str]) -> None:
    for name, part, content in parts:
        try:
            texts[name] = splice(texts.get(name) or (TOP / name).read_text(), part, content)
        except LabError as error:
            raise LabError(f"{name}: {error}") from None


def wanted() -> dict[str, str]:
    """Return what each file should hold, by its path in the checkout."""
    found = tables.read_all()
    tables.check_sources(found, tables.source_files())
    modules = tables.by_module(found)
    texts = {"tools/devices.json": build.devices_json(modules)}
    _apply(build.parts(modules), texts)
    # That may have changed a C file, whose lines the manual counts.
    sources = {name: texts.get(name) or (TOP / name).read_text() for name in tables.source_files()}
    _apply(pages.parts(found, modules, sources), texts)
    return texts


def _current(name: str) -> str:
    return (TOP / name).read_text() if (TOP / name).exists() else ""


def write() -> list[str]:
    """Return the files that had to change. After an error, none has."""
    stale = {name: text for name, text in wanted().items() if text != _current(name)}
    for name, text in stale.items():
        (TOP / name).write_text(text)
    return list(stale)


def check() -> Iterator[Result]:
    for name, text in wanted().items():
        changes = "".join(difflib.unified_diff(_current(name).splitlines(True),
                                               text.splitlines(True), name, "generated", n=0))
        yield Result(f"{name} is up to date", not changes, f"run `make generate`\n{changes}")
