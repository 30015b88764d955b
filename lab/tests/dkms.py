# SPDX-License-Identifier: GPL-2.0
"""Which kernels get which modules, under real versions of dkms, dpkg and rpm."""

import functools
import shutil
from collections.abc import Iterator

from lab.harness import debian, process
from lab.harness.install import machine, manual, packages, stub_headers
from lab.harness.install.machine import Machine
from lab.harness.install.stub_headers import ARM64
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

ONLY_IN_FULL = ("make rpm",)
_DRIVERS, _HOOKS, _TABLE = _ALL = "mmio-pmu", "mmio-pmu-arch", "acme-l3"
# The oldest and the broken one come first, where they could stop the others.
_OLD, _BROKEN, _GOOD = "5.15.0-1", "6.2.0-1", "6.8.0-1"
_UNSUPPORTED = {"6.0.0-1": ARM64, "6.6.0-no-perf": "CONFIG_ARM64=y\n",
                "6.7.0-amd64": "CONFIG_PERF_EVENTS=y\n"}
# The Debian release that has each version. The machine's own is 3.0.
_OTHER_DKMS = {"2.8": "bullseye", "3.2": "trixie"}
# dpkg runs the new package's preinst after the old one's prerm.
_FAILING_UPGRADE = """
    for name in mmio-pmu-dkms mmio-pmu-arch-dkms; do
        install -D /bin/false /tmp/$name/DEBIAN/preinst
        printf '%s\\n' "Package: $name" 'Version: 99' 'Architecture: all' 'Maintainer: -' \\
            'Description: -' > /tmp/$name/DEBIAN/control
        dpkg-deb --build /tmp/$name
    done
    dpkg -i /tmp/mmio-pmu*-dkms.deb"""


def _has(server: Machine, name: str, wanted: dict[str, set[str]], log: str) -> Result:
    found = stub_headers.installed(server)
    return Result(name, found == wanted, f"installed: {found}\nwanted: {wanted}\n{log}")


def _three_kernels(server: Machine) -> None:
    stub_headers.add(server, _OLD)
    stub_headers.add(server, _BROKEN, broken=_ALL)
    stub_headers.add(server, _GOOD)


def _reported(log: str) -> Iterator[Result]:
    failures = [line for line in log.splitlines() if line.startswith("FAILED")]
    yield Result("the old kernel is skipped", f"Skipped {_OLD}" in log, log)
    yield Result("the broken one is named, with the compiler's reason",
                 bool(failures) and all(_BROKEN in line for line in failures)
                 and stub_headers.ERROR in log, log)


def _debs(version: str) -> Iterator[Result]:
    shown = manual.shown()
    with machine.fresh() as server:
        if version in _OTHER_DKMS:
            server.replace_dkms(_OTHER_DKMS[version])
        found = server.run("dkms --version").stdout
        yield Result(f"dkms is {version}", version in found, found)
        shutil.copytree(packages.built("deb"), server.checkout / "dist")
        _three_kernels(server)

        log = server.run(f"{shown.install_debs} && {shown.install_arch_deb}").stdout
        yield from _reported(log)
        copy, _, _, keep, _ = manual.outside_table()
        log += server.run(f"export RELEASE={_GOOD}; {copy}; {keep}").stdout
        wanted = {_GOOD: set(_ALL)}
        yield _has(server, "the good one gets everything", wanted, log)
        yield Result("the rules for modprobe are installed",
                     (server.root / "usr/lib/modprobe.d/mmio-pmu.conf").exists())

        wanted["7.0.0-1"] = {_DRIVERS, _TABLE}
        stub_headers.add(server, "7.0.0-1", broken=[_HOOKS])
        wanted["7.1.0-1"] = set(_ALL)
        stub_headers.add(server, "7.1.0-1")
        for release, config in _UNSUPPORTED.items():
            stub_headers.add(server, release, config)
        log = ""
        for release in ("7.0.0-1", "7.1.0-1", *_UNSUPPORTED):
            hooks = server.announce_kernel(release)
            yield Result(f"{release} can be installed later", not hooks.returncode, hooks.stdout)
            log += hooks.stdout
        yield _has(server, "new kernels get what builds for them", wanted, log)
        yield Result("the hooks' failure is reported", "7.0.0-1 goes without" in log, log)

        server.run("rm -r /lib/modules/6.[0267].* /tmp/builds-*")
        log = server.run("dpkg -i dist/mmio-pmu-dkms_*.deb").stdout
        builds = stub_headers.builds(server, _GOOD)
        yield Result("an upgrade rebuilds the table from outside", builds == [_DRIVERS, _TABLE],
                     f"{builds}\n{log}")
        yield _has(server, "and loses nothing", wanted, log)

        aborted = server.run(_FAILING_UPGRADE, check=False)
        yield Result("an upgrade can be aborted",
                     aborted.stdout.count("pre-installation script") == 2, aborted.stdout)
        yield _has(server, "which puts the modules back", wanted, aborted.stdout)

        log = server.run("apt remove mmio-pmu-arch-dkms mmio-pmu-dkms").stdout
        stub_headers.add(server, "7.2.0-1")
        hooks = server.announce_kernel("7.2.0-1")
        yield Result("what a removal leaves does not fail a kernel", not hooks.returncode,
                     hooks.stdout)
        yield _has(server, "only the table remains", dict.fromkeys(wanted, {_TABLE}), log)


