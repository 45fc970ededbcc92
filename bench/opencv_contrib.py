"""Super-resolution and the patch collider of Debian's OpenCV, which its Python package lacks."""

import ctypes
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

Array = NDArray[Any]
# The margin that OpenCV cuts from an enlarged frame.
MARGIN = 7


def as_bgr(gray: Array) -> Array:
    return numpy.dstack([gray] * 3)


class Contrib:
    def __init__(self, build: Path) -> None:
        self.library = ctypes.CDLL(str(build / "tests/libopencv_contrib.so"))
        self.library.train_forest.restype = ctypes.c_void_p

    def super_resolve(self, frames: list[Array], scale: int, iterations: int = 180) -> Array:
        """The middle frame. On the way there, OpenCV enlarges each of the others too. 180 is its default."""
        batch = numpy.stack([numpy.atleast_3d(frame) for frame in frames])
        _, height, width, channels = batch.shape
        result = numpy.zeros((scale * height - 2 * MARGIN, scale * width - 2 * MARGIN, channels), numpy.uint8)
        self.library.super_resolve(batch.ctypes, *batch.shape, scale, iterations, result.ctypes)
        return result.squeeze()

    def train(self, first: Array, second: Array, flow: Array) -> ctypes.c_void_p:
        pictures = as_bgr(first), as_bgr(second)
        return ctypes.c_void_p(
            self.library.train_forest(*(each.ctypes for each in (*pictures, flow)), *first.shape)
        )

    def match(self, forest: ctypes.c_void_p, first: Array, second: Array) -> Array:
        pictures, pairs = (as_bgr(first), as_bgr(second)), numpy.zeros((first.size, 4), numpy.int32)
        return pairs[
            : self.library.match_patches(
                forest, *(each.ctypes for each in pictures), *first.shape, pairs.ctypes
            )
        ]
