# SPDX-License-Identifier: GPL-2.0
"""A throw-away Debian 12 that passes for an arm64 server, so that no test installs on the host."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.install import tool
from lab.harness.kernels import Kernel

_PACKAGES = ("build-essential", "debhelper", "dh-dkms", "dkms", "git", "openssl", "pahole",
             "pkgconf", "rpm", "libc6-dev:arm64", *(f"{name}:arm64" for name in tool.HEADERS),
             *(["gcc-aarch64-linux-gnu"] if debian.HOST != "arm64" else []))
# dkms asks uname for the architecture, and it and Linux 6.1 expect native tools. A script may
# export RELEASE to name the running kernel.
_DISGUISE = {
    "uname": 'case $* in -m) echo "$MACHINE" ;; -r) echo "${RELEASE:-$(/bin/uname -r)}" ;;'
             ' *) exec /bin/uname "$@" ;; esac',
    "cc": f'exec {debian.CROSS_COMPILE}gcc "$@"',
    **{name: f'exec {debian.CROSS_COMPILE}{name} "$@"'
       for name in ("gcc-12", "ld", "objcopy", "objdump", "strip")},
}
_NOT_OURS = re.compile(r"/var/lib/dkms/mok\.|/usr/lib/modules/[^/]+/modules\.")
_PATH = "/opt/disguise:/usr/local/bin:/usr/sbin:/usr/bin"
_APT = f"""APT::Get::Assume-Yes "true";
APT::Sandbox::User "root";
DPkg::Path "{_PATH}";
DPkg::Use-Pty "false";
"""


def _pristine() -> Path:
    def build(out: Path) -> None:
        architectures = ",".join(dict.fromkeys([debian.HOST, "arm64"]))
        with process.progress("making a Debian 12 root with dkms and debhelper"):
            debian.bootstrap("bookworm", out, [
                "--variant=apt", f"--architectures={architectures}", "--skip=check/qemu",
                f"--include={','.join(_PACKAGES)}"])

    return cache.step("machine", _PACKAGES, build)


@dataclass(frozen=True)
class Machine:
    root: Path
    architecture: str  # as uname gives it

    @property
    def checkout(self) -> Path:
        """Where commands start."""
        return self.root / "root/mmio-pmu"

    def run(self, script: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run bash as root there, with no network and no power over the host's kernel."""
        environment = {"PATH": _PATH, "HOME": "/root", "LC_ALL": "C.UTF-8",
                       "DEBIAN_FRONTEND": "noninteractive", "MACHINE": self.architecture}
        return process.run(
            ["bwrap", "--unshare-all", "--unshare-user", "--uid", "0", "--gid", "0", "--clearenv",
             "--as-pid-1",  # or nobody waits for the first process, and its CPU time is lost
             *(word for pair in environment.items() for word in ("--setenv", *pair)),
             "--bind", self.root, "/", "--dev", "/dev", "--proc", "/proc", "--die-with-parent",
             "--chdir", f"/{self.checkout.relative_to(self.root)}", "bash", "-ec", script],
            check=check)

    def add_headers(self, kernel: Kernel) -> None:
        """Unpack them: dpkg would want the arm64 compiler that they depend on."""
        for deb in kernel.debs:
            if deb.name.startswith(("linux-headers-", "linux-kbuild-")):
                self._unpack(deb)

    def announce_kernel(self, release: str,
                        check: bool = False) -> subprocess.CompletedProcess[str]:
        """Run the hooks as a package of headers does, whose installation fails if they do."""
        return self.run(f"run-parts --exit-on-error --arg={release} /etc/kernel/header_postinst.d",
                        check)

    def replace_dkms(self, suite: str) -> None:
        """Put the dkms of another Debian release in place of the installed one."""
        self.run("rm -r /usr/sbin/dkms /usr/lib/dkms /etc/kernel/*/dkms")
        self._unpack(*debian.download(suite, debian.HOST, ["dkms"]))
        # Version 2.8 sets a PATH of its own.
        self.run("sed -i 's|^PATH=.|&/opt/disguise:|' /usr/sbin/dkms")

    def _unpack(self, deb: Path) -> None:
        process.run(["sh", "-c", 'dpkg-deb --fsys-tarfile "$0" | '
                     'tar -x --keep-directory-symlink -C "$1"', deb, self.root])

    def files(self) -> set[str]:
        """Return every path of the system proper, less what dkms and depmod make for themselves."""
        paths = self.run("find /boot /etc /usr /var/lib/dkms").stdout.splitlines()
        return {path for path in paths if not _NOT_OURS.match(path)}


@contextmanager
def fresh(architecture: str = "aarch64") -> Iterator[Machine]:
    debian.install("bubblewrap")
    pristine = _pristine()
    with cache.scratch() as root:
        # Files under /usr are only ever replaced, so links can stand in for copies.
        process.run(["cp", "-al", pristine / "usr", root])
        process.run(["cp", "-a", "--no-preserve=ownership",
                     *set(pristine.iterdir()) - {pristine / "usr"}, root])
        (root / "opt/disguise").mkdir()
        for name, line in _DISGUISE.items():
            (root / "opt/disguise" / name).write_text(f"#!/bin/sh\n{line}\n")
            (root / "opt/disguise" / name).chmod(0o755)
        (root / "etc/apt/apt.conf.d/unattended").write_text(_APT)
        machine = Machine(root, architecture)
        machine.checkout.mkdir()
        yield machine
