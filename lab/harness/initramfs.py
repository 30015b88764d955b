# SPDX-License-Identifier: GPL-2.0
"""The guest's root file system: Debian's userland, then a layer made for one boot."""

import lzma
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from lab.harness import cache, debian, families, modules, programs, shapes, userland
from lab.harness.kernels import Kernel
from lab.harness.process import LabError, run, say
from lab.harness.spec import Guest


def _put(root: Path, name: str, content: Path | bytes) -> None:
    path = root / name.lstrip("/")
    if isinstance(content, Path) and content.is_dir():
        for file in cache.files_under(content):
            _put(root, f"{name}/{file.relative_to(content)}", file)
        return
    cache.update(path, content.read_bytes() if isinstance(content, Path) else content)
    path.chmod(content.stat().st_mode if isinstance(content, Path) else 0o755)


def _stock_modules(kernel: Kernel, names: Sequence[str]) -> dict[str, bytes]:
    """Return the kernel's own modules of those names and all they depend on, by file name."""
    if not names:
        return {}
    directory = kernel.root / "lib/modules" / kernel.release
    known = {path.name.split(".")[0].replace("-", "_"): path for path in directory.rglob("*.ko*")}
    built_in = (directory / "modules.builtin").read_text().replace("-", "_")
    found: dict[str, bytes] = {}
    wanted = list(names)
    for name in wanted:
        name = name.replace("-", "_")
        if f"{name}.ko" in found or f"/{name}.ko" in built_in:
            continue
        if name not in known:
            raise LabError(f"Linux {kernel.release} has no module {name}")
        content = known[name].read_bytes()
        found[f"{name}.ko"] = lzma.decompress(content) if known[name].suffix == ".xz" else content
        wanted += re.findall(r"[\w-]+", run(["modinfo", "-F", "depends", known[name]]).stdout)
    return found


def _add_modules(root: Path, guest: Guest, kernel: Kernel) -> None:
    debian.install("kmod")
    built = []
    if guest.drivers:
        built += sorted(modules.build(kernel, guest.make_args).glob("*.ko"))
        built += shapes.modules_for(guest, kernel)
        # Unlike the packages, on every kernel: it keeps the core loaded while tables come and go.
        _put(root, "usr/lib/modules-load.d/lab.conf", b"mmio_pmu_apmt\n")
    if guest.drivers and guest.tests and modules.TEST_MODULES.exists():
        try:
            built += modules.build_external(kernel, "tests", modules.TEST_MODULES).glob("*.ko")
        except LabError as error:
            say(f"steps that load a test module will fail: {error}")
    directory = f"usr/lib/modules/{kernel.release}"
    for module in (*built, *guest.modules):
        _put(root, f"{directory}/extra/{module.name}", module)
    if built:  # debug information is most of a module, and the kernel does not read it
        run([f"{debian.CROSS_COMPILE}strip", "--strip-debug",
             *(root / directory / "extra" / module.name for module in built)])
    for name, content in _stock_modules(kernel, guest.stock_modules).items():
        _put(root, f"{directory}/kernel/{name}", content)
    for name in ("modules.order", "modules.builtin", "modules.builtin.modinfo"):
        _put(root, f"{directory}/{name}", b"")
    run(["depmod", "-b", root, kernel.release])


def _add_programs(root: Path, guest: Guest) -> None:
    for directory in ("bin", "tests") if guest.tests else ("bin",):
        commands, errors = programs.collect(directory)
        for name, error in errors.items():
            if any(name in re.split(r"[\s;|&()]+", step.command) for step in guest.steps):
                raise LabError(error)
            say(f"the guest program {name} does not build; `lab/run programs` says why")
        for name, path in commands.items():
            _put(root, f"usr/bin/{name}", path.read_bytes())
    for script in programs.LIBRARY.glob("*.sh"):
        _put(root, f"usr/lib/lab/{script.name}", script)
    (root / "tmp/workload").symlink_to("/usr/bin/workload.sh")
    _put(root, "init", (programs.GUEST / "init").read_bytes())
    _put(root, "usr/bin/coldplug", (programs.GUEST / "coldplug").read_bytes())


def _add_fixtures(root: Path) -> None:
    """Add what udev and systemd would make; init copies etc/lab/dev onto devtmpfs."""
    (root / "tmp").chmod(0o1777)
    dev = root / "etc/lab/dev"
    (dev / "pts").mkdir(parents=True)
    for name, target in (("fd", "/proc/self/fd"), ("stdin", "fd/0"), ("stdout", "fd/1"),
                         ("stderr", "fd/2")):
        (dev / name).symlink_to(target)


def _add_orders(root: Path, guest: Guest) -> None:
    settings = {"LAB_KERNEL": guest.kernel, "LAB_FIRMWARE": guest.firmware,
                "LAB_BOARD": Path(guest.board or "none").name,
                "LAB_AUTOLOAD": "yes" if guest.autoload else ""}
    _put(root, "etc/lab/settings", "".join(f"export {name}={shlex.quote(value)}\n"
                                           for name, value in settings.items()).encode())
    for number, step in enumerate(guest.steps):
        _put(root, f"etc/lab/step-{number}", f"{step.command}\n".encode())


def build(guest: Guest, kernel: Kernel, archive: Path) -> None:
    shutil.copy(userland.layer(guest.perf), archive)
    with cache.scratch() as root:
        userland.skeleton(root)
        if guest.packages:
            shutil.copytree(debian.unpack("trixie", "arm64", guest.packages), root, symlinks=True,
                            dirs_exist_ok=True, ignore=shutil.ignore_patterns("doc", "locale"))
        _add_programs(root, guest)
        _add_fixtures(root)
        _add_orders(root, guest)
        for name, content in {**families.guest_files(guest), **guest.files}.items():
            _put(root, name, content)
        _add_modules(root, guest, kernel)
        userland.pack(root, archive)
