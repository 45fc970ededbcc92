"""OpenCV at its best: a row's calls are recorded once, and replayed into the outputs that they made."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy
from opencv_rows import Mat
from timing import Work


def is_array(value: object) -> bool:
    return isinstance(value, numpy.ndarray | cv2.UMat) or (
        isinstance(value, tuple) and bool(value) and all(map(is_array, value))
    )


class Recorder:
    """Stands in for the module cv2."""

    def __init__(self, peer: Mat) -> None:
        self.peer, self.part = peer, peer.part
        self.calls: list[Work] = []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self.call, getattr(cv2, name))

    def on_host(self, image: Any) -> Any:
        """For a function that takes no `UMat`."""
        return self.peer.get(image)

    def blank(self, like: Any) -> Any:
        return self.peer.put(numpy.zeros_like(self.peer.get(like)))

    def call(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        result = function(*arguments, **named)
        # Such as "add(src1, src2[, dst[, mask]]) -> dst".
        parameters, outputs = (
            re.findall(r"\w+", half) for half in (function.__doc__ or "").splitlines()[0].split("->")
        )
        left = parameters[1 + len(arguments) :]
        values = result if len(outputs) > 1 else [result]
        named |= {
            name: value
            for name, value in zip(outputs, values, strict=True)
            if name in left and is_array(value)
        }
        self.calls.append(partial(function, *arguments, **named))
        return result
