import cv2
import numpy as np
import pytest
from bounds import Together
from reference import (
    assert_same,
    border_type,
    for_opencv,
)
from samples import (
    BORDERS,
    CHANNELS,
    DTYPES,
    OPENCV_TYPES,
    SIZES,
    cover,
    noise,
)

import cloom

pytestmark = pytest.mark.parity


@cover(4, type=list(DTYPES), channels=[3, 2, 4])
def test_channels(type, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        planes = cloom.split(image)
        with Together() as expect:
            for channel, plane in zip(range(channels), planes, strict=True):
                expect("split", plane, image[..., channel])
            expect("merge", cloom.merge(*planes[::-1]), image[..., ::-1])
            expect(
                "merge", cloom.merge(image[..., :2], cloom.extract_channel(image, 1)), image[..., [0, 1, 1]]
            )
            expect(
                "reorder_channels",
                cloom.reorder_channels(image, [1, -1, 0, 1]),
                image[..., [1, 0, 0, 1]] * np.array([1, 0, 1, 1], image.dtype),
            )


MOVES = {
    "flip(1)": lambda a: cv2.flip(a, 1),
    "flip(0)": lambda a: cv2.flip(a, 0),
    "flip(-1)": lambda a: cv2.flip(a, -1),
    "transpose": cv2.transpose,
    "rotate(clockwise)": lambda a: cv2.rotate(a, cv2.ROTATE_90_CLOCKWISE),
    "rotate(half_turn)": lambda a: cv2.rotate(a, cv2.ROTATE_180),
    "rotate(counterclockwise)": lambda a: cv2.rotate(a, cv2.ROTATE_90_COUNTERCLOCKWISE),
    "repeat(2, 3)": lambda a: cv2.repeat(a, 2, 3),
    "hconcat(other)": lambda a: cv2.hconcat([a, a[::-1].copy()]),
    "vconcat(other)": lambda a: cv2.vconcat([a, a[::-1].copy()]),
}


@cover(10, text=list(MOVES), type=[*OPENCV_TYPES, "f16"], channels=CHANNELS, schedule=[None])
def test_moves(text, type, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        assert_same(
            cloom.Pipeline(text)(image, other=image[::-1]), MOVES[text](for_opencv(image)).astype(image.dtype)
        )


@cover(type=OPENCV_TYPES, channels=CHANNELS, border=BORDERS, schedule=[None])
def test_copy_make_border_and_crop(type, channels, border):
    for size in SIZES:
        image = noise(size, channels, type).copy()
        padded = cloom.copy_make_border(image, 3, 0, 11, 2, border, [5, 6, 7, 8][:channels])
        expected = cv2.copyMakeBorder(image, 3, 0, 11, 2, border_type(border), value=(5, 6, 7, 8))
        assert_same(padded, expected)
        assert_same(cloom.crop(padded, 9, 1, size[0] + 3, 2), expected[1:3, 9 : size[0] + 12])


@pytest.mark.parametrize("ksize", [3, 13])
def test_a_crop_is_its_own_image(ksize):
    framed = np.pad(np.zeros((3, 3), np.uint8), 1, constant_values=90)
    assert_same(cloom.box_blur(cloom.crop(framed, 1, 1, 3, 3), ksize), np.zeros((3, 3), np.uint8))


def test_a_pipeline_names_the_planes():
    image = noise((7, 5), 3)
    assert_same(cloom.Pipeline("r, g, b = split; b | merge(g, r)")(image), image[..., ::-1])
