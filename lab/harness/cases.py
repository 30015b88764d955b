# SPDX-License-Identifier: GPL-2.0
"""Noticing a guest case that no job runs.

A test program prints "# case: PROGRAM NAME" for every case that it has, selected or not. One that
applies to no device, or that every job's filter leaves out, would otherwise vanish without a line.
A case that ends its kernel cannot report, and prints "# hands over: NAME" as its last act.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lab.harness.spec import Guest, Result, Run


@dataclass
class Ledger:
    declared: set[str] = field(default_factory=set)  # as "PROGRAM NAME"
    ran: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)  # of all commands

    def add_step(self, command: str, output: str) -> None:
        self.words.update(re.findall(r"[\w.-]+", command))
        reported = set(re.findall(r"^ *(?:(?:not )?ok \d+|# hands over:) (.+)$", output, re.M))
        for program, name in re.findall(r"^ *# case: (\S+) (.+)$", output, re.M):
            self.declared.add(f"{program} {name}")
            if name in reported:
                self.ran.add(f"{program} {name}")

    def add(self, guest: Guest, run: Run) -> None:
        for step in guest.steps:
            self.add_step(step.command, run.output.get(step.name, ""))

    def results(self, programs: Iterable[str], excused: Sequence[str]) -> Iterator[Result]:
        """`excused` has parts of the names of cases that belong to another tier."""
        unstarted = {name for name in programs if name not in self.words}
        missing = [name for name in sorted(self.declared - self.ran | unstarted)
                   if not any(part in name for part in excused)]
        yield Result("the guest programs declare their cases", bool(self.declared))
        yield Result("every guest case ran somewhere", not missing,
                     "\n".join(["no job runs:", *missing]))
