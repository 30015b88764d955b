# SPDX-License-Identifier: GPL-2.0
"""The lab's Python imports only downwards, and never in a circle."""

import ast
import graphlib
from collections.abc import Iterator, Mapping

from lab.harness.paths import LAB, TOP
from lab.harness.spec import Result

# Each may import those before it.
_LAYERS = ("harness", "generate", "quality", "bench", "tests", "cli")


def _imported(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield str(node.module)
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def complaints(sources: Mapping[str, str]) -> Iterator[str]:
    """`sources` has the text of each module, by its dotted name."""
    def layer(module: str) -> int:
        name = module.split(".")[1]
        return _LAYERS.index(name) if name in _LAYERS else _LAYERS.index("tests")

    graph = {module: sorted(sources.keys() & _imported(text)) for module, text in sources.items()}
    for module, imported in graph.items():
        yield from (f"{module} imports {other}, which lies above it" for other in imported
                    if layer(other) > layer(module))
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"a circle of imports: {', '.join(error.args[1])}"


def check() -> Iterator[Result]:
    found = list(complaints({".".join(path.relative_to(TOP).with_suffix("").parts): path.read_text()
                             for path in LAB.rglob("*.py")}))
    yield Result(f"imports follow the order {', '.join(_LAYERS)}", not found, "\n".join(found))
