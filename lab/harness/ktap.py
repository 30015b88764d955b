# SPDX-License-Identifier: GPL-2.0
"""A strict reader of KTAP: whatever did not run and pass has failed."""

import re
from dataclasses import dataclass, field

from lab.harness.spec import Result

_RESULT = re.compile(r"(not )?ok (\d+)(?: -)? ?(.*?)(?:\s*# *((?i:skip|todo|xfail)\b.*))?")
_PLAN = re.compile(r"1\.\.(\d+)(\s*#.*)?")
_VERSION = re.compile(r"K?TAP version \d+")


@dataclass
class _Level:
    """The tests at one depth of indentation."""

    indent: int
    planned: int | None = None
    seen: int = 0
    results: list[Result] = field(default_factory=list)

    def close(self) -> list[Result]:
        # KUnit prints no plan for the parameters of a case; the case's own line ends them.
        if self.planned is None and not (self.indent and self.seen):
            return [*self.results, Result("plan", False, "there is no plan")]
        if self.planned is not None and (self.planned != self.seen or not self.seen):
            return [*self.results,
                    Result("plan", False, f"{self.planned} planned, {self.seen} reported")]
        return self.results


def parse(text: str) -> list[Result]:
    """Return a result for each innermost test, and a failure for each flaw of the text."""
    levels = [_Level(0)]
    finished: list[Result] = []
    notes: list[str] = []

    def close_below(indent: int) -> list[Result]:
        inner: list[Result] = []
        while levels[-1].indent > indent:
            inner = levels.pop().close() + inner
        return inner

    def level_at(indent: int) -> _Level:
        if levels[-1].indent < indent:
            levels.append(_Level(indent))
        return levels[-1]

    def close_document() -> list[Result]:
        orphans = close_below(0)
        if orphans:
            orphans.append(Result("subtest", False, "it has no result line"))
        return levels.pop().close() + orphans

    for raw in text.splitlines():
        line = raw.strip()
        indent = len(raw) - len(raw.lstrip())
        if _VERSION.fullmatch(line):
            if not indent and (levels[0].seen or levels[0].planned is not None):
                finished += close_document()
                levels.append(_Level(0))
        elif plan := _PLAN.fullmatch(line):
            level = level_at(indent)
            if level.planned is not None:
                level.results.append(Result("plan", False, "there are two plans"))
            level.planned = int(plan[1])
        elif match := _RESULT.fullmatch(line):
            name = match[3] or match[2]
            inner = close_below(indent)
            level = level_at(indent)
            level.seen += 1
            if int(match[2]) != level.seen:
                level.results.append(Result(name, False, f"test {level.seen} is called {match[2]}"))
            level.results += [Result(f"{name}: {sub.name}", sub.ok, sub.detail) for sub in inner]
            ok = not match[1] and not match[4]
            if not inner or (not ok and all(sub.ok for sub in inner)):
                level.results.append(Result(name, ok, "\n".join([*notes, line])))
            notes = []
        elif line.startswith("Bail out!"):
            levels[0].results.append(Result("bailed out", False, "\n".join([*notes, line])))
        else:
            notes.append(line)
    return finished + close_document()
