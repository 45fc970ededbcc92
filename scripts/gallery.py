"""Draws the pictures of docs/gallery.md, from the pipelines that it lists."""

import re
from pathlib import Path
from typing import Any

import cv2
import numpy
from numpy.typing import NDArray

import cloom

DOCS = Path(__file__).parent.parent / "docs"
COLUMNS = 4
WIDTH, HEIGHT = 240, 160


def sheets() -> dict[str, list[str]]:
    """The pipelines under each picture."""
    found = re.findall(r"\((gallery/\w+\.jpg)\)\n\n((?:\d+\. .*\n)+)", (DOCS / "gallery.md").read_text())
    return {file: re.findall(r"`(.*)`", lines) for file, lines in found}


def photo() -> cloom.Image:
    return cloom.Image(
        numpy.asarray(cloom.Pipeline(f"resize({WIDTH}, {HEIGHT}, area)")(cloom.load(DOCS / "before.jpg")))
    )


def tile(number: int, result: cloom.Image) -> NDArray[Any]:
    pixels = numpy.atleast_3d(numpy.asarray(result))[:HEIGHT, :WIDTH]
    canvas = numpy.full((HEIGHT + 4, WIDTH + 4, 3), 255, numpy.uint8)
    canvas[: pixels.shape[0], : pixels.shape[1]] = pixels[..., ::-1]
    canvas[:18, :24] = 255
    cv2.putText(canvas, str(number), (2, 14), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
    return canvas


def main() -> None:
    image = photo()
    (DOCS / "gallery").mkdir(exist_ok=True)
    for file, texts in sheets().items():
        tiles = [tile(i + 1, cloom.Pipeline(text)(image)) for i, text in enumerate(texts)]
        rows = [numpy.hstack(tiles[i : i + COLUMNS]) for i in range(0, len(tiles), COLUMNS)]
        cv2.imwrite(str(DOCS / file), numpy.vstack(rows), [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
