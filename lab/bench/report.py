# SPDX-License-Identifier: GPL-2.0
"""The tables as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field

from lab.bench import table
from lab.bench.table import Cell, Section


@dataclass(frozen=True)
class Outcome:
    """What a part of the benchmark gives."""

    text: str
    data: dict[str, object] = field(default_factory=dict)  # members of the JSON file
    problems: Sequence[str] = ()  # any of them fails the benchmark


def _number(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:.1f}" if isinstance(number, float) else str(number)


def _word(section: Section, cell: Cell) -> str:
    word = f"{_number(cell.ours)}/{_number(cell.in_tree)}"
    if section.as_percent and cell.ratio:
        word = f"{cell.ours} {cell.ratio - 1:+4.0%}"
    if not cell.met:
        return word + "!"
    return word + (" " if cell.within_aim else "*")


def _grid(section: Section) -> Iterator[str]:
    words = {(cell.measure, cell.shape) if section.row_by_measure else (cell.shape, cell.measure):
             _word(section, cell) for cell in section.cells}
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*words))
    grid = [["", *(f"{column} " for column in columns)],
            *([row, *(words.get((row, column), "") for column in columns)] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*grid))
    for name, *rest in grid:
        yield f"  {name:{first}} " + " ".join(map(str.rjust, rest, widths))


def _worst(title: str, cells: Sequence[Cell]) -> str:
    cell = max(cells, key=lambda cell: cell.ratio or 0)
    return (f"  {title:30}{cell.shape}:{cell.measure}, {cell.ours} for Linux's {cell.in_tree} "
            f"({(cell.ratio or 0) - 1:+.0%})")


def _worst_cells(sections: Sequence[Section]) -> Iterator[str]:
    by_name = {section.name: section.cells for section in sections}
    if not by_name.get("instructions"):
        return
    yield "The worst cell of the shapes measured"
    for name in ("accesses", "instructions"):
        for title, (operations, _) in table.AIMS.items():
            cells = [cell for cell in by_name[name] if cell.measure in operations and cell.ratio]
            if cells:
                yield _worst(f"{name}, {title}", cells)
    yield _worst("instructions, of all", by_name["instructions"])


def _text(release: str, sections: Sequence[Section]) -> Iterator[str]:
    yield (f"Linux {release} on QEMU models. A cell is ours/Linux's. "
           "! marks a missed target or a regression, * a missed aim.")
    for section in sections:
        yield from ("", section.title, *_grid(section))
    yield from ("", *_worst_cells(sections))


def outcome(release: str, sections: Sequence[Section]) -> Outcome:
    sections = [section for section in sections if section.cells]
    rows = [{"section": section.name, **asdict(cell), "ratio": cell.ratio, "met": cell.met}
            for section in sections for cell in section.cells]
    return Outcome("".join(f"{line.rstrip()}\n" for line in _text(release, sections)),
                   {"kernel": release, "rows": rows}, table.failures(sections))