def _nothing_builds() -> Iterator[Result]:
    with machine.fresh() as server:
        shutil.copytree(packages.built("deb"), server.checkout / "dist")
        stub_headers.add(server, _BROKEN, broken=_ALL)
        hooks = server.run("dpkg -i dist/optional/*.deb", check=False)
        yield Result("the hooks' package says so, and is installed",
                     not hooks.returncode and "FAILED" in hooks.stdout, hooks.stdout)
        drivers = server.run("dpkg -i dist/mmio-pmu-dkms_*.deb", check=False)
        yield Result("the drivers' package fails",
                     drivers.returncode != 0 and "FAILED" in drivers.stdout, drivers.stdout)


def _make_install(version: str) -> Iterator[Result]:
    with machine.fresh() as server:
        if version in _OTHER_DKMS:
            server.replace_dkms(_OTHER_DKMS[version])
        packages.copy_checkout(server.checkout)
        _three_kernels(server)
        # An earlier release gives way.
        server.run(f"""mkdir /usr/src/mmio-pmu-0.0.1; cd /usr/src/mmio-pmu-0.0.1
                       echo PACKAGE_NAME=mmio-pmu PACKAGE_VERSION=0.0.1 \\
                           BUILT_MODULE_NAME=mmio_pmu DEST_MODULE_LOCATION=/updates > dkms.conf
                       touch Kbuild
                       dkms install mmio-pmu/0.0.1 -k {_GOOD}""")
        done = server.run("make -C tools/dkms install", check=False)
        yield Result("it fails", done.returncode != 0, done.stdout)
        yield from _reported(done.stdout)
        yield _has(server, "the good kernel gets the drivers", {_GOOD: {_DRIVERS}}, done.stdout)
        status = server.run("dkms status").stdout
        yield Result("in place of the earlier release", "0.0.1" not in status, status)


def _other_machine() -> Iterator[Result]:
    with machine.fresh("x86_64") as server:
        shutil.copytree(packages.built("deb"), server.checkout / "dist")
        stub_headers.add(server, _GOOD)
        log = server.run("dpkg -i dist/mmio-pmu-dkms_*.deb dist/optional/*.deb").stdout
        hooks = server.announce_kernel(_GOOD)
        yield Result("its kernel can be installed", not hooks.returncode, hooks.stdout)
        yield _has(server, "and is skipped", {}, log + hooks.stdout)


def _rpmlint() -> Iterator[Result]:
    debian.install("rpmlint", "rpm")
    done = process.run(["rpmlint", "--strict", "--config", TOP / "tools/rpm/rpmlint.toml",
                        *packages.built("rpm").rglob("*.rpm")], check=False)
    yield Result("no error or warning", not done.returncode and
                 "3 packages and 0 specfiles checked; 0 errors, 0 warnings" in done.stdout,
                 done.stdout)


