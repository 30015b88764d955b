# SPDX-License-Identifier: GPL-2.0
"""Debian packages: for the host, and of any suite and architecture through a private apt."""

import functools
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lab.harness import cache
from lab.harness.paths import CACHE
from lab.harness.process import Argv, LabError, run, say

if not shutil.which("apt-get"):
    raise SystemExit("lab: the host must run Debian, whose packages the lab is made of")

HOST = run(["dpkg", "--print-architecture"]).stdout.strip()
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
CROSS_COMPILE = "aarch64-linux-gnu-"


def _installed() -> set[str]:
    listing = run(["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n"]).stdout
    return set(re.findall(r"^installed (\S+)$", listing, re.M))


_present: set[str] = set()


def install(*packages: str) -> None:
    """Install those of the host packages that are missing."""
    if not _present.issuperset(packages):
        _present.update(_installed())
    if _present.issuperset(packages):
        return
    with cache.lock("host-apt"):
        missing = sorted(set(packages) - _installed())
        if missing:
            say(f"installing on this machine: {' '.join(missing)}")
            apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive",
                   "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=600"]
            run([*apt, "update"], check=False)  # an unrelated source may be broken
            run([*apt, "install", "-y", "--no-install-recommends", *missing])
        _present.update(packages)


def install_cross_compiler() -> None:
    cross = ("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross") if HOST != "arm64" else ()
    install("make", "gcc", "libc6-dev", "perl", *cross)


@functools.cache
def _mirror(label: str) -> str:
    """Return the address that the host itself uses for an archive."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}"]
    if not run(query).stdout:
        run([*(["sudo"] if os.geteuid() else []), "apt-get", "-qq", "update"], check=False)
    addresses = run(query).stdout.split()
    if not addresses:
        raise LabError(f"the host's apt sources name no mirror of the {label} archive")
    return addresses[0]


def sources(suite: str, kind: str = "deb") -> list[str]:
    """Return the lines of a sources.list for a suite and those it builds upon."""
    release = suite.removesuffix("-backports")
    archives = [(_mirror("Debian"), name) for name in sorted({release, suite})]
    if release == "bookworm" and kind == "deb":  # its current kernels are there
        archives.append((_mirror("Debian-Security"), "bookworm-security"))
    return [f"{kind} [signed-by={KEYRING}] {uri} {name} main" for uri, name in archives]


def bootstrap(suite: str, out: Path, options: Sequence[str]) -> None:
    """Make a root file system in `out`. Without root, that takes uidmap's subordinate IDs."""
    install("mmdebstrap", "uidmap")
    with cache.scratch() as scratch:
        # By way of a tar file, so that the files belong to the user.
        run(["mmdebstrap", *options, "--dpkgopt=force-unsafe-io",
             '--aptopt=Acquire::Check-Valid-Until "false"', suite.removesuffix("-backports"),
             scratch / "root.tar", *sources(suite)])
        run(["tar", "-xf", scratch / "root.tar", "-C", out, "--exclude=./dev/*"])


