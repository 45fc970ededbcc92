"""Images as other things: numbers, text, Pillow's images and a notebook's pictures."""

import tempfile
from pathlib import Path
from typing import Any

import numpy

from ._core import Device, Image, UsageError
from ._images import save
from ._operator import builtin

_MOST_PRINTED = 32
# These hold something other than gray or RGB, with or without straight alpha.
_PILLOW_MODES = {"1": "L", "LA": "RGBA", "La": "RGBA", "PA": "RGBA", "RGBa": "RGBA", "RGBX": "RGB"}
_PILLOW_MODES |= dict.fromkeys(("P", "CMYK", "YCbCr", "HSV", "LAB"), "RGB")


def from_pillow(picture: Any, device: Device | str | None = None) -> Image:
    """A Pillow image as gray, RGB or RGBA. A palette, CMYK and the like become their colours."""
    if picture.mode == "La":
        picture = picture.convert("LA")
    is_keyed = "transparency" in picture.info and picture.mode in ("P", "L", "RGB")
    mode = "RGBA" if is_keyed else _PILLOW_MODES.get(picture.mode)
    return Image(numpy.asarray(picture.convert(mode) if mode else picture), device)


def to_pillow(image: Image) -> Any:
    import PIL.Image

    return PIL.Image.fromarray(numpy.asarray(image))


def astype(image: Image, dtype: Any) -> Any:
    return builtin("convert")(image, numpy.dtype(dtype))


def item(image: Image) -> Any:
    if numpy.prod(image.shape) != 1:
        raise UsageError(f"only an image of one sample is a number, but this one has the shape {image.shape}")
    return numpy.asarray(image).item()


def values_for_repr(image: Image) -> str:
    """Those of a statistic, which is an array of one axis or none."""
    if len(image.shape) > 1 or numpy.prod(image.shape) > _MOST_PRINTED:
        return ""
    return " " + numpy.array2string(numpy.asarray(image), separator=", ", max_line_width=1 << 16)


def to_png(image: Image) -> bytes | None:
    """None for what is no picture. Floats are white at 1."""
    shape = image.shape
    is_picture = len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4))
    if (
        not is_picture
        or min(shape[:2]) < 8
        or not (image.dtype.kind == "f" or image.dtype in (numpy.uint8, numpy.uint16))
    ):
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image.png")
        save(builtin("convert")(image, "u8", 255) if image.dtype.kind == "f" else image, path)
        return path.read_bytes()
