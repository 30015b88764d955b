# SPDX-License-Identifier: GPL-2.0
"""Installing as the manual says, with the real dpkg and dkms, and booting what they built."""

import dataclasses
import functools
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lab.harness import debian, in_tree, kernels, modules, process
from lab.harness.guest import boot
from lab.harness.install import deb, machine, manual, smoke, tool
from lab.harness.install.machine import Machine
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier

# Each with the firmware that it boots by. On 6.1 only mmio_pmu_apmt finds the Ampere PMUs.
_SUPPORTED = {"6.1": "acpi", "6.12": "dt"}
_ARM64 = "CONFIG_ARM64=y\nCONFIG_PERF_EVENTS=y\n"
_UNSUPPORTED = {"5.10.0-9-arm64": _ARM64, "6.0.0-6-arm64": _ARM64,
                "6.6.0-no-perf": "CONFIG_ARM64=y\n", "6.7.0-amd64": "CONFIG_PERF_EVENTS=y\n"}
_NEW_KERNEL = "/etc/kernel/header_postinst.d/dkms"
# What dkms and depmod make for themselves.
_NOT_OURS = re.compile(r"/var/lib/dkms/mok\.|/usr/lib/modules/[^/]+/modules\.")


def _add_broken_headers(server: Machine, configs: Mapping[str, str]) -> None:
    """They are so incomplete that any attempt to build fails."""
    for release, config in configs.items():
        build = server.root / "usr/lib/modules" / release / "build"
        (build / "include").mkdir(parents=True)
        (build / ".config").write_text(config)


def _in_guest(server: Machine, name: str, prefix: Path, at_boot: bool) -> Iterator[Result]:
    debian.install("kmod")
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
                     steps=[smoke.COUNTS] if at_boot else [load, smoke.COUNTS]))
    yield from (dataclasses.replace(result, name=f"{name}: {result.name}")
                for result in run.results)


def _build(server: Machine, command: str) -> str:
    return server.run(f"{command} || {{ cat /var/lib/dkms/*/*/build/make.log; false; }}").stdout


def _removed(server: Machine, command: str, before: set[str]) -> Result:
    server.run(command)
    changed = sorted(path for path in server.files() ^ before if not _NOT_OURS.match(path))
    return Result("removal leaves nothing behind", not changed, "\n".join(changed))


def _lintian() -> Iterator[Result]:
    debian.install("lintian")
    done = process.run(["lintian", "--fail-on", "error,warning", *deb.packages().iterdir()],
                       check=False)
    yield Result("no error or warning", not done.returncode, done.stdout)


def _package() -> Iterator[Result]:
    """The package finds one kernel installed, and the other comes later."""
    first, later = map(kernels.get, _SUPPORTED)
    with machine.fresh() as server:
        shutil.copytree(deb.packages(), server.checkout / "dist")
        server.add_headers(first)
        before = server.files()
        _build(server, manual.shown().install_packages)
        without = server.files()
        server.add_headers(later)
        before |= server.files() - without
        _build(server, f"{_NEW_KERNEL} {later.release}")
        for name in _SUPPORTED:
            yield from _in_guest(server, name, server.root / "usr", at_boot=True)
        yield _removed(server, manual.shown().remove_packages, before)


def _skips(architecture: str, configs: Mapping[str, str]) -> Iterator[Result]:
    shown = manual.shown()
    with machine.fresh(architecture) as server:
        deb.copy_checkout(server.checkout)
        shutil.copytree(deb.packages(), server.checkout / "dist")
        _add_broken_headers(server, configs)
        log = _build(server, shown.install_packages)
        yield Result("the package skips them", log.count("Skipped") == len(configs), log)
        for release in configs:
            hook = server.run(f"{_NEW_KERNEL} {release}", check=False)
            yield Result(f"{release} can be installed later", not hook.returncode, hook.stdout)
        log = _build(server, f"{shown.remove_packages} && {shown.install} CFLAGS=-O0")
        yield Result("make install skips them", log.count("Skipped") == len(configs), log)


def _clone(names: Sequence[str], at_boot: bool) -> Iterator[Result]:
    with machine.fresh() as server:
        deb.copy_checkout(server.root / "srv/origin")
        server.run("""(cd /srv/origin; git init -q; git add .
                       git -c user.name=lab -c user.email=lab@example.org commit -qm all)
                      git clone -q file:///srv/origin .""")
        for name in names:
            server.add_headers(kernels.get(name))
        before = server.files()
        _build(server, manual.shown().install)
        for name in names:
            yield from _in_guest(server, name, server.root / "usr/local", at_boot)
        # A kernel's headers may have gone by then.
        headers = f"/lib/modules/{kernels.get(names[0]).release}/build"
        yield _removed(server, f"mv {headers} /srv\n{manual.shown().uninstall}\n"
                       f"mv /srv/build {headers}", before)
        status = server.run("git status --short").stdout
        yield Result("the clone stays clean", not status, status)


def _switch() -> Iterator[Result]:
    pem, tad = "marvell_pem_pmu", "marvell_cn10k_tad_pmu"
    taken = f"""modprobe -r {pem} mmio_pmu_pem && modprobe {pem} && coldplug &&
                mmio-pmu list | grep -A4 'has another driver, pem-pmu' | tee advice &&
                [ -s advice ]"""
    steps = [
        Shell("the in-tree driver is reported", f"modprobe mmio_pmu_tad && {taken}"),
        Shell("the advice works", f"grep '^    ' advice | sh -e && {smoke.COUNTS.command}"),
        Shell("back to the in-tree driver", taken),
        Shell("the manual's commands", " && ".join(
            ["mkdir -p /etc/modprobe.d", *manual.switch(), "coldplug", f"! lsmod | grep {pem}"])),
        smoke.COUNTS,
        Shell("a TAD needs a reboot", f"modprobe -r {tad} mmio_pmu_tad && modprobe {tad} &&"
              f" mmio-pmu list | grep 'blacklist {tad} and reboot'"),
    ]
    guest = in_tree.instead(Guest(firmware="acpi", cpus=2, tests=False, autoload=False,
                                  files=tool.guest_files(), steps=steps))
    theirs = [path for path in guest.modules if path.stem in (pem, tad)]
    yield from boot(dataclasses.replace(guest, drivers=True, modules=theirs)).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("lintian", _lintian)
    yield Check("package", _package)
    yield Check("other-kernels", functools.partial(_skips, "aarch64", _UNSUPPORTED))
    yield Check("other-machine", functools.partial(_skips, "x86_64", {"6.12.0-1": _ARM64}))
    yield Check("clone", functools.partial(_clone, ["6.1"], at_boot=False))
    yield Check("switch", _switch)
    if tier == "full":
        yield Check("clone-both", functools.partial(_clone, list(_SUPPORTED), at_boot=True))
