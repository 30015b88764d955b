# SPDX-License-Identifier: GPL-2.0
"""The project's files as mainline would have them, on top of the fixes for perf's core."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from lab.generate import build, files
from lab.harness import modules, tables
from lab.harness.paths import TOP
from lab.harness.process import LabError

# The hooks cannot go upstream, the self-test serves our command, the version is that of our
# packages, mainline reads the APMT, and no table of the series has a parent driver.
_LEFT_OUT = re.compile(r"Kbuild|acpi/apmt_devices"
                       r"|framework/(arch/|compat/|(perf/)?selftest|version\.h|device/child)")
_MARKED = re.compile(r"^\t*/\* BEGIN not in mainline \*/\n(.*\n)*?\t*/\* END not in mainline \*/\n"
                     r"|^.*/\* not in mainline \*/\n", re.M)
# Newer idioms, and the blank lines that are left where something has gone
_REWRITES = (
    (r"^#if MPMU_HAVE_ATTR_CONFIG3\n((?:[^#].*\n)+)#endif\n", r"\1"),
    (r"\b(kv?[mz]alloc)\(sizeof\((\*[\w>-]+)\), GFP_KERNEL\)", r"\1_obj(\2)"),
    (r"^.*(BEGIN|END) make generate.*\n", ""),
    (r"\n{3,}", "\n\n"),
    (r"\n\n(?=\t*\}|\Z)", "\n"),
    (r"(?<=\{\n)\n", ""),
)
_STRAY = re.compile(r"not in mainline|compat/|MPMU_HAVE_|Linux \d|[Oo]lder kernel|parked PMU"
                    r"|mpmu_child|selftest")


def _edit(texts: dict[str, str]) -> None:
    for edit in tomllib.loads(Path(__file__).with_name("edits.toml").read_text())["edit"]:
        name, new = edit["file"], edit.get("new", "")
        if "old" not in edit:
            texts[name] = new
        elif edit["old"] in texts.get(name, ""):
            texts[name] = texts[name].replace(edit["old"], new)
        else:
            raise LabError(f"{name} has changed, and lab/patches/edits.toml must follow. "
                           f"It looks for:\n{edit['old']}")


def _finish(name: str, text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)

    compat = "".join(path.read_text() for path in (TOP / "framework/compat").glob("*.h"))
    helpers = re.findall(r"\bmpmu_\w+\(|\bMPMU_[A-Z_]+", compat)
    if stray := _STRAY.findall(text) + [word for word in helpers if word in text]:
        raise LabError(f"{name} still has '{stray[0]}': mark it as not in mainline, "
                       "or add to lab/patches/edits.toml")
    return text


def _kconfig(chosen: Sequence[tables.Table]) -> str:
    text = (TOP / "Kconfig").read_text()
    for name, part, content in build.parts(tables.by_module(list(chosen))):
        if name == "Kconfig":
            text = files.splice(text, part, content)
    text = re.sub(r" The tables below give(.*\n)+?(?=\n)",
                  "\n\n\t  Select the devices below. The module is mmio_pmu."
                  "\n\n\t  If unsure, say N.\n", text)
    return re.sub(r"config MMIO_PMU_(APMT|CHECK)\n(\t.*\n|\n(?=\t))+", "", text)


def sources(chosen: Sequence[tables.Table]) -> dict[str, str]:
    """Return the core, KUnit and the chosen tables, with their Kconfig."""
    places = [name for table in chosen for name in table.files]
    texts = {name: _MARKED.sub("", content.decode())
             for name, content in modules.driver_sources().items()
             if not _LEFT_OUT.match(name) and (not name.startswith("vendors/") or name in places)}
    _edit(texts)
    texts["Kconfig"] = _kconfig(chosen)
    texts["kunit/Kbuild"] = texts["kunit/Kbuild"].replace("$(mpmu_src)", "$(src)")
    texts["kunit/.kunitconfig"] = (TOP / "kunit/.kunitconfig").read_text()
    return {name: _finish(name, text) for name, text in texts.items()}


def page(name: str, present: Sequence[str]) -> str:
    """Return a page of the manual, with plain words for links to pages that stay behind."""
    def link(match: re.Match[str]) -> str:
        words, target = match["words"], match["target"]
        return match[0] if target in present else words or f'"{target}" in the manual of mmio-pmu'

    text = (TOP / f"Documentation/{name}.rst").read_text()
    text = re.sub(r":(?:doc|ref):`(?:(?P<words>[^`<]*?)\s*<)?(?P<target>[^`>]+)>?`", link, text)
    return re.sub(r"^ +:class: .*\n", "", text, flags=re.M)
