# SPDX-License-Identifier: GPL-2.0
"""Committing the series, in a repository of only those kernel files that it touches."""

import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from lab.harness import cache, debian, kernels, tables
from lab.harness.paths import TOP
from lab.harness.process import LabError, run
from lab.patches import mainline

HERE = Path(__file__).parent
FIXES = sorted((HERE / "perf-core").glob("*.patch"))
COVER = "0000-cover-letter.patch"
PLACE = "drivers/perf/mmio_pmu"
PAGES = "Documentation/admin-guide/perf/mmio-pmu"

_MESSAGES = tomllib.loads((HERE / "messages.toml").read_text())
_PAGES = ("usage", "sysfs")
_BINDINGS = "Documentation/devicetree/bindings/perf"
_INDEX = "Documentation/admin-guide/perf/index.rst"
_DEFCONFIG = "arch/arm64/configs/defconfig"
_TOUCHED = ("MAINTAINERS", "drivers/perf", _BINDINGS, _INDEX, _DEFCONFIG)
_NAME, _ADDRESS = "mmio-pmu project", "mmio-pmu@example.org"
_MAINTAINER = f"""MMIO PMU TABLES
M:\t{_NAME} <{_ADDRESS}>
L:\tlinux-perf-users@vger.kernel.org
S:\tMaintained
F:\t{PLACE}/

"""

Changes = Mapping[str, str | None]  # by path in the kernel; None deletes


def _edited(tree: Path, name: str, pattern: str, replacement: str) -> Changes:
    text, count = re.subn(pattern, replacement, (tree / name).read_text(), count=1, flags=re.M)
    if not count:
        raise LabError(f"the kernel's {name} has nothing like {pattern}")
    return {name: text}


def _bindings(tree: Path, chosen: list[tables.Table]) -> Changes:
    """Ours take the place of any that has one of their compatibles."""
    compatibles = [text for table in chosen for text in table.of]

    def describing(directory: Path) -> list[Path]:
        return [path for path in sorted(directory.glob("*.yaml"))
                if any(compatible in path.read_text() for compatible in compatibles)]

    return {**{f"{_BINDINGS}/{path.name}": None for path in describing(tree / _BINDINGS)},
            **{f"{_BINDINGS}/{path.name}": path.read_text()
               for path in describing(TOP / "bindings/perf")}}


def _makefile(names: Sequence[str], present: Sequence[tables.Table]) -> str:
    def objects(variable: str, sources: Sequence[str]) -> str:
        return "".join(f"{variable} += {name.removesuffix('.c')}.o\n"
                       for name in sources if name.endswith(".c"))

    def within(folder: str) -> list[str]:
        return sorted(name for name in names if name.startswith(folder))

    parts = ["# SPDX-License-Identifier: GPL-2.0-only\n",
             "ccflags-y += -I$(src)/framework\n",
             "# The core comes first: built in, it must start before the tables.\n"
             "obj-$(CONFIG_MMIO_PMU) += mmio_pmu.o\n" +
             objects("mmio_pmu-y", within("framework/")) +
             objects("mmio_pmu-$(CONFIG_ACPI)", within("acpi/"))]
    for module, members in tables.by_module(list(present)).items():
        parts.append(f"obj-$(CONFIG_{module.upper()}) += {module}.o\n" +
                     objects(f"{module}-y", [name for table in members for name in table.files]))
    if within("kunit/"):
        parts.append("include $(src)/kunit/Kbuild\n")
    return "\n".join(parts)


def _without_declarations(header: str, folder: str, absent: Sequence[str]) -> str:
    """A header has a paragraph for each C file, which starts with the file's name."""
    for name in absent:
        title = re.escape(name.removeprefix(f"{folder}/"))
        header = re.sub(rf"^/\* {title}[ ,;].*\n(.+\n)+\n", "", header, flags=re.M)
    return header


def _drivers(texts: Mapping[str, str], names: Sequence[str],
             present: Sequence[tables.Table]) -> Changes:
    """Return the drivers' folder as it is while it has only these files and tables."""
    absent = [name for name in texts if name not in names]
    stage = {name: _without_declarations(texts[name], str(Path(name).parent), absent)
             if name.endswith(".h") else texts[name] for name in names}
    stage["Makefile"] = _makefile(names, present)

    options = {table.module for table in tables.read_all()} - {table.module for table in present}
    if "kunit/Kbuild" in absent:
        options.add("mmio_pmu_kunit_test")
    for option in map(str.upper, options):
        stage["Kconfig"] = re.sub(rf"\nconfig {option}\n(\t.*\n|\n(?=\t))+", "", stage["Kconfig"])
    return {f"{PLACE}/{name}": text for name, text in stage.items()}


