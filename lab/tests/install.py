# SPDX-License-Identifier: GPL-2.0
"""Installing as the manual says, with the real dpkg and dkms, and booting what they built."""

import dataclasses
import functools
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from lab.harness import cache, debian, in_tree, kernels, process, tables
from lab.harness.firmware import describe
from lab.harness.guest import boot
from lab.harness.install import machine, manual, packages, smoke, tool
from lab.harness.install.machine import Machine
from lab.harness.paths import TOP
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests import _arch_perf

ONLY_IN_FULL = ("make install", "make uninstall")
# Each with the firmware that it boots by. On 6.1 only mmio_pmu_apmt finds the Ampere PMUs.
_FIRMWARE = {"6.1": "acpi", "6.12": "dt"}
# What a guest gets of an installation, beside the modules
_KEPT = ("usr/bin/mmio-pmu", "usr/libexec/mmio-pmu-serve", "usr/share/mmio-pmu",
         "usr/libexec/mmio-pmu", "usr/lib/modules-load.d", "usr/lib/modprobe.d", "etc/mmio-pmu")

# A device for the template's table, which no driver of the project knows.
_ACME_BASE = 0x1600_0000_0000
_ACME_NODE = '/ { pmu@160000000000 { compatible = "acme,l3-pmu"; reg = <0x1600 0 0 0x1000>; }; };'
_ACME_COUNTS = Shell("the template's table counts, and its metric is found", """
    mmio-pmu stat --csv acme_l3_read_hit_ratio acme_l3/read_hit/ -- \\
        model inject acme_l3_0 0x20 300 acme_l3_0 0x21 100 | tee report
    [ "$(grep ,total, report | cut -d, -f5 | xargs)" = "75 300" ]""")
_ACME_CHECKS = Shell("mmio-pmu check passes the template's table", """
    model flow acme_l3_0 0x20 100000000
    mmio-pmu check -v --no-traffic --wait 0 acme_l3_0 > checked
    status=$?
    model disarm acme_l3_0
    cat checked && grep 'passed  *counters: 8 of 8' checked && [ $status = 0 ]""")


def _with_acme(guest: Guest) -> Guest:
    device = describe.Device("ACME", "", "ACME0001", [(_ACME_BASE, 0x1000)])
    return dataclasses.replace(
        guest, devices=[f"lab-qcom-l3,base={_ACME_BASE:#x},dirty=off,pmu=acme_l3_0"],
        dts=_ACME_NODE, tables=[describe.ssdt([device])],
        steps=[*guest.steps, _ACME_COUNTS, _ACME_CHECKS])


def _with_hooks(guest: Guest) -> Guest:
    """The same commands serve where the kernel has the features itself."""
    return dataclasses.replace(
        guest, cpu=_arch_perf.cpu("12", "1", "3"), stock_modules=["arm_spe_pmu"], perf=True,
        steps=[*guest.steps, Shell("the hooks load only when asked",
                                   "! lsmod | grep mmio_pmu_arch && modprobe mmio_pmu_arch"),
               _arch_perf.ALL_OR_NOTHING, _arch_perf.FILTER])


def _dkms_modules(server: Machine, name: str) -> list[Path]:
    return sorted((server.root / "usr/lib/modules" / kernels.get(name).release).rglob("*.ko*"))


def _complete(built: Sequence[Path], *extra: str) -> list[Result]:
    debian.install("kmod")
    wanted = {"mmio_pmu", "mmio_pmu_apmt", "mmio_pmu_arch", "mmio_pmu_check", *extra,
              *(table.module for table in tables.read_all())}
    got = {path.name.split(".")[0] for path in built}
    signers = set(process.run(["modinfo", "-F", "signer", *built]).stdout.splitlines())
    versions = {path.name: process.run(["modinfo", "-F", "version", path]).stdout.strip()
                for path in built if path.name.startswith("mmio_pmu")}
    return [Result("every module is installed", got == wanted, str(got ^ wanted)),
            Result("each has the release's version", set(versions.values()) == {packages.VERSION},
                   str(versions)),
            Result("dkms signs them", signers == {"DKMS module signing key"}, str(signers))]


