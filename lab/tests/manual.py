# SPDX-License-Identifier: GPL-2.0
"""Run the commands that the manual and the README show."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import partial

from lab.harness import cache, checkout, families, manual, process
from lab.harness.guest import Guest, Shell, boot
from lab.harness.install import tool
from lab.harness.manual import Block
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

_PLACES = re.compile(r"guest|host|target|real-machine|suite-\w+")
_MODIFIERS = re.compile(r"acpi|board-[\w-]+|full|fails")
_PROMPT = re.compile(r"^ *\$ .*|^ +# (?:perf|mmio-pmu|echo|cat|modprobe) .*", re.M)
_END = "@manual status"
_UNMEASURED = ("<not counted>", "<not supported>")

Machines = dict[tuple[str, str], list[Block]]  # by board and firmware


def script(block: Block) -> str:
    return "".join(f'{command.text}\necho "{_END} $?"\n' for command in block.commands)


def judge(block: Block, printed: str) -> Iterator[Result]:
    parts = re.split(rf"{_END} (\d+)\n", printed)
    if len(parts) // 2 != len(block.commands):
        yield Result(f"{block.place} runs to its end", False, printed)
    for command, output, status in zip(block.commands, parts[::2], parts[1::2]):
        must_fail = "fails" in block.words and command is block.commands[-1]
        ok = ((status != "0") == must_fail and manual.resembles(output, command.output)
              and all(text in command.output for text in _UNMEASURED if text in output))
        yield Result(f"{block.place}: {command.text}", ok,
                     f"status {status}; printed:\n{process.tail(output, 30)}\n"
                     f"shown:\n{command.output}")


def in_guest(board: str, firmware: str, blocks: Sequence[Block]) -> Iterator[Result]:
    run = boot(Guest(board=board, firmware=firmware, perf=True, tests=False,
                     files=tool.guest_files(),
                     steps=[Shell(block.place, script(block)) for block in blocks]))
    yield from run.results
    for block in blocks:
        yield from judge(block, run.output.get(block.place, ""))


def on_host(blocks: Sequence[Block]) -> Iterator[Result]:
    for block in blocks:
        with cache.workdir("manual-commands") as copy:
            checkout.copy(copy / "mmio-pmu")
            printed = process.run(["bash", "-c", script(block)], copy / "mmio-pmu", check=False)
        yield from judge(block, printed.stdout)


def dry_run(command: str) -> Result:
    words = shlex.split(command, comments=True)
    if words[0] not in ("make", "lab/run"):
        return Result(command, False, "a target is run by make or lab/run")
    flag = "--dry-run" if words[0] == "make" else "--list" if words[1] == "test" else "--help"
    at = 1 if words[0] == "make" else 2
    done = process.run([*words[:at], flag, *words[at:]], TOP, check=False)
    return Result(command, not done.returncode and "Nothing to be done" not in done.stdout,
                  done.stdout)


def marks() -> Iterator[Result]:
    """Check that every block says where it runs, and what can be checked of those that do not."""
    for block in manual.blocks():
        place, *modifiers = block.words or ("",)
        known = _PLACES.fullmatch(place) and all(map(_MODIFIERS.fullmatch, modifiers))
        yield Result(f"{block.place} is marked", bool(block.commands and known),
                     'it needs a class and a prompt; see "The manual" in Documentation/testing.rst')
        if place == "target":
            yield from (dry_run(command.text) for command in block.commands)
        elif place == "real-machine":
            done = process.run(["bash", "-n"], input=script(block), check=False)
            yield Result(f"{block.place} is valid shell", not done.returncode, done.stdout)
    for page in manual.pages():
        stray = _PROMPT.findall(manual.block_pattern(page).sub("", page.read_text()))
        yield Result(f"{page.relative_to(TOP)} has no command outside a console block", not stray,
                     "\n".join(stray))


def comparison() -> Iterator[Result]:
    output = "  1,000  tad_hit_any\n 5 tad_tag_rd\n"
    for shown, same in (("7 tad_hit_any\n...\n9 tad_tag_rd", True), ("7 tad_hit_all", False),
                        ("9 tad_tag_rd\n7 tad_hit_any", False)):
        yield Result(f"{shown!r} is {'accepted' if same else 'refused'}",
                     manual.resembles(output, shown) == same)


def history() -> Iterator[Result]:
    """The job all-commands-ran relies on this to find a command that no suite ran."""
    def build(_: object) -> None:
        process.run(["sh", "-c", "true one; true two"])

    for attempt in ("built or cached", "cached"):
        with process.recording() as commands:
            cache.step("history", [], build)
        for command, ran in (("true one", True), ("true two", True), ("true on", False),
                             ("true three", False)):
            yield Result(f"{attempt}: '{command}' {'ran' if ran else 'did not run'}",
                         manual.was_run(command, commands) == ran)


def joined(machines: Machines) -> Machines:
    """Let the families' pages share as few boots as their boards allow."""
    named = {name for board, firmware in machines if firmware == "acpi"
             for name in board.split("+")}
    packs = families.pack(sorted(named.intersection(families.machines("acpi"))), "acpi")
    shared: Machines = {}
    for (board, firmware), blocks in machines.items():
        for pack in packs:
            if firmware == "acpi" and set(board.split("+")) <= set(pack.split("+")):
                board = pack
        shared.setdefault((board, firmware), []).extend(blocks)
    return shared


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("marks", marks)
    yield Check("comparison", comparison)
    yield Check("history", history)
    machines: Machines = {}
    host = []
    for block in manual.blocks():
        if "full" in block.words and tier != "full":
            continue
        if "guest" in block.words:
            named = [word[6:] for word in block.words if word.startswith("board-")]
            board = "+".join(named) or "server"
            firmware = "acpi" if "acpi" in block.words else "dt"
            machines.setdefault((board, firmware), []).append(block)
        elif "host" in block.words:
            host.append(block)
    for (board, firmware), blocks in joined(machines).items():
        yield Check(f"{board}-{firmware}", partial(in_guest, board, firmware, blocks))
    if host:
        yield Check("host", partial(on_host, host))
