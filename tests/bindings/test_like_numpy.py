"""Images behave as NumPy's arrays do where they can, and calls may be spelled as OpenCV's are."""

import copy
import io
import pickle

import cv2
import numpy as np
import pytest
from PIL import Image
from samples import noise

import cloom

PHOTO = noise((37, 23), 3)
KEYS = np.s_[3:20, 5:-4], np.s_[::-1], np.s_[::-1, ::-1, ::-1], np.s_[..., 1], np.s_[:, :, :2], np.s_[:]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_common_slices_fuse(key):
    part = cloom.Image(PHOTO)[key]
    assert len(cloom.explain(cloom.negate(part))) == 1
    assert np.array_equal(part, PHOTO[key])


@pytest.mark.parametrize(
    ("shape", "key"),
    [
        ((23, 37, 3), np.s_[::2, 1::3]),
        ((23, 37, 3), np.s_[20:3:-1, 9:1:-1]),
        ((23, 37, 3), -2),
        ((23, 37, 3), np.s_[4, 5, 1]),
        ((23, 37, 3), np.s_[None, ..., 1:2]),
        ((23, 37), np.s_[:, 3]),
        ((23, 37), np.s_[5:5]),
        ((9,), np.s_[::-2]),
        ((2, 9, 8, 3), 1),
        ((2, 3, 5, 6, 7), np.s_[:, 1, ::-2, ..., 2:]),
    ],
    ids=str,
)
def test_any_slice(shape, key):
    array = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert np.array_equal(cloom.Image(array)[key], array[key])


def test_masks_and_indices():
    rows, image = np.float32(noise((3, 20))), cloom.Image(PHOTO)
    points = cloom.Image(rows)
    for ours, theirs in [
        (points[:, :1] > 99, rows[:, 0] > 99),
        (rows[:, 1] > 99,) * 2,
        ([4, -1, 4],) * 2,
        ([], []),
    ]:
        assert isinstance(points[ours], cloom.Image)
        assert np.array_equal(points[ours], rows[theirs])
    assert np.array_equal(image[image > 200], PHOTO[PHOTO > 200])
    assert np.array_equal(image[image[..., 0] > 200], PHOTO[PHOTO[..., 0] > 200])


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (23, "out of bounds"),
        (np.s_[0, 0, 0, 0], "3 axes"),
        (np.s_[:0], "only a list may be empty"),
        ([0.5], "must be a mask"),
    ],
)
def test_wrong_indices(key, message):
    with pytest.raises(IndexError, match=message):
        cloom.Image(PHOTO)[key]


def test_what_an_array_has():
    image = cloom.Image(PHOTO)
    assert (len(image), image.ndim, image.size) == (23, 3, PHOTO.size)
    assert np.array_equal(list(image), PHOTO)
    assert np.array_equal(image.astype(np.float32) / 2, PHOTO / 2)
    assert image.astype("uint16").dtype == np.uint16
    assert float(cloom.mean(image[..., 0])) == pytest.approx(PHOTO[..., 0].mean())
    assert int(image[1, 2, 0]) == PHOTO[1, 2, 0]
    for other in (pickle.loads(pickle.dumps(cloom.negate(image))), copy.deepcopy(cloom.negate(image))):
        assert isinstance(other, cloom.Image)
        assert np.array_equal(other, 255 - PHOTO)
    with pytest.raises(cloom.UsageError, match="one sample"):
        float(image)
    with pytest.raises(TypeError, match="select or paste"):
        image[0] = 1


def test_a_statistic_shows_its_values():
    assert repr(cloom.sum(np.uint8([[[1, 2, 3]] * 2]))) == "<cloom.Image (3,) i64 [2, 4, 6]>"
    assert repr(cloom.Image(PHOTO)) == "<cloom.Image (23, 37, 3) u8>"


def test_dividing_integers_by_their_white_warns():
    with pytest.warns(UserWarning, match="astype") as caught:
        result = cloom.Image(PHOTO) / 255
    assert caught[0].filename == __file__
    assert np.array_equal(result, PHOTO > 127)


def test_pillow_and_notebooks():
    photo = Image.fromarray(PHOTO)
    assert cloom.negate(cloom.negate(photo)).to_pillow() == photo
    for mode in ("P", "CMYK", "YCbCr"):
        assert np.array_equal(cloom.from_pillow(photo.convert(mode)), photo.convert(mode).convert("RGB"))
        with pytest.warns(UserWarning, match="from_pillow"):
            assert np.array_equal(cloom.Image(photo.convert(mode)), photo.convert(mode))
    assert cloom.from_pillow(photo.convert("LA")).shape == (23, 37, 4)
    assert np.unique(cloom.from_pillow(photo.convert("1"))).tolist() == [0, 255]
    for image in (PHOTO, np.float32(PHOTO / 255)):
        assert np.array_equal(Image.open(io.BytesIO(cloom.Image(image)._repr_png_())), PHOTO)
    assert cloom.mean(PHOTO)._repr_png_() is None


def test_opencvs_spellings():
    kernel = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 5))
    assert np.array_equal(
        cloom.resize(PHOTO, (20, 9), "nearest"), cv2.resize(PHOTO, (20, 9), interpolation=cv2.INTER_NEAREST)
    )
    assert cloom.resize(PHOTO, dsize=(20, 9)).shape == (9, 20, 3)
    assert np.array_equal(cloom.erode(PHOTO, kernel, iterations=2), cv2.erode(PHOTO, kernel, iterations=2))
    assert np.array_equal(cloom.dilate(PHOTO, kernel=kernel), cv2.dilate(PHOTO, kernel))
    assert np.array_equal(
        cloom.morphology_ex(PHOTO, "open", kernel), cv2.morphologyEx(PHOTO, cv2.MORPH_OPEN, kernel)
    )
    assert np.array_equal(
        cloom.hconcat([PHOTO, PHOTO[:, :5], PHOTO]), np.hstack([PHOTO, PHOTO[:, :5], PHOTO])
    )
    assert np.array_equal(cloom.vconcat([PHOTO]), PHOTO)
    assert np.array_equal(cloom.merge(cloom.split(PHOTO)[::-1]), PHOTO[..., ::-1])