class _Apt:
    """An apt that has its own lists and believes that nothing is installed."""

    def __init__(self, suite: str, arch: str) -> None:
        self.suite = suite
        self.arch = arch
        self.state = CACHE / "apt" / f"{suite}-{arch}"

    def refresh(self) -> None:
        say(f"reading the package lists of {self.suite} ({self.arch})")
        source = self.arch == "source"
        arch = HOST if source else self.arch
        for directory in ("lists/partial", "cache/archives/partial", "empty"):
            (self.state / directory).mkdir(parents=True, exist_ok=True)
        (self.state / "status").touch()
        lines = sources(self.suite, "deb-src" if source else "deb")
        (self.state / "sources.list").write_text("\n".join(lines) + "\n")
        (self.state / "apt.conf").write_text(f"""
            Dir::State::Lists "{self.state}/lists";
            Dir::State::Status "{self.state}/status";
            Dir::Cache "{self.state}/cache";
            Dir::Etc::SourceList "{self.state}/sources.list";
            Dir::Etc::SourceParts "{self.state}/empty";
            Dir::Etc::PreferencesParts "{self.state}/empty";
            APT::Architecture "{arch}";
            APT::Architectures {{ "{arch}"; }};
            APT::Sandbox::User "root";
            Acquire::Languages "none";
            Acquire::Retries "3";
            #clear APT::Update::Post-Invoke-Success;
            """)
        self.run(["apt-get", "-qq", "--error-on=any", "update"])
        (self.state / "ready").touch()

    def run(self, argv: Argv, cwd: Path | None = None) -> str:
        # -c is read last, so it also overrides what the host's apt.conf.d sets.
        config = self.state / "apt.conf"
        return run([argv[0], "-c", config, *argv[1:]], cwd, {"APT_CONFIG": str(config)}).stdout

    def fetch(self, argv: Argv, cwd: Path) -> None:
        """Download; old lists name files that the mirror has dropped, so try fresh ones too."""
        try:
            self.run(argv, cwd)
        except LabError:
            self.refresh()
            self.run(argv, cwd)


@contextmanager
def _apt(suite: str, arch: str) -> Iterator[_Apt]:
    with cache.lock(f"apt-{suite}-{arch}"):
        apt = _Apt(suite, arch)
        if not (apt.state / "ready").exists():
            apt.refresh()
        yield apt


def refresh(suite: str, arch: str) -> None:
    with _apt(suite, arch) as apt:
        apt.refresh()


def search(suite: str, arch: str, pattern: str) -> list[str]:
    """Return the packages whose name matches."""
    with _apt(suite, arch) as apt:
        names = apt.run(["apt-cache", "pkgnames"]).split()
    return [name for name in names if re.search(pattern, name)]


def dependencies(suite: str, arch: str, package: str) -> list[str]:
    """Return the first choice of each direct dependency."""
    with _apt(suite, arch) as apt:
        record = apt.run(["apt-cache", "-t", suite, "--no-all-versions", "show", package]
                         if suite.endswith("-backports") else
                         ["apt-cache", "--no-all-versions", "show", package])
    field = re.search(r"^Depends: (.*)$", record, re.M)
    return [choice.split()[0] for choice in field[1].split(", ")] if field else []


def download(suite: str, arch: str, packages: Sequence[str], depends: bool = False) -> list[Path]:
    """Return the .deb files of the packages and, if asked, of all they depend on."""
    def build(out: Path) -> None:
        get = ["apt-get", "-qq", *(["-t", suite] if suite.endswith("-backports") else [])]
        with _apt(suite, arch) as apt:
            say(f"downloading {' '.join(packages)} ({suite}, {arch})")
            if depends:
                (out / "partial").mkdir()
                apt.fetch([*get, "-y", "--download-only", "--no-install-recommends", "-o",
                           f"Dir::Cache::Archives={out}", "install", *packages], out)
            else:
                apt.fetch([*get, "download", *packages], out)

    return sorted(cache.step("debs", [suite, arch, str(depends), *packages], build).glob("*.deb"))


def extract(debs: Sequence[Path], out: Path) -> None:
    for deb in debs:
        run(["dpkg-deb", "-x", deb, out])


def unpack(suite: str, arch: str, packages: Sequence[str], depends: bool = False) -> Path:
    """Return a tree with the files of the packages."""
    return cache.step("unpacked", [suite, arch, str(depends), *packages],
                      lambda out: extract(download(suite, arch, packages, depends), out))


def source(suite: str, package: str) -> Path:
    """Return a source package, unpacked and with Debian's patches applied."""
    def build(out: Path) -> None:
        install("dpkg-dev", "xz-utils", "patch")
        with cache.scratch() as scratch, _apt(suite, "source") as apt:
            say(f"downloading the source of {package} ({suite})")
            apt.fetch(["apt-get", "-qq", "source", "--download-only", package], scratch)
            run(["dpkg-source", "-x", max(scratch.glob("*.dsc")), out / package])

    return cache.step("source", [suite, package], build) / package
