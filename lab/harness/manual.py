# SPDX-License-Identifier: GPL-2.0
"""The manual and the README: building them, and the commands they show.

Documentation/testing.rst describes how a block of commands says where it runs.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian, kernels
from lab.harness.paths import TOP
from lab.harness.process import LabError, run

SOURCE = TOP / "Documentation"
_SHELLS = "console|shell-session|shell|bash|sh"
_RST_BLOCK = re.compile(rf"^( *)\.\. code(?:-block)?:: (?:{_SHELLS})\n"
                        r"(?:\1 +:class: (?P<words>.*)\n)?(?P<body>(?:\1 +.*\n|\n)*)", re.M)
_MARKDOWN_BLOCK = re.compile(rf"^```(?:{_SHELLS})\b(?P<words>.*)\n(?P<body>(?:.*\n)*?)```", re.M)
_COMMAND = re.compile(r"^[$#] ((?:.*\\\n)*.*)\n?", re.M)


@dataclass(frozen=True)
class Command:
    text: str
    output: str  # as shown


@dataclass(frozen=True)
class Block:
    place: str  # file:line
    words: tuple[str, ...]
    commands: tuple[Command, ...]


def pages() -> list[Path]:
    return [*TOP.glob("README.md"), *sorted(SOURCE.rglob("*.rst"))]


def block_pattern(page: Path) -> re.Pattern[str]:
    return _MARKDOWN_BLOCK if page.suffix == ".md" else _RST_BLOCK


def blocks() -> Iterator[Block]:
    for page in pages():
        text = page.read_text()
        for match in block_pattern(page).finditer(text):
            _, *parts = _COMMAND.split(textwrap.dedent(match["body"]))
            line = text.count("\n", 0, match.start()) + 1
            yield Block(f"{page.relative_to(TOP)}:{line}", tuple((match["words"] or "").split()),
                        tuple(map(Command, parts[::2], parts[1::2])))


def commands(suite: str) -> list[str]:
    """Return the commands that are left to a suite, in the order shown."""
    return [command.text for block in blocks() if f"suite-{suite}" in block.words
            for command in block.commands]


def was_run(command: str, history: Iterable[str]) -> bool:
    """A host builds for a guest's kernel, so any directory may stand for the running kernel's."""
    pattern = r"\S+".join(map(re.escape, command.split("/lib/modules/$(uname -r)/build")))
    whole_words = re.compile(rf"(?<![^\s;]){pattern}(?![^\s;])")
    return any(whole_words.search(each) for each in history)


def resembles(output: str, shown: str) -> bool:
    """Do the lines shown appear in order? Numbers and spacing are free, and ... is anything."""
    def shape(text: str) -> str:
        return re.sub(r"\b(0x[0-9a-f]+|\d+([.,]\d+)*)\b", "0", re.sub(r"\s+", " ", text)).strip()

    rest = shape(output)
    for piece in filter(None, map(shape, re.split(r"\n|\.\.\.", shown))):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def _included(page: Path) -> Iterator[Path]:
    for kind, name in re.findall(r"^ *\.\. (\w*include|kernel-doc|graphviz):: *(\S+)",
                                 page.read_text(), re.M):
        yield (TOP if kind == "kernel-doc" else page.parent) / name


def html() -> Path:
    """Build the manual. A warning is an error."""
    def build(out: Path) -> None:
        debian.install("python3-sphinx", "graphviz", "perl")
        done = run(["/usr/bin/python3", "-B", "-m", "sphinx", "-q", "-W", "--keep-going", SOURCE,
                    out], env={"KERNEL_SOURCE": str(kernels.source("6.12"))}, check=False)
        # kernel-doc's own warnings do not pass through Sphinx.
        if done.returncode or done.stdout:
            raise LabError(f"the manual does not build cleanly:\n{done.stdout}")

    included = [path for page in pages() for path in _included(page) if path.exists()]
    built = cache.step("manual", [SOURCE, *included], build)
    # A browser's address stays the same from one build to the next.
    with cache.workdir("manual") as out:
        (out / "html").unlink(missing_ok=True)
        (out / "html").symlink_to(built)
    return out / "html/index.html"
