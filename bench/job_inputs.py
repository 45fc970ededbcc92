"""Made-up inputs for the jobs of examples/jobs, whose right answers are known."""

from pathlib import Path
from typing import Any

import cv2
import numpy
import onnx
from rows import Pixels

cv: Any = cv2


def with_grain(picture: Pixels) -> Any:
    grain = numpy.random.default_rng(0).normal(0, 3, picture.shape)
    return (cv.GaussianBlur(picture, (3, 3), 0) + grain).clip(0, 255).astype(numpy.uint8)


def photographed(page: Pixels, width: int, height: int) -> Any:
    """The gray page, askew on a dark desk."""
    rows, columns = page.shape
    corners = numpy.array([[0.31, 0.06], [0.68, 0.1], [0.74, 0.95], [0.24, 0.9]]) * [width, height]
    flat = numpy.array([[0, 0], [columns - 1, 0], [columns - 1, rows - 1], [0, rows - 1]], "f4")
    matrix = cv.getPerspectiveTransform(flat, corners.astype("f4"))
    return with_grain(
        cv.warpPerspective(numpy.dstack([page] * 3), matrix, (width, height), borderValue=(60, 45, 30))
    )


def printed_page() -> Any:
    page = numpy.full((1100, 850), 235, numpy.uint8)
    for line in range(20):
        cv.putText(page, f"Line {line} of a page that lies askew", (70, 100 + 48 * line), 0, 1.2, 20, 2)
    return page


def touching_coins(width: int, height: int) -> tuple[Any, Any]:
    """Pairs that overlap a little, and a row of x, y and radius for each coin."""
    rng, picture, coins = numpy.random.default_rng(0), numpy.full((height, width, 3), 40, numpy.uint8), []
    for y in range(90, height - 80, 170):
        for x in range(90, width - 80, 170):
            angle = rng.uniform(0, numpy.pi)
            for side in (-1, 1):
                coin = [
                    round(x + side * 33 * numpy.cos(angle)),
                    round(y + side * 33 * numpy.sin(angle)),
                    int(rng.integers(34, 38)),
                ]
                cv.circle(picture, coin[:2], coin[2], (205 + 20 * side, 190, 120), -1)
                coins.append(coin)
    return with_grain(picture), numpy.array(coins)


def detector(folder: Path) -> Path:
    """A network with YOLOv8's input and output. It finds the cells of 16 pixels that are red or green."""
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 17]>
        graph (float[1, 3, 640, 640] image) => (float[1, 6, 1600] found) {
            cells = Conv<strides=[16, 16], kernel_shape=[16, 16]>(image, weights, bias)
            scores = Sigmoid(cells)
            rows = Reshape(scores, shape)
            found = Concat<axis=1>(boxes, rows)
        }""")
    centres = numpy.indices((40, 40))[::-1].reshape(2, -1) * 16 + 8
    for name, values in {
        "weights": numpy.tile(numpy.array([[1, -1, 0], [-1, 1, 0]], "f4")[..., None, None] / 64, (16, 16)),
        "bias": numpy.full(2, -1, "f4"),
        "shape": numpy.array([1, 2, 1600]),
        "boxes": numpy.vstack([centres, numpy.full((2, 1600), 90)]).astype("f4")[None],
    }.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    onnx.save(model, folder / "detector.onnx")
    return folder / "detector.onnx"
