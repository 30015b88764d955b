# SPDX-License-Identifier: GPL-2.0-only
"""Follow "Adding a SoC": its listings, built by its commands, give a PMU that counts."""

import re
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path

from lab.harness import cache, checkout, debian, kernels, manual, modules, process
from lab.harness.firmware import describe
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

ONLY_IN_FULL = ("suite-guide",)
PAGE = manual.SOURCE / "adding-a-soc.rst"
LISTING = re.compile(r"\.\. literalinclude:: (.*/qcom_l3\.c)\n +:language: c\n +:start-at: (.*)\n"
                     r"(?: +:end-(at|before): (.*)\n)?")
TEMPLATE = TOP / "tools/table-template"
RUNNING_KERNEL = "/lib/modules/$(uname -r)/build"
# Type information for modules would need pahole and vmlinux.
ENVIRONMENT = {"ARCH": "arm64", "CROSS_COMPILE": debian.CROSS_COMPILE,
               "MAKEFLAGS": "-s CONFIG_DEBUG_INFO_BTF_MODULES="}
# The guest's console is a terminal, on which `check` shows its progress.
ERASE_LINE = "\x1b[K"
OWN_ID = "ACME0001"
BASE = 0x1600_0000_0000


def table(page: str) -> str:
    """Return the listings, joined, with an ID of the reader's own."""
    text = ""
    for name, start, kind, end in LISTING.findall(page):
        source = (PAGE.parent / name).read_text()
        listing = source[source.index(start):]
        if end:
            listing = listing[:listing.index(end)] + (end if kind == "at" else "")
        text += f"{listing}\n"
    return text.replace("QCOM8081", OWN_ID)


def build(commands: list[str]) -> Path:
    """Return the parent of the checkout and of the reader's directory, with only their modules."""
    page = PAGE.read_text()
    script = "\n".join(commands).replace(RUNNING_KERNEL, str(kernels.get(Guest.kernel).build))
    files = {f"mmio-pmu/{name}": content for name, content in modules.driver_sources().items()}
    files |= {"mmio-pmu/Makefile": (TOP / "Makefile").read_bytes(),
              "acme-l3/acme_l3.c": table(page).encode(),
              **{f"acme-l3/{name}": (TEMPLATE / name).read_bytes()
                 for name in ("Kbuild", "Makefile")}}

    def follow(out: Path) -> None:
        debian.install_cross_compiler()
        with cache.scratch() as work:
            for name, content in files.items():
                cache.update(work / name, content)
            process.run(["bash", "-ec", script], work, ENVIRONMENT)
            for module in work.glob("*/*.ko"):
                cache.update(out / module.relative_to(work), module.read_bytes())

    return cache.step("guide", [script, *files, *files.values()], follow)


def walk() -> Iterator[Result]:
    commands = [command for command in manual.commands("guide") if not command.startswith("lab/")]
    loading = [command for command in commands if command.startswith("insmod")]
    built = build([command for command in commands if command not in loading])
    device = describe.Device("ACME", "", OWN_ID, [(BASE, 0x1000)], uid=2, parent_uid=0)
    yield from boot(Guest(
        firmware="acpi", board=None, cpus=2, drivers=False, files={"/root": built},
        tables=[describe.ssdt([device])], devices=[f"lab-qcom-l3,base={BASE:#x},pmu=l3cache_0_2"],
        steps=[Shell("load", " && ".join(["cd /root", *loading])),
               Ktap("counting /sysfs. /count. /names. /group.full")])).results


def in_the_lab() -> Iterator[Result]:
    page = PAGE.read_text()

    def shown(start: str) -> str:
        return textwrap.dedent(re.findall(rf"^( +{start}.*\n(?: +.*\n)*)", page, re.M)[0])

    driver = re.compile(r"^module_mpmu_driver.*\n", re.M)
    with_of_ids = shown("static const struct of_device_id") + shown("module_mpmu_driver")
    source = driver.sub(with_of_ids, table(page)).replace("{parent_uid}_{uid}", "{index}")
    files = {"vendors/acme/acme_l3.c": source,
             "Kbuild": (TOP / "Kbuild").read_text() + shown(r"obj-m \+= vendors"),
             "lab/boards/acme/devices": shown("lab-qcom-l3,"),
             "lab/boards/acme/board.dts": shown("/ {")}
    with cache.workdir("guide") as work:
        copy = work / "checkout"
        shutil.rmtree(copy, ignore_errors=True)
        checkout.copy(copy)
        for name, text in files.items():
            cache.update(copy / name, text.encode())
        check, count = manual.commands("guide")[-2:]

        def trial(name: str, command: str, status: int, pattern: str) -> Result:
            done = process.run(["bash", "-ec", command], copy, check=False)
            shown = done.stdout.replace(ERASE_LINE, "\n")
            return Result(name, done.returncode == status
                          and bool(re.search(pattern, shown, re.M)), shown)

        yield trial("the check passes", check, 0, r"^l3cache_0: verified")
        yield trial("perf reports what was injected", count, 0, r"^ *1,?000 +l3cache_0/read-hit/")
        # Counter 0, which is all that one event uses, is still in its place.
        cache.update(copy / "vendors/acme/acme_l3.c",
                     source.replace("MPMU_ARRAY32(0x420, 8)", "MPMU_ARRAY32(0x420, 16)").encode())
        yield trial("the check finds a wrong stride", check, 1, r"^ *failed +counters")


def jobs(tier: Tier) -> Iterator[Job]:
    if tier == "full":
        yield Check("adding-a-soc", walk)
        yield Check("in-the-lab", in_the_lab)