def _hooked_in(tree: Path) -> Changes:
    return {**_edited(tree, "drivers/perf/Kconfig", r"^endmenu\n*\Z",
                      rf'source "{PLACE}/Kconfig"\n\n\g<0>'),
            **_edited(tree, "drivers/perf/Makefile", r"\Z", "obj-y += mmio_pmu/\n"),
            **_edited(tree, "MAINTAINERS", r"^(?=MM[J-Z].*\n[A-Z]:\t)", _MAINTAINER)}


def _deleted(tree: Path, patterns: Sequence[str]) -> list[str]:
    return sorted(str(path.relative_to(tree)) for each in patterns for path in tree.glob(each))


def _lines(texts: Iterable[str]) -> int:
    return sum(text.count("\n") for text in texts)


def _documentation(tree: Path) -> Changes:
    title = "Table-driven memory-mapped PMUs"
    index = (f".. SPDX-License-Identifier: GPL-2.0-only\n\n{title}\n{'=' * len(title)}\n\n"
             ".. toctree::\n   :maxdepth: 1\n\n" + "".join(f"   {name}\n" for name in _PAGES))
    return {f"{PAGES}/index.rst": index,
            **{f"{PAGES}/{name}.rst": mainline.page(name, _PAGES) for name in _PAGES},
            **_edited(tree, _INDEX, r"\Z", "   mmio-pmu/index\n"),
            **_edited(tree, "MAINTAINERS", rf"^F:\t{PLACE}/", rf"F:\t{PAGES}/\n\g<0>")}


def _chosen(step: Mapping[str, Any]) -> list[tables.Table]:
    return [table for table in tables.read_all() if table.module == step.get("module")]


def _patches(tree: Path, sizes: dict[str, int]) -> Iterator[tuple[str, Changes]]:
    """Each must be applied to `tree` before the next is asked for. Lines are added to `sizes`."""
    chosen = [table for step in _MESSAGES["patch"] for table in _chosen(step)]
    texts = mainline.sources(chosen)
    yield _MESSAGES["bindings"], _bindings(tree, chosen)

    names: list[str] = []
    present: list[tables.Table] = []
    for step in _MESSAGES["patch"]:
        changes = {} if names else dict(_hooked_in(tree))
        patterns = step.get("files") or [name for table in _chosen(step) for name in table.files]
        added = [name for name in texts
                 if name not in names and any(fnmatchcase(name, each) for each in patterns)]
        names += added
        present += _chosen(step)
        deleted = _deleted(tree, step.get("deletes", []))
        changes.update(dict.fromkeys(deleted))
        for name, pattern, replacement in step.get("edits", []):
            changes.update(_edited(tree, name, pattern, replacement))

        lines = {"old": _lines((tree / name).read_text() for name in deleted),
                 "new": _lines(texts[name] for name in added)}
        if deleted:
            sizes["drivers"] += lines["old"]
            sizes["tables"] += lines["new"]
        elif not present:
            sizes["core"] += lines["new"]
        yield step["message"].format_map(lines), {**changes, **_drivers(texts, names, present)}

    if forgotten := sorted(texts.keys() - names):
        raise LabError(f"no patch in lab/patches/messages.toml has {', '.join(forgotten)}")
    yield _MESSAGES["documentation"], _documentation(tree)


def _fill_in_cover(letter: Path, sizes: Mapping[str, int]) -> None:
    text = _MESSAGES["cover"].format(**sizes, saved=sizes["drivers"] - sizes["tables"])
    subject, body = text.strip().split("\n\n", 1)
    letter.write_text(letter.read_text().replace("*** SUBJECT HERE ***", subject)
                      .replace("*** BLURB HERE ***", body))


def write(destination: Path) -> None:
    debian.install("git")
    with cache.scratch() as tree:
        def git(*args: str | Path) -> None:
            # The user's own settings could add a signature.
            run(["git", "-c", f"user.name={_NAME}", "-c", f"user.email={_ADDRESS}", *args], tree,
                {"GIT_CONFIG_GLOBAL": "/dev/null"})

        def commit(message: str) -> None:
            git("add", "-A")
            git("commit", "-qm", message)

        run(["cp", "-r", "--parents", *_TOUCHED, tree], kernels.source("newest"))
        git("init", "-q")
        commit("base")
        git("tag", "base")
        sizes = dict.fromkeys(("core", "tables", "drivers"), 0)
        for message, changes in _patches(tree, sizes):
            for name, text in changes.items():
                if text is None:
                    (tree / name).unlink()
                else:
                    cache.update(tree / name, text.encode())
            commit(message)
        git("format-patch", "-q", "--zero-commit", "--no-signature", "--no-renames",
            "--cover-letter", "-o", destination.resolve(), "base")
    _fill_in_cover(destination / COVER, sizes)


def write_fixes(destination: Path) -> None:
    shutil.copytree(HERE / "perf-core", destination, dirs_exist_ok=True)
