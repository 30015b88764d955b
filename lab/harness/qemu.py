# SPDX-License-Identifier: GPL-2.0
"""Debian's QEMU with the lab's device models compiled in."""

import functools
import re
import shutil
from pathlib import Path

from lab.harness import cache, debian
from lab.harness.paths import CACHE, LAB, TOP
from lab.harness.process import CPUS, LabError, progress, run

_OURS = LAB / "qemu"
_MODELS = ("pmu", "cmn")
_BUILD_PACKAGES = ("make", "gcc", "libc6-dev", "ccache", "meson", "ninja-build", "pkgconf", "patch",
                   "libglib2.0-dev", "libpixman-1-dev", "libfdt-dev", "zlib1g-dev")
_CONFIGURE = (
    "--target-list=aarch64-softmmu", "--without-default-features", "--without-default-devices",
    "--with-devices-aarch64=lab", "--enable-tcg", "--enable-fdt=system", "--disable-werror",
    "--disable-debug-info", "--disable-install-blobs", "--with-git-submodules=ignore",
    "--disable-qom-cast-debug", "--disable-stack-protector", "--disable-pie",
    "--meson=meson", "--cc=ccache gcc", "--cxx=false",
)
# Nothing here uses the M profile, but QEMU 7.2 does not link without it.
_DEVICES = b"CONFIG_ARM_VIRT=y\nCONFIG_ARM_V7M=y\nCONFIG_ARM_GICV3_TCG=y\n"


def source() -> Path:
    return debian.source("bookworm", "qemu")


def _patched(patches: list[Path]) -> dict[str, bytes]:
    """Return the new content of each file that the patches touch."""
    names = {name for patch in patches
             for name in re.findall(r"^\+\+\+ [^/\s]+/(\S+)", patch.read_text(), re.M)}
    with cache.scratch() as scratch:
        for name in names:
            if (source() / name).exists():
                cache.update(scratch / name, (source() / name).read_bytes())
        for patch in patches:
            run(["patch", "-p1", "--batch", "--forward", "-i", patch], cwd=scratch)
        return {name: (scratch / name).read_bytes() for name in names}


def _models() -> dict[str, bytes]:
    """Return the PMU models as one translation unit.

    A new unit would make meson compile all of QEMU again; a new file in this one costs seconds.
    """
    sources = {f"{folder}/{path.name}": path for folder in _MODELS
               for path in sorted((_OURS / folder).glob("*.c"))}
    sources |= {str(path.relative_to(LAB)): path for folder in ("families", "shapes", "tests")
                for path in sorted((LAB / folder).glob("*/model*.c"))}
    overlay = {f"hw/lab/{name}.inc": f'#line 1 "{path.relative_to(TOP)}"\n'.encode() +
               path.read_bytes() for name, path in sources.items()}
    overlay["hw/lab/pmu.c"] = "".join(f'#include "{name}.inc"\n' for name in sources).encode()
    return overlay


def _overlay() -> dict[str, bytes]:
    """Return what the lab adds to or changes in QEMU's tree, by path."""
    ours = cache.files_under(_OURS)
    overlay = _patched([path for path in ours if path.suffix == ".patch"])
    overlay |= _models()
    for path in ours:
        if path.suffix == ".patch" or (path.suffix == ".c" and path.parent.name in _MODELS):
            continue
        if path.is_relative_to(_OURS / "cpu"):
            overlay[f"target/arm/{path.relative_to(_OURS / 'cpu')}"] = path.read_bytes()
        else:
            overlay[f"hw/lab/{path.relative_to(_OURS)}"] = path.read_bytes()
    overlay["configs/devices/aarch64-softmmu/lab.mak"] = _DEVICES
    hardware = overlay.get("hw/meson.build") or (source() / "hw/meson.build").read_bytes()
    overlay["hw/meson.build"] = hardware + b"subdir('lab')\n"
    return overlay


def _sync(tree: Path, overlay: dict[str, bytes]) -> None:
    """Make the tree the pristine one plus the overlay, whatever overlay it had before."""
    record = tree / "lab-overlay"
    known = sorted({*(record.read_text().split() if record.exists() else ()), *overlay})
    record.write_text("\n".join(known))
    for name in known:
        pristine = source() / name
        # A file that is gone is emptied: a change to the list of sources costs a run of meson.
        absent = pristine.read_bytes() if pristine.exists() else b""
        cache.update(tree / name, overlay.get(name, absent))
    units = [name.removeprefix("hw/lab/") for name in known if re.fullmatch(r"hw/lab/.*\.c", name)]
    cache.update(tree / "hw/lab/meson.build", f"specific_ss.add(files({units}))\n".encode())


def _build(out: Path, overlay: dict[str, bytes]) -> None:
    debian.install(*_BUILD_PACKAGES)
    tree = cache.step("qemu-tree", [str(source()), *_CONFIGURE],
                      lambda work: run(["cp", "-al", source(), work / "qemu"])) / "qemu"
    build = tree.parent / "build"
    env = {"CCACHE_DIR": str(CACHE / "ccache"), "PATH": "/usr/bin:/bin",
           "LDFLAGS": "-no-pie"}  # --disable-pie tells only the compiler
    with cache.lock("qemu-tree"), progress("building QEMU (about 5 minutes the first time)"):
        _sync(tree, overlay)
        if not (build / "build.ninja").exists():
            build.mkdir(exist_ok=True)
            run([tree / "configure", *_CONFIGURE], build, env)
        log = run(["ninja", "--quiet", f"-j{CPUS}", "qemu-system-aarch64"], build, env).stdout
        (out / "build.log").write_text(log)
        shutil.copy(build / "qemu-system-aarch64", out)


@functools.cache
def binary() -> Path:
    overlay = _overlay()
    inputs: list[cache.Input] = [str(source()), *_CONFIGURE]
    for name in sorted(overlay):
        inputs += [name, overlay[name]]
    return cache.step("qemu", inputs, lambda out: _build(out, overlay)) / "qemu-system-aarch64"


def uefi() -> Path:
    images = sorted(debian.unpack("bookworm", debian.HOST, ["qemu-efi-aarch64"])
                    .glob("usr/share/qemu-efi-aarch64/QEMU_EFI.fd"))
    if not images:
        raise LabError("the package qemu-efi-aarch64 has no QEMU_EFI.fd")
    return images[0]
