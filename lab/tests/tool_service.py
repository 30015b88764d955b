# SPDX-License-Identifier: GPL-2.0
"""The exporter on Debian's kernel: by itself, and as a package under its systemd and dpkg."""

import math
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.guest import boot
from lab.harness.install import packages, tool
from lab.harness.install.serving import samples
from lab.harness.spec import Guest, Shell
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests._recordings import same

_PACKAGES = ("systemd", "dpkg", "dash", "coreutils", "diffutils", "libc-bin", "perl-base",
             "init-system-helpers", "bsdutils", "ncurses-base", *tool.RUNTIME)
_UNUSED = ("usr/share/doc", "usr/share/locale", "usr/share/man", "usr/lib/*/gconv",
           "lib/systemd/system/sysinit.target.wants")
_CONTROLLER, _READ = 0x100000010000, 0x0f
_BYTES_READ: dict[str, list[int]] = {"first": [1000 * 64], "gone": [], "back": [1500 * 64]}
_FUNCTIONS = f"""
set -e
init() {{ pidof systemd; }}
debian() {{ nsenter -t "$(init)" -p chroot /debian /usr/bin/env PATH=/usr/bin:/bin:/sbin "$@"; }}
await() {{
    end=$(($(date +%s) + 180))
    while [ "$(date +%s)" -lt $end ]; do eval "$1" 2> /dev/null && return; sleep .5; done
    echo "never: $1"; [ -d /debian ] && debian journalctl --no-pager; false
}}
scrape() {{ wget -qO "/out/$1" http://127.0.0.1:9838/metrics; }}
up() {{ await "scrape last && grep -q '^mmio_pmu_up.*@{_CONTROLLER:x}.* $1$' /out/last"; }}
inject() {{ model inject {_CONTROLLER:#x} {_READ} "$1"; sleep 1.1; }}
install() {{ debian dpkg --force-depends -i /mmio-pmu.deb; }}
"""
_REBIND = {
    "its PMU is unbound, and bound again": """
        modprobe lab_device
        device=$(cat /sys/bus/event_source/devices/ampere_mcu_pmu_1/platform_device)
        echo $device > /sys/kernel/debug/lab_device/unbind; up 0; scrape gone
        # The probe is deferred if the former PMU is still there, and then finishes by itself.
        echo $device > /sys/kernel/debug/lab_device/bind || true
        up 1; inject 500; scrape back""",
}
_ALONE = {
    "it counts": """
        ip link set lo up; mmio-pmu serve -I 200 --listen :9838 &
        up 1; inject 1000; scrape first""",
    "without a host, it takes IPv6 too": "wget -qO- 'http://[::1]:9838/metrics' | grep mmio_pmu_up",
    **_REBIND,
    "a dead device is not up, and then counts again": f"""
        model die {_CONTROLLER:#x}; up 0; grep 'reason="down"' /out/last
        model revive {_CONTROLLER:#x}; up 1; inject 250; scrape revived""",
    "top draws": "mmio-pmu top -n 1 | grep tad:slice",
    "it ends": """kill "$(pidof mmio-pmu)"; await '! scrape last'""",
}
_PACKAGED = {
    "systemd starts": """
        ip link set lo up; mkdir /debian; mount -t tmpfs debian /debian
        tar -xf /debian.tar -C /debian; mv /mmio-pmu.deb /debian
        for directory in sys dev; do mount --rbind /$directory /debian/$directory; done
        container=lab setsid unshare -p -f chroot /debian /lib/systemd/systemd \\
            --unit=basic.target --log-target=journal --show-status=no > /dev/null 2>&1 &
        await 'debian systemctl is-active basic.target'""",
    "installing neither enables nor starts it": """
        install
        [ "$(debian systemctl is-enabled mmio-pmu)" = disabled ]
        [ "$(debian systemctl is-active mmio-pmu)" = inactive ]""",
    "it counts at Debian's perf_event_paranoid": """
        [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 3 ]
        debian systemctl enable --now mmio-pmu; up 1; inject 1000; scrape first""",
    "it is confined, and listens on loopback": """
        status=/proc/$(pidof mmio-pmu)/status
        grep '^Uid:.[1-9]' $status; grep '^Seccomp:.2' $status; grep '^NoNewPrivs:.1' $status
        [ "$(netstat -ltn | awk '/LISTEN/ { print $4 }')" = 127.0.0.1:9838 ]""",
    **_REBIND,
    "an upgrade restarts it": """
        old=$(pidof mmio-pmu); install; up 1; [ "$(pidof mmio-pmu)" != $old ]
        debian systemctl is-enabled mmio-pmu; inject 7; scrape upgraded""",
    "top runs beside it": f"""
        model flow {_CONTROLLER:#x} {_READ} 1000000
        (await 'grep -q tad:slice /tmp/top' >&2; echo q) |
            debian TERM=vt100 SHELL=/bin/sh script -qec 'mmio-pmu top' /dev/null > /tmp/top
        cat -v /tmp/top; grep -q '>ampere_mcu_pmu_1 .*MB/s' /tmp/top; grep -q tad:slice /tmp/top""",
    "removing the package stops it": """
        debian dpkg -r mmio-pmu
        [ -z "$(pidof mmio-pmu)" ]; kill -KILL "$(init)" """,
}


def _debian_root() -> Path:
    """Return an archive of just enough of Debian, unpacked but not configured."""
    def build(out: Path) -> None:
        with cache.scratch() as root:
            debian.extract(debian.download("bookworm", "arm64", _PACKAGES, depends=True), root)
            for pattern in _UNUSED:
                for path in root.glob(pattern):
                    shutil.rmtree(path)
            for directory in ("sys", "dev", "proc", "run", "tmp", "var/tmp", "var/log"):
                (root / directory).mkdir(exist_ok=True)
            (root / "etc/passwd").write_text("root:x:0:0::/:/bin/sh\n")
            (root / "etc/group").write_text("root:x:0:\n")
            (root / "etc/os-release").write_text("ID=debian\n")
            process.run(["tar", "-cf", out / "root.tar", "--owner=0", "--group=0",
                         *sorted(path.name for path in root.iterdir())], root)

    return cache.step("systemd-root", [*_PACKAGES, *_UNUSED], build) / "root.tar"


def _boot(scripts: Mapping[str, str], files: Mapping[str, Path], bytes_read: Mapping[str, list[int]]
          ) -> Iterator[Result]:
    steps = [Shell(name, _FUNCTIONS + script) for name, script in scripts.items()]
    run = boot(Guest(cpus=2, files=files, steps=steps, timeout=1200, append="ipv6.disable=0",
                     allow=["device is down: "]))
    yield from run.results
    family = f'mmio_pmu_memory_read_bytes_total{{pmu="ampere_mcu_pmu@{_CONTROLLER:x}"'
    for scrape, want in bytes_read.items():
        found = samples(run.files[scrape].decode())
        yield same(f"the bytes read at '{scrape}'", [
            round(value) for series, value in found.items()
            if series.startswith(family) and not math.isnan(value)], want)


def alone() -> Iterator[Result]:
    return _boot(_ALONE, tool.guest_files(), {**_BYTES_READ, "revived": [1750 * 64]})


def packaged() -> Iterator[Result]:
    files = {"/debian.tar": _debian_root(),
             "/mmio-pmu.deb": next(packages.built("deb").rglob("mmio-pmu_*_arm64.deb"))}
    return _boot(_PACKAGED, files, {**_BYTES_READ, "upgraded": [7 * 64]})


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("alone", alone)
    if tier == "full":
        yield Check("packaged", packaged)
