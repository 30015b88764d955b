# SPDX-License-Identifier: GPL-2.0
"""The manual builds without a warning."""

import re
from collections.abc import Iterator

from lab.harness import manual
from lab.harness.paths import TOP
from lab.harness.suite import Check, Job, Result, Tier


def sphinx() -> Iterator[Result]:
    reference = manual.html().with_name("descriptor.html").read_text()
    for name in re.findall(r"^ \* (?:struct|enum) (\w+) - ",
                           (TOP / "framework/mmio_pmu.h").read_text(), re.M):
        yield Result(f"the reference describes {name}", f'id="c.{name}"' in reference)


def links() -> Iterator[Result]:
    for target in re.findall(r"\]\((?!\w+:)([^)#]+)", (TOP / "README.md").read_text()):
        yield Result(f"the README's link to {target}", (TOP / target).exists())


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("sphinx", sphinx)
    yield Check("links", links)
