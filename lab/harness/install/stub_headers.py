# SPDX-License-Identifier: GPL-2.0
"""Kernel headers whose Makefile only pretends to build, for quick tests of what drives dkms."""

from collections.abc import Sequence

from lab.harness.install.machine import Machine

ARM64 = "CONFIG_ARM64=y\nCONFIG_PERF_EVENTS=y\n"
ERROR = "error: these headers do not compile"

# M is /var/lib/dkms/PACKAGE/VERSION/build.
_MAKEFILE = f"""
SHELL := bash
package := $(word 4,$(subst /, ,$(M)))
modules:
\t@! grep -qx $(package) broken || {{ echo '{ERROR}'; false; }}
\t@echo $(package) >> /tmp/builds-$(KERNELRELEASE)
\t@cd $(M) && touch Module.symvers && cc -c -x c /dev/null -o empty.o && \\
\t. ./dkms.conf 2> /dev/null; for name in $${{BUILT_MODULE_NAME[@]}}; do cp empty.o $$name.ko; done
clean:
"""


def add(server: Machine, release: str, config: str = ARM64, broken: Sequence[str] = ()) -> None:
    """The dkms packages named in `broken` fail to build."""
    build = server.root / "usr/lib/modules" / release / "build"
    (build / "include").mkdir(parents=True)
    (build / ".config").write_text(config)
    (build / "Makefile").write_text(_MAKEFILE)
    (build / "broken").write_text("\n".join(broken))


def builds(server: Machine, release: str) -> list[str]:
    """Return the packages that have been built for a kernel, in order."""
    log = server.root / f"tmp/builds-{release}"
    return log.read_text().split() if log.exists() else []


def installed(server: Machine) -> dict[str, set[str]]:
    """Return the dkms packages that each kernel has, judging by one module of each."""
    packages = {"mmio_pmu": "mmio-pmu", "mmio_pmu_arch": "mmio-pmu-arch", "acme_l3": "acme-l3"}
    found: dict[str, set[str]] = {}
    for kernel in (server.root / "usr/lib/modules").iterdir():
        for module in kernel.rglob("*.ko"):
            if module.stem in packages:
                found.setdefault(kernel.name, set()).add(packages[module.stem])
    return found
