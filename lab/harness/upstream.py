# SPDX-License-Identifier: GPL-2.0
"""A writable tree of the newest kernel, with a build directory that is kept between uses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian, kconfig
from lab.harness.paths import LAB
from lab.harness.process import CPUS, Argv, LabError, progress, run

_FRAGMENTS = ("base", "acpi", "upstream")
# What may be edited, and the licences, which checkpatch reads through git.
_TRACKED = ("LICENSES", "MAINTAINERS", "drivers/perf", "kernel/events", "include/linux",
            "Documentation/admin-guide/perf", "Documentation/devicetree/bindings/perf",
            "Documentation/driver-api", "arch/arm64/configs")
# Two trees, so that editing and configuring one does not rebuild the other's kernel.
BOOTED, UNBUILT = "upstream", "upstream-source"


@dataclass(frozen=True)
class Tree:
    source: Path
    build: Path

    @property
    def config(self) -> Path:
        """The configuration without the project's options."""
        return self.build / "base.config"

    def git(self, *args: str | Path) -> str:
        return run(["git", "-c", "user.name=lab", "-c", "user.email=lab@example.org", *args],
                   self.source).stdout

    def _make(self, *args: str) -> Argv:
        return ["make", "-s", f"-j{CPUS}", "-C", self.source, f"O={self.build}",
                *kconfig.MAKE_ARM64, *args]

    def make(self, *args: str) -> str:
        return run(self._make(*args)).stdout

    def image(self) -> Path:
        with progress("building the newest kernel (about 8 minutes the first time)"):
            run(["nice", "-n", "19", *self._make("Image")])
        return self.build / "arch/arm64/boot/Image"

    def configure(self, options: Sequence[str] = ()) -> None:
        (self.build / ".config").write_text("\n".join([self.config.read_text(), *options, ""]))
        self.make("olddefconfig")


def configuration() -> str:
    options = kconfig.parse("".join((LAB / "kernels" / f"{name}.config").read_text()
                                    for name in _FRAGMENTS))
    return "".join(f"{option}={value}\n" for option, value in sorted(options.items()))


def _prepare(tree: Tree) -> None:
    run(["rm", "-rf", tree.source])
    run(["cp", "-al", kconfig.source("newest"), tree.source])
    tree.git("init", "-q")
    tree.git("add", "-f", *_TRACKED)
    tree.git("commit", "-qm", "base")
    tree.git("tag", "base")
    cache.update(tree.build / "wanted.config", configuration().encode())
    tree.make(f"KCONFIG_ALLCONFIG={tree.build}/wanted.config", "allnoconfig")
    got = (tree.build / ".config").read_text()
    if lost := [option for option, value in kconfig.parse(configuration()).items()
                if kconfig.parse(got).get(option, "n") != value]:
        raise LabError(f"kernel options did not stick: {' '.join(lost)}")
    tree.config.write_text(got)


@contextmanager
def pristine(name: str) -> Iterator[Tree]:
    """Lock a tree, and undo what its last user did to the source."""
    debian.install_cross_compiler()
    debian.install("flex", "bison", "bc", "git", "libssl-dev", "libelf-dev", "kmod")
    out = cache.step(name, [str(kconfig.source("newest")), configuration(), *_TRACKED],
                     lambda out: _prepare(Tree(out / "linux", out / "build")))
    tree = Tree(out / "linux", out / "build")
    with cache.lock(f"{name}-use-{out.name}"):
        run(["rm", "-rf", tree.source / ".git/rebase-apply"])
        tree.git("reset", "-q", "--hard", "base")
        tree.git("clean", "-qfdx", *_TRACKED)
        yield tree
