# SPDX-License-Identifier: GPL-2.0
"""What `make patches` writes applies to the newest kernel, and passes checkpatch."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from lab.harness import cache, checkout, debian, upstream
from lab.harness.install import manual
from lab.harness.process import run
from lab.harness.suite import Check, Job, Result, Tier
from lab.patches import series

# checkpatch asks of every new file whether MAINTAINERS covers it. The entry has the whole folder.
_REMINDER = "--ignore=FILE_PATH_CHANGES"


def _checkpatch() -> Iterator[Result]:
    debian.install("perl", "python3-ply", "python3-git")
    with cache.workdir("make-patches") as work:
        shutil.rmtree(work / "checkout", ignore_errors=True)
        checkout.copy(work / "checkout")
        run(["sh", "-c", manual.shown().make_patches], work / "checkout")
        patches = sorted(work.glob("checkout/dist/patches/*/*.patch"))
        yield Result("there are seven patches and two fixes", len(patches) == 9, str(patches))
        with upstream.pristine() as tree:
            for patch in patches:
                # It reads the bindings and MAINTAINERS of the tree, so apply first.
                tree.git("am", "-q", patch)
                done = run(["scripts/checkpatch.pl", "--no-signoff", "--show-types", "--terse",
                            _REMINDER, patch], tree.source, {"PATH": "/usr/bin"}, check=False)
                yield Result(f"{patch.name} applies and passes", not done.returncode, done.stdout)
            yield from _pages(tree.source / series.PAGES)


def _pages(directory: Path) -> Iterator[Result]:
    debian.install("python3-sphinx")
    with cache.scratch() as out:
        done = run(["/usr/bin/python3", "-B", "-m", "sphinx", "-C", "-q", "-W", directory, out],
                   check=False)
    yield Result("the pages build", not done.returncode, done.stdout)


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Check("checkpatch", _checkpatch)