def _guest(name: str, built: Sequence[Path], prefix: Path, files: Mapping[str, Path]) -> Guest:
    return Guest(kernel=name, firmware=_FIRMWARE[name], cpus=2, drivers=False, tests=False,
                 modules=built, steps=[smoke.COUNTS],
                 files={**tool.guest_files(prefix), **files,
                        "/usr/bin/load-drivers": prefix / "libexec/mmio-pmu/load-drivers",
                        "/usr/lib/modprobe.d": prefix / "lib/modprobe.d",
                        "/usr/lib/modules-load.d": prefix / "lib/modules-load.d"})


def _boot(guest: Guest, earlier: Sequence[Result]) -> Iterator[Result]:
    run = boot(guest)
    for result in (*earlier, *run.results, *_arch_perf.judge(guest, run)):
        yield dataclasses.replace(result, name=f"{guest.kernel}: {result.name}")


def _removed(changed: Iterable[str]) -> Result:
    listing = "\n".join(sorted(changed))
    return Result("removal leaves nothing behind", not listing, listing)


def _lintian() -> Iterator[Result]:
    debian.install("lintian")
    done = process.run(["lintian", "--fail-on", "error,warning",
                        *packages.built("deb").rglob("*.deb")], check=False)
    yield Result("no error or warning", not done.returncode, done.stdout)
    package, = packages.built("deb").glob("mmio-pmu_*.deb")
    listing = process.run(["dpkg-deb", "--contents", package]).stdout
    yield Result("the unit is in /usr/lib, and nothing in /lib",
                 " ./usr/lib/systemd/system/mmio-pmu.service" in listing
                 and " ./lib/" not in listing, listing)


def _command_alone() -> Iterator[Result]:
    with machine.fresh() as server:
        shutil.copytree(packages.built("deb"), server.checkout / "dist")
        # Both are on offer, so apt would take the drivers if they were even recommended.
        plan = server.run("""
            (cd dist && dpkg-scanpackages . > Packages)
            echo "deb [trusted=yes] file:$PWD/dist ./" > /etc/apt/sources.list
            apt-get -qq update
            apt-get --simulate --install-recommends install mmio-pmu:arm64""").stdout
    yield Result("the command comes without the drivers",
                 "Inst mmio-pmu:arm64" in plan and "Inst mmio-pmu-" not in plan, plan)


def _native() -> Iterator[Result]:
    debian.install("build-essential", "debhelper", "dh-dkms", "pkgconf", *tool.HEADERS)
    with cache.scratch() as work:
        packages.copy_checkout(work)
        process.run(["sh", "-c", f"{manual.shown().build_debs} NATIVE=1"], work)
        package = work / f"dist/mmio-pmu_{packages.VERSION}_{debian.HOST}.deb"
        debian.extract([package], work / "root")
        version = process.run([work / "root/usr/bin/mmio-pmu", "--version"]).stdout
    yield Result("the package's command runs on this machine", packages.VERSION in version, version)


def _install_packages(names: Sequence[str], out: Path) -> None:
    """The packages and a table from outside find the first kernel installed. Others come later."""
    shown = manual.shown()
    first, *later = map(kernels.get, names)
    with machine.fresh() as server:
        shutil.copytree(packages.built("deb"), server.checkout / "dist")
        server.add_headers(first)
        before = server.files()
        server.run(f"{shown.install_debs} && {shown.install_arch_deb}")
        copy, make, _, *keep = manual.outside_table()
        server.run("\n".join([f"export RELEASE={first.release}", copy, make, *keep]))
        for kernel in later:
            without = server.files()
            server.add_headers(kernel)
            before |= server.files() - without
            server.announce_kernel(kernel.release, check=True)

        process.run(["cp", "-r", "--parents", *_KEPT, out], server.root)
        shutil.copy(server.checkout / "acme-l3/acme_l3.ko", out)
        for name in names:
            (out / name).mkdir()
            process.run(["cp", *_dkms_modules(server, name), out / name])
        server.run("dkms remove acme-l3/1.0 --all; rm -r /usr/src/acme* /etc/mmio-pmu\n"
                   + shown.remove_debs)
        (out / "left").write_text("\n".join(server.files() ^ before))


