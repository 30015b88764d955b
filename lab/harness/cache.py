# SPDX-License-Identifier: GPL-2.0
"""The cache of downloads and builds, shared by all checkouts and keyed by inputs."""

import fcntl
import hashlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from lab.harness import process, slots
from lab.harness.paths import CACHE, TOP
from lab.harness.process import LabError

Input = str | bytes | Path

# Names of steps that this run promises to do without, even where the cache has them
forbidden: set[str] = set()
# Whether this thread holds a lock
_locked = ContextVar("locked", default=False)


def files_under(directory: Path) -> list[Path]:
    return sorted(path for path in directory.rglob("*")
                  if path.is_file() and "__pycache__" not in path.parts)


def named(contents: Mapping[str, Input]) -> list[Input]:
    """Return inputs that stand for both the names and the contents."""
    return [part for name in contents for part in (name, contents[name])]


def digest(inputs: Iterable[Input]) -> str:
    """Hash the inputs. A Path stands for its content, not for where it is."""
    state = hashlib.sha256()
    for item in inputs:
        if isinstance(item, Path) and item.is_dir():
            item = digest(named({str(path.relative_to(item)): path for path in files_under(item)}))
        elif isinstance(item, Path):
            item = item.read_bytes()
        state.update(hashlib.sha256(item.encode() if isinstance(item, str) else item).digest())
    return state.hexdigest()[:16]


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def lock(name: str) -> Iterator[None]:
    """Exclude other threads and processes. The lock dies with its holder."""
    (CACHE / "locks").mkdir(parents=True, exist_ok=True)
    with open(CACHE / "locks" / name, "w") as file:
        while not _locked.get() and not _try_lock(file):
            with slots.lent():
                fcntl.flock(file, fcntl.LOCK_EX)
                fcntl.flock(file, fcntl.LOCK_UN)
        fcntl.flock(file, fcntl.LOCK_EX)
        outer = _locked.get()
        _locked.set(True)
        try:
            yield
        finally:
            _locked.set(outer)


@contextmanager
def one_of(name: str, count: int) -> Iterator[None]:
    """A lock that `count` may hold at once."""
    (CACHE / "locks").mkdir(parents=True, exist_ok=True)
    while True:
        for number in range(count):
            with open(CACHE / "locks" / f"{name}-{number}", "w") as file:
                if _try_lock(file):
                    yield
                    return
        time.sleep(1)


def step(name: str, inputs: Iterable[Input], build: Callable[[Path], object],
         resume: bool = False, shared: str = "") -> Path:
    """Return the directory that `build` filled for these inputs, calling it if there is none.

    What an interrupted build left is thrown away, unless `resume` says that `build` copes with it.
    `shared` names the lock of a tree in which builds for other inputs work too.
    """
    if name in forbidden:
        raise LabError(f"this needs the build step '{name}', which is too slow for this target")
    key = digest(inputs)
    out = CACHE / name / key
    done = out.with_suffix(".done")
    if not (done.exists() and out.exists()):
        with lock(shared or f"{name}-{key}"):
            if not (done.exists() and out.exists()):
                done.unlink(missing_ok=True)
                if out.exists() and not resume:
                    shutil.rmtree(out)
                out.mkdir(parents=True, exist_ok=True)
                with process.recording() as commands:
                    build(out)
                partial = done.with_suffix(".partial")
                partial.write_text("\0".join(commands))
                partial.replace(done)
    process.record(*done.read_text().split("\0"))
    return out


def private(name: str) -> Path:
    """Return a persistent directory that belongs to this checkout."""
    path = CACHE / "checkouts" / f"{TOP.name}-{digest([str(TOP)])[:8]}" / name
    path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def workdir(name: str) -> Iterator[Path]:
    """Lock a private directory, for an incremental build."""
    path = private(name)
    with lock(f"work-{digest([str(path)])}"):
        yield path


@contextmanager
def scratch() -> Iterator[Path]:
    (CACHE / "tmp").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE / "tmp") as path:
        yield Path(path)


def update(path: Path, content: bytes) -> None:
    """Write a file unless it has that content, so that make and ninja see only real changes."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # it may be a hard link into a pristine tree
    path.write_bytes(content)
