# SPDX-License-Identifier: GPL-2.0-only
"""Running the dt-schema tools on the bindings and on device trees."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lab.harness import cache, trixie
from lab.harness.paths import TOP
from lab.harness.process import LabError

BINDINGS = TOP / "bindings"

Schema = dict[str, Any]


def files() -> list[Path]:
    return sorted(BINDINGS.rglob("*.yaml"))


def complaints(argv: Sequence[str | Path]) -> str:
    """Run a checker that is silent when content. Most exit with 0 whatever they find."""
    done = trixie.run(argv, check=False)
    if done.returncode and not done.stdout:
        return f"{argv[0]} failed with status {done.returncode}"
    return done.stdout.strip()


def processed() -> Path:
    """Return our bindings merged with dt-schema's own, which define the common properties."""
    def build(out: Path) -> None:
        trixie.run(["dt-mk-schema", "-j", "-o", out / "schema.json", BINDINGS])

    version = trixie.run(["dpkg-query", "--show", "dt-schema"]).stdout
    return cache.step("dt-schema", [BINDINGS, version], build) / "schema.json"


def bindings() -> dict[Path, Schema]:
    """Return each binding as dt-validate sees it."""
    merged = json.loads(processed().read_text())
    found = {}
    for path in files():
        name = f"http://devicetree.org/schemas/{path.relative_to(BINDINGS)}"
        if name not in merged:
            raise LabError(f"dt-mk-schema left out {path}: it is invalid, or its $id is not {name}")
        found[path] = merged[name]
    return found


def compatibles(binding: Schema) -> set[str]:
    def strings(part: object) -> set[str]:
        if isinstance(part, dict):
            return strings([value for key, value in part.items()
                            if key in ("const", "enum", "items", "oneOf", "anyOf")])
        if isinstance(part, list):
            return set().union(*map(strings, part))
        return {part} if isinstance(part, str) else set()

    return strings(binding["properties"]["compatible"])


def compile_tree(source: Path, directory: Path) -> Path:
    """Compile a tree that need not be well-formed."""
    tree = directory / f"{source.stem}.dtb"
    trixie.run(["dtc", "-q", "-O", "dtb", "-o", tree, source])
    return tree


def described_nodes(tree: Path) -> int:
    """Count the nodes that one of our bindings applies to."""
    ours = set().union(*map(compatibles, bindings().values()))
    source = trixie.run(["dtc", "-q", "-I", "dtb", "-O", "dts", tree]).stdout
    return sum(not ours.isdisjoint(re.split(r'", "|\\0', names))
               for names in re.findall(r'^\s*compatible = "(.*)";$', source, re.M))


def validate(trees: Sequence[Path], *options: str) -> dict[Path, list[str]]:
    """Return dt-validate's findings for each tree, each as `node: complaint`."""
    found: dict[Path, list[str]] = {tree: [] for tree in trees}
    output = complaints(["dt-validate", "-s", processed(), *options, *trees])
    for finding in filter(None, re.split(r"\n(?=\S)", output)):
        tree, _, complaint = finding.partition(": ")
        if Path(tree) not in found:
            raise LabError(f"dt-validate failed:\n{output}")
        found[Path(tree)].append(complaint)
    return found


def validate_ours(trees: Sequence[Path]) -> dict[Path, list[str]]:
    """Validate only the nodes that our bindings describe: the rest is not ours to judge."""
    return validate(trees, "--limit", ":".join(str(path.relative_to(BINDINGS)) for path in files()))
