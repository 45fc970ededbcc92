"""Draws the ratios of `suite.py --json` as SVG, a panel a file. Usage: chart.py FILE... >CHART"""

import json
import math
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

LABELS, PANEL, ROW, TOP = 180, 300, 20, 50
# Bars start at 1x, on a scale on which each doubling is equally long.
LEFT_OF_ONE, DOUBLING = 60, 50


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def panel(left: int, title: str, ratios: list[float]) -> Iterator[str]:
    one = left + LEFT_OF_ONE
    yield text(left, 16, title)
    for power in range(-1, 4):
        x = one + power * DOUBLING
        yield f'<path d="M{x} {TOP - 6}v{ROW * len(ratios) + 6}" stroke="{"#ddd" if power else "#333"}"/>'
        yield text(x, TOP - 12, f"{2**power:g}x", "middle")
    for i, ratio in enumerate(ratios):
        end, y = one + math.log2(ratio) * DOUBLING, TOP + i * ROW
        colour = "#2a6fb0" if ratio >= 1 else "#d1652b"
        yield f'<path d="M{one} {y + ROW // 2}H{end:.0f}" stroke="{colour}" stroke-width="14"/>'
        yield text(max(end, one) + 4, y + 14, f"{ratio:.2f}")


def main() -> None:
    parts: list[str] = []
    for i, name in enumerate(sys.argv[1:]):
        run = json.loads(Path(name).read_text())
        size, rows = next(iter(run["sizes"].items()))
        title = f"{run['device'][:28]}, {size}"
        parts += panel(LABELS + i * PANEL, title, [row["ratios"]["peer"] for row in rows])
    parts += [text(LABELS - 8, TOP + i * ROW + 14, row["title"], "end") for i, row in enumerate(rows)]
    width, height = LABELS + PANEL * len(sys.argv[1:]), TOP + ROW * len(rows) + 10
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif"')
    print('font-size="12"><rect width="100%" height="100%" fill="white"/>', *parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
