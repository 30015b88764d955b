# SPDX-License-Identifier: GPL-2.0
"""Judging a boot from what it wrote to the serial console. lab/guest/init prints the marks."""

import base64
import io
import re
import tarfile
from collections.abc import Iterator

from lab.harness import ktap
from lab.harness.process import tail
from lab.harness.spec import Guest, Ktap, Result, Run

# The kernel writes whole lines, with their level, even into the middle of a program's line.
_KERNEL_LINE = re.compile(r"<(\d+)>(\[ *\d+\.\d{6}\] ?.*)\n")
_STEP = re.compile(r"@lab begin (\d+)\n(.*?)(?:@lab status (\d+)\n|(?=@lab (start))|\Z)", re.S)
_REPORT = re.compile(
    r"WARNING:|\bBUG\b|Oops|KASAN:|UBSAN:|ODEBUG:|Internal error|Unable to handle|Call trace:"
    r"|Kernel panic|nobody cared|detected (expedited )?stall|blocked for more than|-\[ cut here \]-"
    r"|list_(add|del) corruption|suspected memory leak|Kernel memory leak detector disabled"
    r"|Initramfs unpacking failed|ACPI (BIOS )?Error")
_LEVEL_ERROR = 3
# For Guest.allow, where a test kills or resets devices
DEVICE_DOWN = "device is down: "
_MODEL_TRACE = "lab-pmu: trace: "


def _log_results(guest: Guest, kernel: list[tuple[str, str]], stderr: str) -> Iterator[Result]:
    lines = [line for _, line in kernel]
    for pattern in guest.expect:
        yield Result(f"message: {pattern}",
                     any(re.search(pattern, line) for line in (*lines, *stderr.splitlines())),
                     "it did not appear")

    def unexpected(line: str) -> bool:
        return not any(re.search(pattern, line) for pattern in (*guest.expect, *guest.allow))

    bad = [number for number, (level, line) in enumerate(kernel) if unexpected(line) and
           (_REPORT.search(line) or (int(level) % 8 <= _LEVEL_ERROR and "mmio_pmu" in line))]
    yield Result("kernel log is clean", not bad, "\n".join(lines[bad[0]:][:40]) if bad else "")
    complaints = [line for line in stderr.splitlines()
                  if unexpected(line) and not line.startswith(_MODEL_TRACE)]
    yield Result("QEMU reports no fault", not complaints, "\n".join(complaints[:20]))


def _step_results(guest: Guest, run: Run) -> Iterator[Result]:
    for step in guest.steps:
        if step.name not in run.output:
            yield Result(step.name, False, "it did not start")
            continue
        output = run.output[step.name]
        status = run.status.get(step.name)
        inner = ktap.parse(output) if isinstance(step, Ktap) else []
        yield from (Result(f"{step.name}: {sub.name}", sub.ok, sub.detail) for sub in inner)
        explained = status == 1 and any(not sub.ok and sub.name != "plan" for sub in inner)
        if not inner or (status != 0 and not explained):
            ending = "it did not finish" if status is None else f"exit status {status}"
            yield Result(step.name, status == 0, f"{tail(output, 30)}\n{ending}".strip())


def _files(text: str) -> dict[str, bytes]:
    encoded = re.search(r"@lab files\n(.*?)@lab end", text, re.S)
    if not encoded:
        return {}
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(encoded[1]))) as archive:
        return {member.name.removeprefix("./"): file.read() for member in archive
                if member.isfile() and (file := archive.extractfile(member))}


def judge(guest: Guest, release: str, console: str, stderr: str, trouble: str) -> Run:
    """`trouble` says what was wrong with the way QEMU ended, if anything."""
    console = console.replace("\r", "")
    kernel = _KERNEL_LINE.findall(console)
    text = _KERNEL_LINE.sub("", console)
    run = Run([], console, {}, {}, "\n".join(line for _, line in kernel), _files(text), release)
    run.trace = [line.removeprefix(_MODEL_TRACE) for line in stderr.splitlines()
                 if line.startswith(_MODEL_TRACE)]
    for number, output, status, restarted in _STEP.findall(text):
        name = guest.steps[int(number)].name
        run.output[name] = output
        if status or restarted:  # a step that ends in kexec has done what it was meant to
            run.status[name] = int(status or 0)
    if not trouble and "@lab end\n" not in text:
        trouble = "the guest stopped early"
    run.results = [Result("boot completed", not trouble, f"{tail(console, 25)}\n{trouble}"),
                   *_log_results(guest, kernel, stderr), *_step_results(guest, run)]
    return run
