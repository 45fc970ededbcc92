import cv2
import numpy as np
import pytest
import reference
from bounds import Together, types_of, words_of
from declarations import meets
from reference import (
    assert_same,
)
from samples import (
    BORDERS,
    CHANNELS,
    SIZES,
    cover,
    noise,
)

import cloom

pytestmark = pytest.mark.parity


@meets("split", "merge", "extract_channel", "reorder_channels")
@cover(type=types_of("split"), channels=[3, 2, 4])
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


TURNS = {"clockwise": -1, "half_turn": 2, "counterclockwise": 1}
FLIPPED_AXES = {1: 1, 0: 0, -1: (0, 1)}


@meets("flip", "transpose", "rotate", "repeat", "hconcat", "vconcat")
@cover(
    type=types_of("flip"),
    channels=CHANNELS,
    flip_code=list(FLIPPED_AXES),
    rotate_code=words_of("rotate", "rotate_code"),
    schedule=[None],
)
def test_moves(type, channels, flip_code, rotate_code):
    for size in SIZES:
        image, other = (noise(size, channels, type, seed) for seed in (0, 1))
        assert_same(cloom.flip(image, flip_code), np.flip(image, FLIPPED_AXES[flip_code]))
        assert_same(cloom.transpose(image), image.swapaxes(0, 1))
        assert_same(cloom.rotate(image, rotate_code), np.rot90(image, TURNS[rotate_code]))
        assert_same(cloom.repeat(image, 2, 3), np.tile(image, (2, 3, 1)[: image.ndim]))
        assert_same(cloom.hconcat(image, other), np.hstack([image, other]))
        assert_same(cloom.vconcat(image, other), np.vstack([image, other]))


def test_codes_mean_what_they_do_in_opencv():
    image = noise((7, 5), 3).copy()
    for code in FLIPPED_AXES:
        assert_same(cloom.flip(image, code), cv2.flip(image, code))
    assert_same(cloom.rotate(image, "clockwise"), cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE))


@meets("copy_make_border", "crop")
@cover(type=types_of("crop"), channels=CHANNELS, border_type=BORDERS, schedule=[None])
def test_copy_make_border_and_crop(type, channels, border_type):
    for size in SIZES:
        image = noise(size, channels, type).copy()
        # OpenCV's binding cuts i64 to 32 bits, so it gets the same samples in f64.
        image = image >> 12 if type == "i64" else image
        padded = cloom.copy_make_border(image, 3, 0, 11, 2, border_type, [5, 6, 7, 8][:channels])
        expected = cv2.copyMakeBorder(
            reference.widened(image), 3, 0, 11, 2, reference.border_type(border_type), value=(5, 6, 7, 8)
        ).astype(image.dtype)
        assert_same(padded, expected)
        assert_same(cloom.crop(padded, 9, 1, size[0] + 3, 2), expected[1:3, 9 : size[0] + 12])


@pytest.mark.parametrize("ksize", [3, 13])
def test_a_crop_is_its_own_image(ksize):
    framed = np.pad(np.zeros((3, 3), np.uint8), 1, constant_values=90)
    assert_same(cloom.box_blur(cloom.crop(framed, 1, 1, 3, 3), ksize), np.zeros((3, 3), np.uint8))


def test_a_pipeline_names_the_planes():
    image = noise((7, 5), 3)
    assert_same(cloom.Pipeline("r, g, b = split; b | merge(g, r)")(image), image[..., ::-1])
