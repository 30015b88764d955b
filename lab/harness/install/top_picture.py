# SPDX-License-Identifier: GPL-2.0
"""`make top-picture`: run `mmio-pmu top` on a made-up server, and draw its screen as SVG."""

import html
import itertools
import math
import platform
import random
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lab.harness import tmux
from lab.harness.install import fake_server
from lab.harness.paths import TOP

PICTURE = TOP / "Documentation/top.svg"
_WIDTH, _HEIGHT, _MARGIN = 9, 19, 12
_PAPER, _INK, _DIM = "#14181f", "#d8dee9", "#7b8596"
_COLOURS = {32: "#7ec97e", 33: "#ecc05c", 35: "#d98ad9", 36: "#5fc0d4", 39: _INK}
_LEVELS = "▁▂▃▄▅▆▇█"
_SECONDS = 22


@dataclass(frozen=True)
class _Style:
    colour: str = _INK
    bold: bool = False
    reverse: bool = False


def _cells(screen: str) -> Iterator[tuple[int, int, str, _Style]]:
    """Return the row, column, character and style of each cell that tmux has captured."""
    style = _Style()
    for row, line in enumerate(screen.splitlines()):
        column = itertools.count()
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if character:
                yield row, next(column), character, style
            for code in map(int, re.findall(r"\d+", codes)):
                dimmed = code == 39 and style.colour == _DIM
                style = {0: _Style(), 1: replace(style, bold=True), 2: replace(style, colour=_DIM),
                         7: replace(style, reverse=True)}.get(code) or (
                    style if dimmed else replace(style, colour=_COLOURS.get(code, style.colour)))


def _shape(character: str, x: int, y: int) -> str:
    """Return the outline of a graphic character, which the reader's font may lack, or nothing."""
    if character in _LEVELS:
        height = round((_LEVELS.index(character) + 1) * _HEIGHT / 8)
        return f"M{x} {y + _HEIGHT}h{_WIDTH}v{-height}h{-_WIDTH}z"
    return {"■": f"M{x + 1} {y + 6}h7v8h-7z", "─": f"M{x} {y + 9}h{_WIDTH}v1h{-_WIDTH}z",
            "·": f"M{x + 4} {y + 9}h2v2h-2z",
            "□": f"M{x + 1} {y + 6}h7v8h-7zm1 1v6h5v-6z"}.get(character, "")


def _elements(screen: str) -> Iterator[str]:
    for (row, style, drawn), group in itertools.groupby(
            _cells(screen), lambda cell: (cell[0], cell[3], bool(_shape(cell[2], 0, 0)))):
        cells = list(group)
        text = "".join(cell[2] for cell in cells)
        x, y = _MARGIN + cells[0][1] * _WIDTH, _MARGIN + row * _HEIGHT
        if style.reverse:
            yield (f'<rect x="{x}" y="{y}" width="{len(text) * _WIDTH}" height="{_HEIGHT}" '
                   f'fill="{style.colour}"/>')
        if drawn:
            outline = "".join(_shape(each, x + at * _WIDTH, y) for at, each in enumerate(text))
            yield f'<path fill="{style.colour}" d="{outline}"/>'
            continue
        for word in re.finditer(r"\S+(?: \S+)*", text):
            weight = ' font-weight="bold"' * style.bold
            yield (f'<text x="{x + word.start() * _WIDTH}" y="{y + 14}" '
                   f'textLength="{len(word[0]) * _WIDTH}" '
                   f'fill="{_PAPER if style.reverse else style.colour}"{weight}>'
                   f'{html.escape(word[0])}</text>')


def svg(screen: str) -> str:
    width, height = 80 * _WIDTH + 2 * _MARGIN, 24 * _HEIGHT + 2 * _MARGIN
    return "\n".join([
        "<!-- SPDX-License-Identifier: GPL-2.0-only -->", "<!-- Made by: make top-picture -->",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"'
        ' font-size="15" shape-rendering="crispEdges">',
        f'<rect width="{width}" height="{height}" rx="6" fill="{_PAPER}"/>',
        *_elements(screen), "</svg>\n"])


def _set_traffic(at: fake_server.FakeServer, second: int) -> None:
    """A job gathers pace on socket 0, and leans on one channel and one slice."""
    dice = random.Random(second)
    pace = 1 / (1 + math.exp((12 - second) / 2))
    for number in range(48):
        rate = 2e9 + pace * (1.3e10 if number == 10 else 5e9 * (1 - number % 2))
        at.set_memory(fake_server.controller(number), rate * dice.uniform(.8, 1.2), rate * .35)
    for number in range(4):
        rate = 1.2e10 * dice.uniform(.6, 1) / (1 + number) ** 2
        at.set_pcie(fake_server.port(number), rate, rate * .3)
    at.set_cache([4e7 * (1 + pace * (1 + 2 * (number == 5))) * dice.uniform(.9, 1.1)
                  for number in range(fake_server.SLICES)], .713)


def main() -> None:
    with fake_server.server(48, 4, cache=True) as at:
        at.add_peaks(48, ["eth0", "nvme0n1", "eth1", "nvme1n1"])
        _set_traffic(at, 0)
        with tmux.terminal("FAKE_PERF_STEP=1 mmio-pmu top --labels ports.json", at.top,
                           at.environment) as terminal:
            for second in range(_SECONDS):
                _set_traffic(at, second)
                time.sleep(1)
            screen = terminal.screen(colours=True)
    # The title would name the machine that drew it.
    host = platform.node().partition(".")[0][:16]
    title = re.search(rf" {re.escape(host)}(  \d+ PMUs.*traffic) +", screen)
    if not title:
        raise SystemExit(f"top did not start:\n{screen}")
    PICTURE.write_text(svg(screen.replace(title[0], f" example{title[1]}".ljust(len(title[0])))))


if __name__ == "__main__":
    main()