def _package(*names: str) -> Iterator[Result]:
    out = cache.step("installed", [str(packages.built("deb")), Path(__file__), *names],
                     functools.partial(_install_packages, names))
    for name in names:
        built = sorted((out / name).iterdir())
        guest = _with_hooks(_with_acme(_guest(name, built, out / "usr", {
            "/etc/mmio-pmu": out / "etc/mmio-pmu", "/tmp/acme-l3/acme_l3.ko": out / "acme_l3.ko"})))
        if name == names[0]:
            load = f"rmmod acme_l3 && {manual.outside_table()[2]}"
            guest = dataclasses.replace(
                guest, steps=[*guest.steps, Shell("the table built by make loads", load)])
        yield from _boot(guest, _complete(built, "acme_l3"))
    yield _removed((out / "left").read_text().splitlines())


def _clone(name: str) -> Iterator[Result]:
    shown = manual.shown()
    with machine.fresh() as server:
        packages.copy_checkout(server.root / "srv/origin")
        server.run("""(cd /srv/origin; git init -q; git add .
                       git -c user.name=lab -c user.email=lab@example.org commit -qm all)
                      git clone -q file:///srv/origin .""")
        server.add_headers(kernels.get(name))
        before = server.files()
        server.run(f"{shown.install} && {shown.install_arch}")
        built = _dkms_modules(server, name)
        load = Shell("the installation loads them", "! lsmod | grep mmio_pmu && load-drivers")
        guest = dataclasses.replace(_guest(name, built, server.root / "usr/local", {}),
                                    autoload=False, steps=[load, smoke.COUNTS])
        yield from _boot(guest, _complete(built))
        # A kernel's headers may have gone by then.
        headers = f"/lib/modules/{kernels.get(name).release}/build"
        server.run(f"mv {headers} /srv\n{shown.uninstall}\nmv /srv/build {headers}")
        yield _removed(server.files() ^ before)
        status = server.run("git status --short").stdout
        yield Result("the clone stays clean", not status, status)


def _switch() -> Iterator[Result]:
    pem, tad = "marvell_pem_pmu", "marvell_cn10k_tad_pmu"
    taken = f"""modprobe -r {pem} mmio_pmu_pem && modprobe {pem} && coldplug &&
                mmio-pmu list | grep -A4 'has another driver, pem-pmu' | tee advice &&
                [ -s advice ]"""
    steps = [
        Shell("mmio_pmu_apmt is not loaded where the kernel reads the APMT",
              "[ -e /sys/firmware/acpi/tables/APMT ] && "
              "modprobe -C /rules.conf mmio_pmu_apmt_if_needed && ! lsmod | grep mmio_pmu"),
        Shell("the in-tree driver is reported", f"modprobe mmio_pmu_tad && {taken}"),
        Shell("the advice works", f"grep '^    ' advice | sh -e && {smoke.COUNTS.command}"),
        Shell("back to the in-tree driver", taken),
        Shell("the manual's commands", " && ".join(
            ["mkdir -p /etc/modprobe.d", *manual.switch(), "coldplug", f"! lsmod | grep {pem}"])),
        smoke.COUNTS,
        Shell("a TAD needs a reboot", f"modprobe -r {tad} mmio_pmu_tad && modprobe {tad} &&"
              f" mmio-pmu list | grep 'blacklist {tad} and reboot'"),
    ]
    files = {**tool.guest_files(), "/rules.conf": TOP / "tools/modprobe.conf"}
    guest = in_tree.instead(Guest(firmware="acpi", cpus=2, tests=False, autoload=False,
                                  files=files, steps=steps))
    theirs = [path for path in guest.modules if path.stem in (pem, tad)]
    yield from boot(dataclasses.replace(guest, drivers=True, modules=theirs)).results


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("lintian", _lintian)
    yield Check("command-alone", _command_alone)
    yield Check("package", functools.partial(_package, *(_FIRMWARE if tier == "full" else ["6.1"])))
    yield Check("switch", _switch)
    if tier == "full":
        yield Check("native", _native)
        yield Check("clone", functools.partial(_clone, "6.1"))
