# SPDX-License-Identifier: GPL-2.0
"""Linux's own drivers for the modelled devices, unmodified, as modules for the newest kernel."""

import dataclasses
import shutil
from pathlib import Path

from lab.harness import cache, kernels
from lab.harness.process import progress
from lab.harness.spec import Guest

KERNEL = "newest"
_DRIVERS = ("marvell_cn10k_tad_pmu", "marvell_pem_pmu", "marvell_cn10k_ddr_pmu",
            "fujitsu_uncore_pmu", "qcom_l3_pmu", "arm_dmc620_pmu")
_CORESIGHT = ("arm_cspmu_module", "ampere_cspmu", "nvidia_cspmu")
_KBUILD = ("".join(f"obj-m += {name}.o\n" for name in (*_DRIVERS, *_CORESIGHT)) +
           "arm_cspmu_module-y := arm_cspmu.o\n"
           "CFLAGS_qcom_l3_pmu.o := -include $(src)/license.h\n")
# Linux only ever builds the Qualcomm driver in, so it lacks what a module must say.
_LICENSE = '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'


def modules() -> list[Path]:
    """Return the modules, which have the names that they have in the kernel."""
    kernel = kernels.get(KERNEL)
    perf = kernels.source(KERNEL) / "drivers/perf"
    sources = [*(perf / f"{name}.c" for name in _DRIVERS), *sorted(perf.glob("arm_cspmu/*.[ch]"))]

    def build(out: Path) -> None:
        for source in sources:
            shutil.copy(source, out)
        (out / "Kbuild").write_text(_KBUILD)
        (out / "license.h").write_text(_LICENSE)
        with progress(f"building the in-tree drivers of Linux {kernel.release}"):
            kernel.make([f"M={out}", "modules"])

    inputs: list[cache.Input] = [str(kernel.build), _KBUILD, _LICENSE, *sources]
    return sorted(cache.step("in-tree", inputs, build).glob("*.ko"))


def instead(guest: Guest) -> Guest:
    """Return the same guest with the in-tree drivers in place of the project's."""
    return dataclasses.replace(
        guest, kernel=KERNEL, drivers=False, modules=[*guest.modules, *modules()],
        append=f"{guest.append} LAB_IN_TREE=1",
        # They clear and preload counters, which the models would otherwise report.
        qemu_args=[*guest.qemu_args, "-global", "lab-pmu.counter-writes=on"])
