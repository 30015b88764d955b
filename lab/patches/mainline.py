# SPDX-License-Identifier: GPL-2.0
"""The project's files as mainline would have them: without what only older kernels need."""

import functools
import re
from collections.abc import Sequence

from lab.generate import build, files
from lab.harness import cache, debian, kernels, modules, tables
from lab.harness.paths import TOP
from lab.harness.process import LabError, run

# The hooks cannot go upstream, the self-test serves our command, the version is that of our
# packages, and mainline reads the APMT.
_LEFT_OUT = re.compile(r"framework/(arch/|selftest/|version\.h|compat/(?!perf-bugs))"
                       r"|acpi/apmt_devices")
# The newest kernel still has the bugs that this file works around.
_MOVED = ("compat/perf-bugs", "perf/perf-bugs")

# What each helper of compat.h comes to, code that then has nothing to do, and newer idioms.
_REWRITES = (
    (r'\n#include "compat/compat\.h"\n', "#include <linux/perf_event.h>\n\n"),
    (r'#include "compat\.h"', '#include "perf.h"'),
    (r"mpmu_set_parent\(&([^,]+), ([^)]+)\)", r"\1.parent = \2"),
    (r"mpmu_has_later_config\(&([^)]+)\)", r"\1.config3 || \1.config4"),
    (r"!MPMU_PERF_DETACHES_EVENTS \|\| ", ""),
    (r"\t/\*\n(\t \*.*\n)+\tif \(!MPMU_PERF_DETACHES_EVENTS &&(.*\n)+?\t\}\n", ""),
    (r"#include <linux/kmemleak\.h>\n\n", ""),
    (r"^(\t+|void )mpmu_mend_leader\(.*\);\n", ""),
    (r"\n(/\*\n( \*.*\n)+)?\w.* mpmu_mend_leader\(.*\n\{\n(.*\n)*?\}\n", ""),
    (r"\b(kv?[mz]alloc)\(sizeof\((\*[\w>-]+)\), GFP_KERNEL\)", r"\1_obj(\2)"),
    (r"^.*(BEGIN|END) make generate.*\n", ""),
    (r"\n{3,}", "\n\n"),
)


@functools.cache
def _probe_answers() -> list[str]:
    """Return the newest kernel's answers, as options for unifdef."""
    kernel = kernels.get("newest")
    probes = {name: content for name, content in modules.driver_sources().items()
              if re.match(r"framework/compat/(Kbuild|probes/)", name)}
    with cache.scratch() as work:
        for name, content in probes.items():
            cache.update(work / name, content)
        (work / "empty.c").touch()
        (work / "Kbuild").write_text("mpmu_src := $(src)\nobj-m := all.o\nall-y := empty.o\n"
                                     "include $(src)/framework/compat/Kbuild\n")
        kernel.make([f"M={work}", "empty.o"])
        answers = (work / "framework/compat/probed.inc").read_text()
    return [f"-D{name}={value}" for name, value in re.findall(r"define (\w+) (\d)", answers)]


def _compat() -> tuple[str, str]:
    """Return the helpers of compat.h, and its declarations of the workarounds."""
    text = (TOP / "framework/compat/compat.h").read_text()
    start = text.index("/* perf-bugs.c */")
    return text[:start], text[start:text.rindex("#endif")]


def _specialise(name: str, text: str) -> str:
    if "MPMU_HAVE_" in text:
        debian.install("unifdef")
        text = run(["unifdef", "-x2", *_probe_answers()], input=text).stdout
    text = text.replace(*_MOVED)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)

    helpers = re.findall(r"\b(mpmu_\w+(?=\()|MPMU_[A-Z_]+)", _compat()[0])
    for word in ("MPMU_HAVE_", "compat/", *helpers):
        if word in text:
            raise LabError(f"{name} still has {word}: add a rule to lab/patches/mainline.py")
    return text


def sources(chosen: Sequence[tables.Table]) -> dict[str, str]:
    """Return the core, KUnit and the chosen tables, with their lists for Kbuild and Kconfig."""
    places = [name for table in chosen for name in table.files]
    texts = {name: content.decode() for name, content in modules.driver_sources().items()
             if not _LEFT_OUT.match(name) and (not name.startswith("vendors/") or name in places)}
    texts["Kconfig"] = (TOP / "Kconfig").read_text()
    header = "framework/perf/perf.h"
    texts[header] = texts[header].replace("/* registers.c", f"{_compat()[1]}/* registers.c")
    for name, part, content in build.parts(tables.by_module(list(chosen))):
        if name in texts:
            texts[name] = files.splice(texts[name], part, content)

    texts["Kconfig"] = re.sub(r"config MMIO_PMU_(APMT|CHECK)\n(\t.*\n|\n(?=\t))+", "",
                              texts["Kconfig"])
    kbuild = texts.pop("Kbuild")
    objects = kbuild[kbuild.index("# The core comes first"):kbuild.index("# Each module gets")]
    texts["Makefile"] = ("# SPDX-License-Identifier: GPL-2.0-only\n\n"
                         "ccflags-y += -I$(src)/framework\n\n" +
                         re.sub(r"^obj-.*_(APMT|CHECK)\).*\n(.+\n)+", "", objects, flags=re.M) +
                         "include $(src)/kunit/Kbuild\n")
    texts["kunit/Kbuild"] = texts["kunit/Kbuild"].replace("$(mpmu_src)", "$(src)")
    texts[".kunitconfig"] = (TOP / "kunit/.kunitconfig").read_text()
    return {name.replace(*_MOVED): _specialise(name, text) for name, text in texts.items()}


def page(name: str, present: Sequence[str]) -> str:
    """Return a page of the manual, with plain words for links to pages that stay behind."""
    def link(match: re.Match[str]) -> str:
        words, target = match["words"], match["target"]
        return match[0] if target in present else words or f'"{target}" in the manual of mmio-pmu'

    text = (TOP / f"Documentation/{name}.rst").read_text()
    text = re.sub(r":(?:doc|ref):`(?:(?P<words>[^`<]*?)\s*<)?(?P<target>[^`>]+)>?`", link, text)
    return re.sub(r"^ +:class: .*\n", "", text, flags=re.M)
