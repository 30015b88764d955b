# SPDX-License-Identifier: GPL-2.0
"""Programs and scripts for the guest."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from lab.harness import cache, debian, families
from lab.harness.paths import LAB
from lab.harness.process import LabError, run

GUEST = LAB / "guest"
LIBRARY = GUEST / "lib"
_COMPILER = f"{debian.CROSS_COMPILE}gcc"
_FLAGS = ("-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-D_GNU_SOURCE", "-ffunction-sections")


def _with_headers(source: Path, directories: Sequence[Path]) -> list[Path]:
    """Return a source and the project's headers that it includes, at any depth."""
    found = [source]
    for path in found:
        for name in re.findall(r'^\s*#\s*include\s+["<](.+?)[">]', path.read_text(), re.M):
            candidates = ((directory / name).resolve() for directory in (path.parent, *directories))
            found += [header for header in candidates if header.is_file() and header not in found]
    return found


@functools.cache
def _object(source: Path, flags: tuple[str, ...]) -> Path:
    def compile_into(out: Path) -> None:
        debian.install_cross_compiler()
        run([_COMPILER, *_FLAGS, *flags, f"-I{LIBRARY}", "-c", source, "-o", out / "unit.o"])

    directories = [LIBRARY, *(Path(flag[2:]) for flag in flags if flag.startswith("-I"))]
    inputs: list[cache.Input] = [*_FLAGS, *flags, source.name, *_with_headers(source, directories)]
    return cache.step("objects", inputs, compile_into) / "unit.o"


def build(name: str, sources: Sequence[Path], flags: Sequence[str] = ()) -> Path:
    """Return an arm64 program made of the sources and the guest library."""
    objects = [*(str(_object(source, tuple(flags))) for source in sources),
               *(str(_object(source, ())) for source in sorted(LIBRARY.glob("*.c")))]
    link = [_COMPILER, "-pthread", "-s", "-Wl,--gc-sections", *objects, *flags, "-lm", "-o", name]
    return cache.step("programs", link, lambda out: run(link, cwd=out)) / name


@functools.cache
def collect(directory: str) -> tuple[dict[str, Path], dict[str, str]]:
    """Return the commands of lab/guest/<directory>/, and the errors of those that do not build."""
    commands: dict[str, Path] = {}
    errors: dict[str, str] = {}
    for path in sorted((GUEST / directory).glob("*")):
        sources = [path] if path.suffix == ".c" else sorted(path.glob("*.c"))
        flags = []
        if path.name == "families":
            sources += families.files("cases.c")
            flags.append(f"-I{path}")
        if path.suffix == ".sh":
            commands[path.name] = path
        elif sources:
            try:
                commands[path.stem] = build(path.stem, sources, flags)
            except LabError as error:
                errors[path.stem] = str(error)
    return commands, errors
