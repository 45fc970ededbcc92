"""The benchmark's jobs: what cloom runs, and on what."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy
from numpy.typing import NDArray

Pixels = NDArray[Any]
HARRIS_LEVEL = 1e-4
EDGES = "gray | gaussian_blur(5) | sobel_magnitude | threshold(40)"


@dataclass
class Row:
    name: str
    title: str
    text: str
    # The scene's arrays that it reads. The first is `in`.
    inputs: tuple[str, ...]
    is_chain: bool = False
    # The operators' published bound, and the share of the samples that may lie past it.
    within: float = 0
    share: float = 0


class Scene:
    """Seeded blobs with some grain, in each format that a row takes."""

    def __init__(self, width: int, height: int) -> None:
        self.size = width, height
        self.smaller = width * 2 // 3, height * 2 // 3
        self.rotation = cv2.getRotationMatrix2D((width / 2, height / 2), 20, 1)
        rng = numpy.random.default_rng(0)
        sides = rng.integers(height // 16, height // 4, (50, 2))
        self.boxes: list[list[int]] = numpy.hstack([rng.integers(0, self.size - sides), sides]).tolist()
        coarse = rng.integers(0, 248, (height // 12, width // 12, 3), numpy.uint8)
        smooth = cv2.resize(coarse, self.size, interpolation=cv2.INTER_CUBIC)
        self.rgb: Pixels = cv2.add(smooth, rng.integers(0, 8, smooth.shape, numpy.uint8))

    @cached_property
    def rgba(self) -> Pixels:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2RGBA)

    @cached_property
    def gray(self) -> Pixels:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def real(self) -> Pixels:
        return self.rgb[..., 0].astype(numpy.float32)

    @cached_property
    def other(self) -> Pixels:
        return self.rgb[..., 1].astype(numpy.float32)

    @cached_property
    def frame(self) -> Pixels:
        """Luma, with interleaved chroma under it."""
        chroma = self.rgb[::2, ::2, :2].reshape(-1, self.size[0]) // 4 + 96
        return numpy.vstack([self.gray, chroma])

    def arrays(self, row: Row) -> list[Pixels]:
        return [getattr(self, name) for name in row.inputs]

    def rows(self) -> list[Row]:
        unsharp = "soft = gaussian_blur(5); add_weighted(soft, alpha=1.5, beta=-0.5)"
        preview = "from_yuv(nv21) | cvt_color(rgb2rgba) | laplacian"
        harris = f"gray | corner_harris(3, 3, 0.04) | threshold({HARRIS_LEVEL})"
        crops = f"to_tensor(224, {self.boxes}, letterbox=false, layout=nhwc)"
        tensor, level = "from_yuv(nv12) | to_tensor(640)", 1.01 / 255
        return [
            Row("negate", "negate, RGBA", "negate", ("rgba",)),
            Row("add", "add, f32", "add(other)", ("real", "other")),
            Row("box", "box 7x7, RGB", "box_blur(7)", ("rgb",)),
            Row("gaussian", "Gaussian 5x5, RGB", "gaussian_blur(5)", ("rgb",)),
            Row("laplacian", "Laplacian, RGBA", "laplacian", ("rgba",)),
            Row("median", "median 5x5, gray", "median_blur(5)", ("gray",)),
            Row("erode", "erode 5x5, gray", "erode(5)", ("gray",)),
            Row("resize", "resize to 2/3, RGB", f"resize{self.smaller}", ("rgb",)),
            Row(
                "rotate",
                "rotate by 20 degrees, RGB",
                f"warp_affine({self.rotation.tolist()})",
                ("rgb",),
                False,
                1,
                0.002,
            ),
            Row("equalize", "equalize_hist, gray", "equalize_hist", ("gray",)),
            Row("canny", "Canny, gray", "canny(50, 150)", ("gray",)),
            Row("sobel", "Sobel magnitude, gray", "sobel_magnitude", ("gray",), True),
            Row("edges", "edges, the main job", EDGES, ("rgb",), True),
            Row("unsharp", "unsharp mask 5x5, RGB", unsharp, ("rgb",), True),
            Row("preview", "NV21, RGBA, Laplacian", preview, ("frame",), True),
            Row("harris", "gray, Harris, threshold", harris, ("rgb",), True, 0, 1e-4),
            Row("tensor", "NV12 to 640x640 NCHW", tensor, ("frame",), True, level),
            Row("crops", "50 crops to 224x224", crops, ("rgb",), True, level),
        ]
