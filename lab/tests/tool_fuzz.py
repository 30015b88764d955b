# SPDX-License-Identifier: GPL-2.0-only
"""The command's parsers under libFuzzer, AddressSanitizer and UBSan, on the host."""

import functools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.install import fake_sysfs, fake_tables, tool
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Check, Job, Result, Tier
from lab.tests.apmt_fuzz import FLAGS

_SOURCE = TOP / "tools/src"
_SHARED = ("lib/util.c", "lib/text.c", "lib/map.c", "lib/suggest.c")
_PARSERS = {"formula": ("metric/expr-parse.c", "metric/expr-eval.c"),
            "terms": ("machine/terms.c", "machine/names.c", "machine/pmu.c", "machine/catalog.c",
                      "machine/driver.c", "machine/topology.c", "metric/pattern.c", "lib/json.c"),
            "smbios": ("machine/smbios.c", "machine/channels.c", "machine/table.c",
                       "machine/topology.c", "metric/pattern.c"),
            "iort": ("machine/iort.c", "machine/table.c"),
            "mesh": ("cmn/grid.c",)}


def _seeds(name: str) -> Sequence[str | bytes]:
    if name == "smbios":
        dimms = [*fake_tables.channels(2, 1), fake_tables.flash()]
        return [fake_tables.smbios(dimms), fake_tables.udev(dimms[:2])]
    if name == "iort":
        iort = fake_tables.Iort()
        smmu = iort.smmu()
        iort.group(0x1000, iort.root_complex(0, (0, 0x101, 0, smmu), (0x100, 0x100, 0x800, smmu)))
        return [iort.table()]
    if name == "mesh":
        return [(LAB / "tests/tool-fuzz/mesh.txt").read_text()]
    if name == "terms":
        return ["reads,rank=0xf,port=7", "hits,config1=3,period=1", "asks,rank=1", "toy_,pmu",
                "(434|43c).*[a-f]{2}", "^(a|)b?[[:digit:]]+$"]
    return [r"a\-b if has_event(cc) | #x ^ 1 & NaN < 2 else d_ratio(min(a, 1e3), max(bb, .5) % 3)",
            *(entry["MetricExpr"] for path in tool.METRIC_FILES
              for entry in json.loads(path.read_text()) if "MetricExpr" in entry)]


def _build(name: str) -> Path:
    files = [LAB / f"tests/tool-fuzz/{name}.c",
             *(_SOURCE / path for path in (*_SHARED, *_PARSERS[name]))]

    def build(out: Path) -> None:
        debian.install("clang", "libclang-rt-dev", "libjansson-dev", "libpcre2-dev")
        process.run(["clang", *FLAGS, "-D_GNU_SOURCE", f"-I{_SOURCE}", *files, "-lm",
                     "-ljansson", "-lpcre2-8", "-o", out / "fuzzer"])

    headers = sorted(_SOURCE.glob("*/*.h"))
    return cache.step("tool-fuzzer", [*files, *headers, *FLAGS], build) / "fuzzer"


def fuzz(name: str, runs: int) -> Iterator[Result]:
    with fake_sysfs.empty() as at:
        at.add_pmu("toy_pmu_1", {"events/asks": "event=3,rank=?"})
        for number, seed in enumerate(_seeds(name)):
            at.write(f"corpus/{number}", seed)
        longest = 1000 if name in ("smbios", "mesh") else 300
        # The leak checker needs ptrace.
        output = process.run(
            [_build(name), "-seed=1", f"-runs={runs}", f"-max_len={longest}", "-timeout=30",
             "corpus"],
            at.top, {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0", "SYSFS_PATH": f"{at.top}/sys"},
            check=False).stdout
        yield Result(f"{runs} inputs", f"Done {runs} runs" in output, process.tail(output))


def jobs(tier: Tier) -> Iterator[Job]:
    for name in _PARSERS:
        yield Check(name, functools.partial(fuzz, name, 1_000_000 if tier == "full" else 30_000))
