# SPDX-License-Identifier: GPL-2.0
"""The manual builds without a warning, and what it refers to exists."""

import re
from collections.abc import Iterator

from lab.harness import manual
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier

_REFUSING = ("table/encode.c", "perf/open.c", "perf/group.c")


def sphinx() -> Iterator[Result]:
    reference = manual.html().with_name("descriptor.html").read_text()
    for name in re.findall(r"^ \* (?:struct|enum) (\w+) - ",
                           (TOP / "framework/mmio_pmu.h").read_text(), re.M):
        yield Result(f"the reference describes {name}", f'id="c.{name}"' in reference)


def links() -> Iterator[Result]:
    for target in re.findall(r"\]\((?!\w+:)([^)#]+)", (TOP / "README.md").read_text()):
        yield Result(f"the README's link to {target}", (TOP / target).exists())


def refusals() -> Iterator[Result]:
    """Users search the page for the words that the tracepoint printed."""
    sources = [(TOP / "framework" / name).read_text() for name in _REFUSING]
    given = {text for source in sources for text in re.findall(r'"([^"\n]*)"', source)
             if " " in text}
    for table in (TOP / "vendors").rglob("*.c"):
        text = table.read_text()
        given.update(re.findall(r'(?:return|\.refused =)\s+"(.*)"', text))
        for macro in re.findall(r"\.refused = (\w+)", text):
            given.update(re.findall(rf'#define {macro}[\s\\]+"(.*)"', text))
    page = (TOP / "Documentation/troubleshooting.rst").read_text()
    rows = page[page.index("* - Reason\n"):page.index("Counts look wrong")]
    listed = set(re.findall(r"\* - (.*?)(?: \(``\w+``\))?$", rows, re.M)[1:])
    yield Result("the manual explains each reason for a refusal", given <= listed,
                 "\n".join(given - listed))
    yield Result("the drivers give each reason that it lists", listed <= given,
                 "\n".join(listed - given))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("sphinx", sphinx)
    yield Check("links", links)
    yield Check("refusals", refusals)
