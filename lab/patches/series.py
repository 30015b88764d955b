# SPDX-License-Identifier: GPL-2.0
"""Committing the series, in a repository of only those kernel files that it touches."""

import re
import shutil
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from lab.harness import cache, debian, kernels, tables
from lab.harness.paths import TOP
from lab.harness.process import LabError, run
from lab.patches import mainline

HERE = Path(__file__).parent
FIXES = sorted((HERE / "perf-core").glob("*.patch"))
PLACE = "drivers/perf/mmio_pmu"
PAGES = "Documentation/admin-guide/perf/mmio-pmu"

# A patch for each group of tables
_TABLES = (("tad",), ("pem",), ("cspmu", "cspmu-mcu"))
_PAGES = ("usage", "sysfs")
_BINDINGS = "Documentation/devicetree/bindings/perf"
_INDEX = "Documentation/admin-guide/perf/index.rst"
_TOUCHED = ("MAINTAINERS", "drivers/perf/Kconfig", "drivers/perf/Makefile", _BINDINGS, _INDEX)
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


def _drivers(texts: Mapping[str, str], present: list[tables.Table], kunit: bool) -> Changes:
    """Return the drivers' folder as it is while only some of the series has been applied."""
    absent = [table for table in tables.read_all() if table not in present]
    stage = {name: text for name, text in texts.items()
             if not any(name in table.files for table in absent)
             and (kunit or "kunit" not in name)}
    options = {table.module for table in absent} - {table.module for table in present}
    for option in map(str.upper, [*options, *(() if kunit else ["mmio_pmu_kunit_test"])]):
        stage["Kconfig"] = re.sub(rf"\nconfig {option}\n(\t.*\n|\n(?=\t))+", "", stage["Kconfig"])
        stage["Makefile"] = re.sub(rf"\nobj-\$\(CONFIG_{option}\).*\n(.+\n)+", "",
                                   stage["Makefile"])
    if not kunit:
        stage["Makefile"] = re.sub(r"\ninclude .*kunit.*\n", "", stage["Makefile"])
    return {f"{PLACE}/{name}": text for name, text in stage.items()}


def _table_message(group: list[tables.Table]) -> str:
    titles = " and ".join(table.family for table in group)
    paragraphs = [*(table.help for table in group),
                  "PMU names, events and formats are those of the existing driver, so enable one "
                  "or the other. Tested on a QEMU model only."]
    return "\n\n".join([f"perf/mmio_pmu: Add the {titles} PMU{'s' if group[1:] else ''}",
                        *(textwrap.fill(text, 72) for text in paragraphs)])


def _documentation(tree: Path) -> Changes:
    title = "Table-driven memory-mapped PMUs"
    index = (f".. SPDX-License-Identifier: GPL-2.0-only\n\n{title}\n{'=' * len(title)}\n\n"
             ".. toctree::\n   :maxdepth: 1\n\n" + "".join(f"   {name}\n" for name in _PAGES))
    return {f"{PAGES}/index.rst": index,
            **{f"{PAGES}/{name}.rst": mainline.page(name, _PAGES) for name in _PAGES},
            **_edited(tree, _INDEX, r"\Z", "   mmio-pmu/index\n"),
            **_edited(tree, "MAINTAINERS", rf"^F:\t{PLACE}/", rf"F:\t{PAGES}/\n\g<0>")}


def _patches(tree: Path) -> Iterator[tuple[str, Changes]]:
    """Each must be applied to `tree` before the next is asked for."""
    messages = tomllib.loads((HERE / "messages.toml").read_text())
    by_name = {table.name: table for table in tables.read_all()}
    groups = [[by_name[name] for name in names] for names in _TABLES]
    chosen = [table for group in groups for table in group]
    texts = mainline.sources(chosen)

    yield messages["bindings"], _bindings(tree, chosen)
    yield messages["core"], {
        **_drivers(texts, [], kunit=False),
        **_edited(tree, "drivers/perf/Kconfig", r"^endmenu\n*\Z",
                  rf'source "{PLACE}/Kconfig"\n\n\g<0>'),
        **_edited(tree, "drivers/perf/Makefile", r"\Z", "obj-y += mmio_pmu/\n"),
        **_edited(tree, "MAINTAINERS", r"^(?=MM[J-Z].*\n[A-Z]:\t)", _MAINTAINER)}
    present: list[tables.Table] = []
    for group in groups:
        present += group
        yield _table_message(group), _drivers(texts, present, kunit=False)
    yield messages["kunit"], _drivers(texts, present, kunit=True)
    yield messages["documentation"], _documentation(tree)


def write(destination: Path) -> None:
    debian.install("git")
    with cache.scratch() as tree:
        def git(*args: str | Path) -> None:
            # The user's own settings could add a signature or a cover letter.
            run(["git", "-c", f"user.name={_NAME}", "-c", f"user.email={_ADDRESS}", *args], tree,
                {"GIT_CONFIG_GLOBAL": "/dev/null"})

        def commit(message: str) -> None:
            git("add", "-A")
            git("commit", "-qm", message)

        run(["cp", "-r", "--parents", *_TOUCHED, tree], kernels.source("newest"))
        git("init", "-q")
        commit("base")
        git("tag", "base")
        for message, changes in _patches(tree):
            for name, text in changes.items():
                if text is None:
                    (tree / name).unlink()
                else:
                    cache.update(tree / name, text.encode())
            commit(message)
        git("format-patch", "-q", "--zero-commit", "--no-signature", "-o", destination.resolve(),
            "base")


def write_fixes(destination: Path) -> None:
    shutil.copytree(HERE / "perf-core", destination, dirs_exist_ok=True)
