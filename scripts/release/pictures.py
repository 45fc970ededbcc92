"""The inputs of the recorded cases. They are made of whole numbers, so no library or device changes them."""

from typing import Any

import numpy
from numpy.typing import NDArray

Pixels = NDArray[Any]
WIDTH, HEIGHT = 240, 160


def scrambled(numbers: Pixels, seed: int) -> Pixels:
    """A byte for each number, with no pattern."""
    mixed = (numbers.astype(numpy.int64) + 7919 * seed) * 40503 % 2**31
    return numpy.asarray((mixed ^ mixed >> 13) * 48271 % 2**31 >> 11 & 255)


def photo(shift: int = 0) -> Pixels:
    """Slanted tiles on a ramp, with some grain. No sample is black. `shift` moves it all to the left."""
    y, x, channel = numpy.mgrid[:HEIGHT, shift : WIDTH + shift, :3]
    tiles = scrambled((3 * x + y) // 70 * 64 + (3 * y - x + 900) // 55, 1) // 2
    tints = scrambled((x // 48 * 16 + y // 40) * 3 + channel, 2) // 4
    grain = scrambled((y * 1000 + x) * 3 + channel, 3) // 32
    return numpy.asarray(8 + tiles + tints + (x + y) // 10 + grain, numpy.uint8)


def mirrored_grain() -> Pixels:
    """Each corner in its middle row, 48, is symmetric about that row, so its angle is exact on any device."""
    half = (numpy.arange(49 * 400, dtype=numpy.int64).reshape(49, 400) ** 2 * 2654435761 >> 13).astype(
        numpy.uint8
    )
    return numpy.vstack([half, half[-2::-1]])


def picture(form: str, shift: int = 0) -> Pixels:
    rgb = photo(shift)
    gray = rgb[..., 1].copy()
    forms: dict[str, Pixels] = {
        "rgb": rgb,
        "rgba": numpy.dstack([rgb, gray[::-1]]),
        "gray": gray,
        "u16": gray.astype(numpy.uint16) * 251,
        "f32": gray.astype(numpy.float32),
        "nv12": numpy.vstack([gray, rgb[::2, ::2, :2].reshape(-1, WIDTH) // 4 + 96]),
    }
    return forms[form]
