# SPDX-License-Identifier: GPL-2.0
"""The linters that read source files one by one."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lab.harness import cache, debian, kernels, qemu
from lab.harness.paths import LAB, TOP
from lab.harness.process import Argv, run
from lab.harness.spec import Result

_SETTINGS = LAB / "setup.cfg"
_USER_SPACE = ("lab/guest", "lab/families", "lab/bench", "lab/tests/apmt-fuzz",
               "lab/tests/tool-fuzz", "tools")
# Advice to use what only the kernel has.
_KERNEL_ONLY = ("BIT_MACRO", "CAMELCASE", "PREFER_KERNEL_TYPES", "PREFER_DEFINED_ATTRIBUTE_MACRO",
                "PREFER_FALLTHROUGH", "SSCANF_TO_KSTRTO", "STRCPY", "STRNCPY", "VOLATILE")
# A macro that declares a loop's variable has to repeat it, and without parentheses.
_ITERATORS = ("MACRO_ARG_REUSE", "MACRO_ARG_PRECEDENCE")


def _language(path: Path) -> str:
    with open(path, errors="replace") as file:
        first = file.readline()
    if path.suffix in (".c", ".h"):
        is_model = path.name.startswith("model") and path.parent.parent in (
            LAB / "families", LAB / "shapes", LAB / "tests")
        return "qemu" if is_model or path.is_relative_to(LAB / "qemu") else "c"
    if path.suffix == ".py" or re.match(r"#!.*python", first):
        return "python"
    if path.suffix in (".sh", ".bash") or re.match(r"#!.*\b(ba|da)?sh\b", first):
        return "shell"
    return ""


def _each(files: Sequence[Path], command: Callable[[Path], Argv]) -> Iterator[Result]:
    """Run a linter on each file that it has not passed before."""
    for path in files:
        name = str(path.relative_to(TOP))
        argv = [*map(str, command(path))]

        def check(out: Path) -> None:
            # checkpatch leaves files where it runs, and takes any repository for the kernel's.
            done = run([*argv, path], cache.private("checkpatch"), check=False)
            failure = done.stdout.replace(f"{TOP}/", "") + f"status {done.returncode}"
            (out / "complaints").write_text(failure if done.returncode else "")

        complaints = (cache.step("lint", [*argv, name, path], check) / "complaints").read_text()
        yield Result(name, not complaints, complaints, case="checkpatch")


def checkpatch(files: Sequence[Path]) -> Iterator[Result]:
    def command(path: Path) -> Argv:
        source = kernels.source("6.12")
        # checkpatch knows only the kernel's bindings; firmware_ids looks in ours.
        ignored = ["UNDOCUMENTED_DT_STRING"]
        if path.name == "cases.c" or any(path.is_relative_to(TOP / each) for each in _USER_SPACE):
            ignored += _KERNEL_ONLY
        if re.search(r"^#define \w*for_each_", path.read_text(), re.M):
            ignored += _ITERATORS
        return ["perl", source / "scripts/checkpatch.pl", f"--root={source}", "--strict", "--terse",
                "--show-types", "--no-summary", *(f"--ignore={kind}" for kind in ignored), "--file"]

    debian.install("perl")
    return _each(files, command)


def qemu_checkpatch(files: Sequence[Path]) -> Iterator[Result]:
    debian.install("perl")
    return _each(files, lambda _: ["perl", qemu.source() / "scripts/checkpatch.pl", "--no-tree",
                                   "--strict", "--terse", "--no-summary", "--file"])


def _together(name: str, argv: Argv, files: Sequence[Path]) -> Iterator[Result]:
    debian.install(name)
    done = run([*argv, *(path.relative_to(TOP) for path in files)], TOP, check=False)
    yield Result(f"{name} on {len(files)} files", not done.returncode, done.stdout)


def shellcheck(files: Sequence[Path]) -> Iterator[Result]:
    return _together("shellcheck", ["shellcheck", "--format=gcc", "--external-sources"], files)


def flake8(files: Sequence[Path]) -> Iterator[Result]:
    return _together("flake8", ["/usr/bin/flake8", "--jobs=1", f"--config={_SETTINGS}"], files)


def mypy(files: Sequence[Path]) -> Iterator[Result]:
    return _together("mypy", ["/usr/bin/mypy", f"--config-file={_SETTINGS}",
                              "--follow-imports=silent", f"--cache-dir={cache.private('mypy')}"],
                     files)


Linter = Callable[[Sequence[Path]], Iterator[Result]]
_LINTERS: dict[str, Sequence[Linter]] = {"c": [checkpatch], "qemu": [qemu_checkpatch],
                                         "shell": [shellcheck], "python": [flake8, mypy]}


def assign(files: Sequence[Path]) -> dict[Linter, list[Path]]:
    """Return the files that each linter has to read."""
    work: dict[Linter, list[Path]] = {}
    for path in files:
        for linter in _LINTERS.get(_language(path), ()):
            work.setdefault(linter, []).append(path)
    return work
