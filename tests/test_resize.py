import cv2
import numpy as np
import pytest
from reference import assert_near, narrow
from samples import CHANNELS, PICTURE_TYPES, cover, noise

import cloom

pytestmark = pytest.mark.parity

MODES = {
    "nearest": cv2.INTER_NEAREST,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "area": cv2.INTER_AREA,
}
CHANGES = [
    ((1, 1), (5, 3)),
    ((7, 5), (1, 1)),
    ((37, 23), (37, 23)),
    ((37, 23), (80, 51)),
    ((131, 70), (87, 46)),
    ((131, 70), (200, 31)),
    ((66, 42), (33, 21)),
    ((66, 42), (22, 7)),
    ((2053, 5), (411, 9)),
]


@cover(type=[*PICTURE_TYPES, "u8", "u8", "u8"], channels=CHANNELS, mode=list(MODES))
def test_resize(type, channels, mode):
    for size, new_size in CHANGES:
        image = noise(size, channels, type)
        source = image.copy() if type in ("u8", "u16", "i16", "f32") else image.astype(np.float64)
        expected = narrow(cv2.resize(source, new_size, interpolation=MODES[mode]), image.dtype)
        whole_blocks = size[0] % new_size[0] == 0 and size[1] % new_size[1] == 0
        exact = mode == "nearest" or (
            type == "u8" and (mode == "linear" or (mode == "area" and whole_blocks))
        )
        # Weights are f32, which shows in 32-bit integers.
        assert_near(
            cloom.resize(image, *new_size, mode),
            expected,
            0 if exact else 2048 if image.itemsize == 4 else 1,
            2,
        )


@pytest.mark.parametrize(("width", "new_width", "position", "source"), [(14, 18, 9, 6), (500, 480, 120, 125)])
def test_nearest_takes_coordinates_from_doubles(width, new_width, position, source):
    ramp = np.arange(width, dtype=np.uint16)[None]
    assert np.asarray(cloom.resize(ramp, new_width, 1, "nearest"))[0, position] == source


def test_resize_treats_alpha_as_any_channel():
    pair = np.uint8([[[255] * 4, [0] * 4]])
    assert np.asarray(cloom.resize(pair, 1, 1)).tolist() == [[[128] * 4]]
