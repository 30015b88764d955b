# SPDX-License-Identifier: GPL-2.0-only
"""The APMT decoder under libFuzzer, AddressSanitizer and UBSan, on the host."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from lab.harness import cache, debian, process
from lab.harness.firmware import describe
from lab.harness.firmware.describe import Node
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Check, Job, Result, Tier

HARNESS = LAB / "tests/apmt-fuzz"
DECODER = TOP / "acpi/apmt_decode.c"
# A position-independent program can land in the sanitizer's shadow memory.
FLAGS = ("-g", "-O1", "-Wall", "-Werror", "-no-pie", "-fsanitize=fuzzer,address,undefined",
         "-fno-sanitize-recover=all")
# The fuzzer must notice when these are planted.
FAULTS = {"room < sizeof(*raw)": "heap-buffer-overflow", "raw->length > room": "Assertion",
          "isalnum(byte)": "Assertion"}


def build(source: str) -> Path:
    header = DECODER.with_suffix(".h")

    def compile_into(out: Path) -> None:
        debian.install("clang", "libclang-rt-dev")
        for name in re.findall(r"#include <(.+)>", source + header.read_text()):
            cache.update(out / name, (HARNESS / "kernel.h").read_bytes())
        (out / DECODER.name).write_text(source)
        process.run(["clang", *FLAGS, "-I.", f"-I{DECODER.parent}", DECODER.name,
                     HARNESS / "apmt.c", "-o", "fuzzer"], out)

    return cache.step("apmt-fuzzer", [source, header, HARNESS, *FLAGS], compile_into) / "fuzzer"


def fuzz(source: str, runs: int) -> str:
    hid = int.from_bytes(b"ACME0001", "little")
    with cache.scratch() as corpus:
        for kind in describe.NodeType:
            (corpus / kind.name).write_bytes(describe.apmt([Node(1, 0x1000, kind, primary=hid),
                                                            Node(2, 0x2000)]))
        # The decoder allocates nothing, and the leak checker needs ptrace.
        return process.run([build(source), "-seed=1", f"-runs={runs}", "-max_len=512", "."], corpus,
                           {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}, check=False).stdout


def check(runs: int) -> Iterator[Result]:
    source = DECODER.read_text()
    output = fuzz(source, runs)
    yield Result(f"{runs} tables decode rightly", f"Done {runs} runs" in output,
                 process.tail(output))
    for test, report in FAULTS.items():
        output = fuzz(source.replace(test, "(0)"), runs)
        yield Result(f"the loss of '{test}' is found", report in output, process.tail(output))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("decoder", functools.partial(check, 20_000_000 if tier == "full" else 500_000))