def _systemctl(server: Machine, name: str, *wanted: str) -> Result:
    calls = server.run("cat /tmp/systemctl && rm /tmp/systemctl", check=False).stdout
    return Result(name, tuple(calls.splitlines()) == wanted, calls)


def _rpms() -> Iterator[Result]:
    # Nothing here came from rpm, so it knows of no dependency.
    rpm = 'rpm --force-debian --nodeps --define "_install_script_path $PATH"'
    with machine.fresh() as server:
        shutil.copytree(packages.built("rpm"), server.checkout / "dist")
        _three_kernels(server)
        # An RPM distribution has these already.
        server.run("mkdir -p /usr/{lib/{modules-load.d,modprobe.d,systemd/system},share/licenses}")
        before = server.files()
        log = server.run(f"{rpm} --ignorearch -i dist/*.rpm dist/optional/*.rpm").stdout
        yield from _reported(log)
        wanted = {_GOOD: {_DRIVERS, _HOOKS}}
        yield _has(server, "the good one gets everything", wanted, log)
        yield Result("the rules for modprobe are installed",
                     (server.root / "usr/lib/modprobe.d/mmio-pmu.conf").exists())

        # The scriptlets call systemctl only where systemd runs.
        server.run("""mkdir -p /run/systemd/system; rm /tmp/builds-*
                      printf '#!/bin/sh\\necho "$*" >> /tmp/systemctl\\n' > /opt/disguise/systemctl
                      chmod +x /opt/disguise/systemctl""")
        log = server.run(f"{rpm} --ignorearch --reinstall dist/*.rpm dist/optional/*.rpm").stdout
        yield _has(server, "reinstalling loses nothing", wanted, log)
        yield Result("and builds again", set(stub_headers.builds(server, _GOOD)) == wanted[_GOOD],
                     log)
        yield _systemctl(server, "a running exporter is restarted",
                         "daemon-reload", "try-restart mmio-pmu.service")

        server.run(f"{rpm} -e mmio-pmu mmio-pmu-dkms mmio-pmu-arch-dkms")
        yield _systemctl(server, "removal stops it",
                         "disable --now mmio-pmu.service", "daemon-reload")
        changed = sorted(server.files() ^ before)
        yield Result("removal leaves nothing behind", not changed, "\n".join(changed))

        server.run(f"{rpm} -i dist/optional/*.rpm")
        stub_headers.add(server, "7.1.0-1")
        log = server.run(f"""printf '%s\\n' 'Name: kernel-devel' 'Version: 7.1' 'Release: 1' \\
            'Summary: -' 'License: -' 'BuildArch: noarch' %description %install \\
            'mkdir -p %buildroot/usr/src/kernels/7.1.0-1' %files /usr/src/kernels/7.1.0-1 > spec
            rpmbuild -bb spec && {rpm} -i ~/rpmbuild/RPMS/noarch/*.rpm""").stdout
        yield _has(server, "a new kernel's headers bring the hooks",
                   {_GOOD: {_HOOKS}, "7.1.0-1": {_HOOKS}}, log)

        server.run(f"rm -r /lib/modules/{{{_GOOD},7.1.0-1}}")
        log = server.run(f"{rpm} -i dist/mmio-pmu-dkms-*.rpm").stdout
        yield Result("where nothing builds, the scriptlet says so, but does not fail",
                     "FAILED" in log and "scriptlet failed" not in log, log)


def jobs(tier: Tier) -> Iterator[Job]:
    for version in ("3.0", *(_OTHER_DKMS if tier == "full" else ())):
        yield Check(f"{version}-debs", functools.partial(_debs, version))
        yield Check(f"{version}-make-install", functools.partial(_make_install, version))
    yield Check("nothing-builds", _nothing_builds)
    yield Check("other-machine", _other_machine)
    if tier == "full":
        yield Check("rpmlint", _rpmlint)
        yield Check("rpms", _rpms)
