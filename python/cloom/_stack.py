"""One batch from pictures of many sizes."""

from collections.abc import Sequence
from typing import Literal

import numpy
from numpy.typing import ArrayLike

from . import _core
from ._core import Device, Image, UsageError
from ._images import as_image, device_among


def stack_resized(
    pictures: Sequence[Image | ArrayLike],
    size: int | Sequence[int],
    interpolation: Literal["linear", "cubic", "lanczos", "area"] = "linear",
    *,
    boxes: ArrayLike | None = None,
    flips: ArrayLike | None = None,
    device: Device | str | None = None,
) -> Image:
    """A batch of the pictures, each resized as by `resize` with `antialias`, in one launch.

    `size` is a width and a height, or one number for a square. `boxes` has the x, y, width and height of the
    part to take from each picture, and `flips` says which to mirror.
    Of arrays, only the boxes are uploaded.
    """
    if numpy.shape(size) not in ((), (2,)):
        raise UsageError(f"stack_resized: size must be one number, or a width and a height, but is {size}")
    width, height = numpy.broadcast_to(size, 2).tolist()
    parts = numpy.asarray([] if boxes is None else boxes)
    if parts.size > 0 and (parts.shape[1:] != (4,) or (parts != parts.astype(numpy.int32)).any()):
        raise UsageError("stack_resized: boxes must be rows of four whole numbers")
    if (own := device_among(pictures)) is not None:
        pictures = [as_image(picture, own).to(own if device is None else device) for picture in pictures]
    mirrored = numpy.asarray([] if flips is None else flips, bool).ravel().tolist()
    return _core.stack_resized(
        list(pictures), width, height, interpolation, parts.astype(int).tolist(), mirrored, device
    )
