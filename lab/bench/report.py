# SPDX-License-Identifier: GPL-2.0
"""The table as text and as JSON."""

import json
from collections.abc import Iterator, Sequence

from lab.bench.board import DEVICES
from lab.bench.table import Cell, Numbers, Section

_COLUMNS = ("in-tree", "ours", "ratio")
_MISSED = "!"


def _numbers(numbers: Numbers) -> str:
    return "+".join(f"{number:.1f}" if isinstance(number, float) else str(number)
                    for number in numbers)


def _words(cell: Cell | None) -> Sequence[str]:
    if cell is None:
        return ("", "", "")
    ratio = "-" if cell.ratio is None else f"{cell.ratio:.{2 if cell.ratio < 10 else 0}f}"
    return _numbers(cell.in_tree), _numbers(cell.ours), ratio + (" " if cell.met else _MISSED)


def _lines(sections: Sequence[Section]) -> Iterator[str]:
    heading = ["", *(f"{name} " if name == "ratio" else name for _ in DEVICES for name in _COLUMNS)]
    bodies = [[[measure, *(word for device in DEVICES for word in _words(cells.get(device)))]
               for measure, cells in section.rows.items()] for section in sections]
    first, *widths = (max(map(len, column))
                      for column in zip(heading, *(row for body in bodies for row in body)))

    def line(row: Sequence[str]) -> str:
        return f"  {row[0]:{first}}" + "".join(f" {word:>{width}}"
                                               for word, width in zip(row[1:], widths))

    spans = (sum(widths[at:at + len(_COLUMNS)]) + len(_COLUMNS) - 1
             for at in range(0, len(widths), len(_COLUMNS)))
    yield " " * (first + 2) + "".join(f" {f' {device} ':-^{span - 1}} "
                                      for device, span in zip(DEVICES, spans))
    yield line(heading)
    for section, body in zip(sections, bodies):
        yield section.title
        yield from map(line, body)


def text(release: str, sections: Sequence[Section]) -> str:
    return "".join(f"{line.rstrip()}\n" for line in (
        f"Linux {release} on QEMU models. A ratio is in-tree / ours; {_MISSED} marks a missed "
        "target.", "", *_lines(sections)))


def as_json(release: str, sections: Sequence[Section], tests: Sequence[object]) -> str:
    rows = [{"section": section.name, "measure": measure, "device": device,
             "in_tree": cell.in_tree, "ours": cell.ours, "ratio": cell.ratio, "limit": cell.limit,
             "met": cell.met}
            for section in sections for measure, cells in section.rows.items()
            for device, cell in cells.items()]
    return json.dumps({"kernel": release, "rows": rows, "tests": tests}, indent=1) + "\n"
