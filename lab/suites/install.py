# SPDX-License-Identifier: GPL-2.0
"""Installing as the manual says, with the real dpkg and dkms, and booting what they built."""

import dataclasses
import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.host import debian, in_tree, kernels, modules, process
from lab.host.guest import boot
from lab.host.spec import Guest, Shell
from lab.host.suite import Check, Job, Result, Tier
from lab.install import deb, machine, manual, proof, tool
from lab.install.machine import Machine

# Each with the firmware that it boots by. On 6.1 only mmio_pmu_apmt finds the Ampere PMUs.
_SUPPORTED = {"6.1": "acpi", "6.12": "dt"}
_ARM64 = "CONFIG_ARM64=y\nCONFIG_PERF_EVENTS=y\n"
_UNSUPPORTED = {"5.10.0-9-arm64": _ARM64, "6.0.0-6-arm64": _ARM64,
                "6.6.0-no-perf": "CONFIG_ARM64=y\n", "6.7.0-amd64": "CONFIG_PERF_EVENTS=y\n"}
# What dkms and depmod make for themselves.
_NOT_OURS = re.compile(r"/var/lib/dkms/mok\.|/usr/lib/modules/[^/]+/modules\.")


def _add_unsupported_kernels(server: Machine) -> None:
    """Their headers are so incomplete that any attempt to build fails."""
    for release, config in _UNSUPPORTED.items():
        build = server.root / "usr/lib/modules" / release / "build"
        (build / "include").mkdir(parents=True)
        (build / ".config").write_text(config)


def _prepare(server: Machine, names: Sequence[str]) -> set[str]:
    for name in names:
        server.add_headers(kernels.get(name))
    _add_unsupported_kernels(server)
    return server.files()


def _in_guest(server: Machine, name: str, prefix: Path, at_boot: bool) -> Iterator[Result]:
    kernel = kernels.get(name)
    built = sorted((server.root / "usr/lib/modules" / kernel.release / "updates").rglob("*.ko*"))
    wanted = {path.stem for path in modules.build(kernel).glob("*.ko")} - {"mmio_pmu_arch"}
    got = {path.name.split(".")[0] for path in built}
    yield Result(f"{name}: every driver is installed", got == wanted, str(got ^ wanted))
    signers = set(process.run(["modinfo", "-F", "signer", *built]).stdout.splitlines())
    yield Result(f"{name}: dkms signs them", signers == {"DKMS module signing key"}, str(signers))

    files = {**tool.guest_files(prefix), "/usr/bin/load-drivers":
             prefix / "libexec/mmio-pmu/load-drivers",
             "/usr/lib/modules-load.d": prefix / "lib/modules-load.d"}
    load = Shell("the installation loads them", "! lsmod | grep mmio_pmu && load-drivers")
    run = boot(Guest(kernel=name, firmware=_SUPPORTED[name], cpus=2, drivers=False, tests=False,
                     modules=built, files=files, autoload=at_boot,
                     steps=[proof.COUNTS] if at_boot else [load, proof.COUNTS]))
    yield from (dataclasses.replace(result, name=f"{name}: {result.name}")
                for result in run.results)


def _installed(server: Machine, names: Sequence[str], log: str) -> Result:
    status = server.run("dkms status").stdout
    releases = set(re.findall(r", (\S+), aarch64: installed", status))
    return Result("dkms builds for the supported kernels and skips the others",
                  releases == {kernels.get(name).release for name in names}
                  and log.count("Skipped") == len(_UNSUPPORTED), log + status)


def _removed(server: Machine, command: str, before: set[str]) -> Result:
    server.run(command)
    changed = sorted(path for path in server.files() ^ before if not _NOT_OURS.match(path))
    return Result("removal leaves nothing behind", not changed, "\n".join(changed))


def _package() -> Iterator[Result]:
    debian.install("lintian", "kmod")
    shown = manual.shown()
    with machine.fresh() as server:
        deb.copy_checkout(server.checkout)
        server.run(shown.build_packages)
        packages = sorted((server.checkout / "dist").iterdir())
        lintian = process.run(["lintian", "--fail-on", "error,warning", *packages], check=False)
        yield Result("lintian has no error or warning", not lintian.returncode, lintian.stdout)

        before = _prepare(server, list(_SUPPORTED))
        yield _installed(server, list(_SUPPORTED), server.run(shown.install_packages).stdout)
        for name in _SUPPORTED:
            yield from _in_guest(server, name, server.root / "usr", at_boot=True)
        for release in _UNSUPPORTED:
            hook = server.run(f"/etc/kernel/postinst.d/dkms {release}", check=False)
            yield Result(f"{release} can still be installed", not hook.returncode, hook.stdout)
        yield _removed(server, shown.remove_packages, before)

        log = server.run(f"{shown.install_packages}; dkms status", architecture="x86_64").stdout
        yield Result("another architecture is skipped", log.endswith(": added\n"), log)


def _clone(names: Sequence[str], at_boot: bool) -> Iterator[Result]:
    debian.install("kmod")
    shown = manual.shown()
    with machine.fresh() as server:
        deb.copy_checkout(server.root / "srv/origin")
        server.run("""(cd /srv/origin; git init -q; git add .
                       git -c user.name=lab -c user.email=lab@example.org commit -qm all)
                      git clone -q file:///srv/origin .""")
        before = _prepare(server, names)
        yield _installed(server, names, server.run(shown.install).stdout)
        for name in names:
            yield from _in_guest(server, name, server.root / "usr/local", at_boot)
        yield _removed(server, shown.uninstall, before)
        status = server.run("git status --short").stdout
        yield Result("the clone stays clean", not status, status)


def _switch() -> Iterator[Result]:
    theirs = "marvell_cn10k_tad_pmu"
    taken = f"""modprobe -r mmio_pmu_tad && modprobe {theirs} && coldplug &&
                mmio-pmu list | grep -A5 'has another driver, tad_pmu' | tee advice &&
                [ -s advice ]"""
    guest = in_tree.instead(Guest(cpus=2, tests=False, autoload=False, files=tool.guest_files()))
    yield from boot(dataclasses.replace(
        guest, drivers=True, modules=[path for path in guest.modules if path.stem == theirs],
        steps=[Shell("the in-tree driver is reported", taken),
               Shell("the advice works", f"grep '^    ' advice | sh -e && {proof.COUNTS.command}"),
               Shell("back to the in-tree driver", taken),
               Shell("the manual's commands", " && ".join(
                   ["mkdir -p /etc/modprobe.d", *manual.switch(), "coldplug",
                    f"! lsmod | grep {theirs}"])),
               proof.COUNTS])).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("package", _package)
    yield Check("clone", functools.partial(_clone, ["6.1"], at_boot=False))
    yield Check("switch", _switch)
    if tier == "full":
        yield Check("clone-both", functools.partial(_clone, list(_SUPPORTED), at_boot=True))
