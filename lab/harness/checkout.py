# SPDX-License-Identifier: GPL-2.0
"""The project's own files, without what builds have left among them."""

import shutil
from pathlib import Path

from lab.harness import cache, debian
from lab.harness.paths import TOP
from lab.harness.process import run


def files() -> list[Path]:
    """Return all that .gitignore lets through. An unpacked archive has no repository to ask."""
    debian.install("git")
    with cache.scratch() as empty:
        run(["git", "init", "--quiet", "--bare", empty])
        names = run(["git", f"--git-dir={empty}", f"--work-tree={TOP}", "ls-files", "-z",
                     "--others", "--exclude-standard"], TOP).stdout
    return [TOP / name for name in names.split("\0") if (TOP / name).is_file()]


def changed() -> list[Path]:
    """Return the files that differ from where this branch left its upstream or main, committed or
    not. Without a repository to say, that is all of them."""
    everything = files()

    def git(*args: str) -> str:
        done = run(["git", *args], TOP, check=False)
        return "" if done.returncode else done.stdout

    bases = (git("merge-base", "HEAD", other).strip() for other in ("@{upstream}", "main", "HEAD"))
    base = next(filter(None, bases), "")
    if not base or not (TOP / ".git").exists():
        return everything
    same = (set(git("ls-tree", "-rz", "--name-only", base).split("\0")) -
            set(run(["git", "diff", "-z", "--name-only", base], TOP).stdout.split("\0")))
    return [path for path in everything if str(path.relative_to(TOP)) not in same]


def copy(to: Path) -> None:
    for path in files():
        target = to / path.relative_to(TOP)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
