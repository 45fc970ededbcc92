"""What a row is, and what it works on."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy
from rows import Pixels

Theirs = Callable[[Any, Any, Any], Any]
LAYOUTS = {
    "g": "gray",
    "c": "rgb",
    "a": "rgba",
    "G": "gray f32",
    "C": "rgb f32",
    "w": "gray u16",
    "y": "nv12",
    "e": "edges",
}


@dataclass
class Row:
    text: str
    # Letters of LAYOUTS.
    layouts: str
    # OpenCV's calls. It takes the module, the input, and the `Inputs` for the names in the text.
    theirs: Theirs | None
    # Of the best known method: operations for each sample of the larger of input and result, and passes.
    operations: float = 1
    passes: int = 1
    # Whether both give the same array, up to rounding. The parity tests hold the operators to their bounds.
    is_alike: bool = True

    @property
    def operators(self) -> set[str]:
        return set(re.findall(r"(?:^|[|;=] )(\w+)", self.text))

    def title(self, inputs: "Inputs") -> str:
        text = re.sub(r"\[.{20,}\]", lambda numbers: f"[{numbers[0].count(',') + 1} numbers]", self.text)
        return f"{text}, {inputs.layout}"

    def named(self, inputs: "Inputs") -> dict[str, Pixels]:
        """The further inputs that the text names."""
        return {
            name: getattr(inputs, name) for name in NAMED_INPUTS if re.search(rf"[( ]{name}[,)]", self.text)
        }


class Inputs:
    """A photo in one layout, and the further inputs that rows name."""

    def __init__(self, photo: Pixels, layout: str) -> None:
        self.photo, self.layout = photo, layout
        self.height, self.width = photo.shape[:2]
        self.size = self.width, self.height

    @cached_property
    def first(self) -> Pixels:
        gray = cv2.cvtColor(self.photo, cv2.COLOR_RGB2GRAY)
        makers: dict[str, Callable[[], Pixels]] = {
            "gray": lambda: gray,
            "rgb": lambda: self.photo,
            "rgba": lambda: numpy.dstack([self.photo, gray[::-1]]),
            "gray f32": lambda: (gray + numpy.float32(1)) / 256,
            "rgb f32": lambda: (self.photo + numpy.float32(1)) / 256,
            "gray u16": lambda: self.photo[..., 0] + gray.astype(numpy.uint16) * 256,
            "nv12": lambda: numpy.vstack([gray, self.photo[::2, ::2, :2].reshape(-1, self.width) // 4 + 96]),
            "edges": lambda: cv2.Canny(cv2.GaussianBlur(gray, (5, 5), 0), 100, 200),
        }
        return makers[self.layout]()

    @cached_property
    def other(self) -> Pixels:
        return self.first[::-1].copy()

    @cached_property
    def total(self) -> Pixels:
        return self.other.astype(numpy.float32)

    @cached_property
    def mask(self) -> Pixels:
        return numpy.where(self.photo[..., 1] > numpy.median(self.photo[..., 1]), 255, 0).astype(numpy.uint8)

    @cached_property
    def weights(self) -> Pixels:
        return (self.photo[..., 0] + numpy.float32(1)) / 256

    @cached_property
    def table(self) -> Pixels:
        return (numpy.sqrt(numpy.arange(256) / 255) * 255).astype(numpy.uint8)

    @cached_property
    def cube(self) -> Pixels:
        """33 entries a side, with red the fastest."""
        colours = numpy.mgrid[0:1:33j, 0:1:33j, 0:1:33j][::-1].transpose(1, 2, 3, 0)
        return numpy.sqrt(colours).astype(numpy.float32).reshape(33 * 33, 33, 3)

    @cached_property
    def chroma(self) -> Pixels:
        return self.photo[::2, ::2, 0].copy()

    @cached_property
    def lens(self) -> Pixels:
        """A map that takes out barrel distortion."""
        camera = numpy.array([[self.width, 0, self.width / 2], [0, self.width, self.height / 2], [0, 0, 1]])
        return cv2.initUndistortRectifyMap(
            camera, numpy.array([-0.2, 0, 0, 0]), numpy.eye(3), camera, self.size, cv2.CV_32FC2
        )[0]

    @cached_property
    def patch(self) -> Pixels:
        return self.first[100:116, 100:116].copy()

    @cached_property
    def points(self) -> Pixels:
        """Also lines, and matches, by their first columns."""
        return numpy.random.default_rng(0).integers(0, 500, (500, 4)).astype(numpy.float32)


NAMED_INPUTS = ("other", "total", "mask", "weights", "table", "cube", "chroma", "lens", "patch", "points")
