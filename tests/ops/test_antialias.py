"""Resizing as Pillow does, and batches from pictures of many sizes."""

import numpy as np
import pytest
from declarations import meets
from mock_driver import mock
from PIL import Image
from programs import in_a_process
from samples import noise

import cloom

pytestmark = pytest.mark.parity
FILTERS = {"linear": Image.BILINEAR, "cubic": Image.BICUBIC, "lanczos": Image.LANCZOS, "area": Image.BOX}
CHANGES = [
    ((1, 1), (5, 3)),
    ((7, 5), (1, 1)),
    ((37, 23), (80, 51)),
    ((531, 170), (287, 46)),
    ((64, 40), (64, 9)),
    ((9, 700), (31, 3)),
    ((400, 321), (350, 220)),
    ((400, 320), (350, 220)),
]


def in_pillow(image, size, interpolation):
    def resized(array):
        return np.asarray(Image.fromarray(np.ascontiguousarray(array)).resize(size, FILTERS[interpolation]))

    if image.ndim == 2 or (image.dtype == np.uint8 and image.shape[2] > 2):
        return resized(image)
    return np.dstack([resized(image[..., c]) for c in range(image.shape[2])])


@meets("resize")
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("interpolation", FILTERS)
def test_bytes_are_pillows(interpolation, channels):
    for size, new_size in CHANGES:
        image = noise(size, channels)
        assert np.array_equal(
            cloom.resize(image, *new_size, interpolation, True), in_pillow(image, new_size, interpolation)
        ), size


@pytest.mark.parametrize(("type", "channels", "within"), [("f32", 3, 2e-6), ("u16", 1, 0.52)])
def test_other_types_are_worked_out_in_floats(type, channels, within):
    for size, new_size in CHANGES:
        image = noise(size, channels, type)
        expected = in_pillow(np.float32(image), new_size, "linear")
        assert np.abs(np.asarray(cloom.resize(image, *new_size, antialias=True)) - expected).max() <= within


@pytest.mark.parametrize("on_device", [False, True])
def test_a_batch_of_crops_takes_one_launch(on_device):
    pictures = [noise(size, 3) for size in [(131, 70), (20, 300), (48, 32), (1, 1)]]
    boxes, flips = (
        [[10, 5, 100, 60], [0, 100, 20, 200], [0, 0, 48, 32], [0, 0, 1, 1]],
        [True, False, True, False],
    )
    expected = [
        in_pillow(each[y : y + height, x : x + width], (48, 32), "cubic")[:, :: -1 if flip else 1]
        for each, (x, y, width, height), flip in zip(pictures, boxes, flips, strict=True)
    ]
    given = [cloom.Image(each) if on_device else each for each in pictures]
    before = cloom.counters().kernels_launched
    assert np.array_equal(cloom.stack_resized(given, (48, 32), "cubic", boxes=boxes, flips=flips), expected)
    assert cloom.counters().kernels_launched == before + 1
    assert np.array_equal(cloom.stack_resized(given[:1], 9), [in_pillow(pictures[0], (9, 9), "linear")])


def test_a_batch_of_one_size():
    batch = np.stack([noise((37, 23), 3, seed=seed) for seed in range(2)])
    assert np.array_equal(cloom.resize(batch, 9, 8, antialias=True), cloom.stack_resized(batch, (9, 8)))


def with_a_gpus_tiles():
    test_bytes_are_pillows("lanczos", 3)
    test_a_batch_of_crops_takes_one_launch(True)


def test_a_gpus_tiles():
    in_a_process(with_a_gpus_tiles, CLOOM_DEBUG="no_cache,patch")


def with_a_gpus_loads():
    for channels in (1, 2, 3, 4):
        test_bytes_are_pillows("cubic", channels)
    test_a_batch_of_crops_takes_one_launch(False)


def test_a_gpus_loads():
    in_a_process(with_a_gpus_loads, **mock("tesla"))


def test_under_oclgrind(oclgrind):
    in_a_process(test_a_batch_of_crops_takes_one_launch, False, **oclgrind)


GRAY = noise((9, 9))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.resize(GRAY, 3, 3, "lanczos"), "needs antialias=true"),
        (lambda: cloom.resize(GRAY, 3, 3, "lanczos4", True), "linear, cubic, lanczos or area"),
        (lambda: cloom.resize(np.int32(GRAY), 3, 3, antialias=True), "cannot hold i32"),
        (lambda: cloom.stack_resized([], 3), "stack_resized: there are no pictures"),
        (lambda: cloom.stack_resized([GRAY], 0), "stack_resized: size must be at least 1"),
        (lambda: cloom.stack_resized([GRAY], (1, 2, 3)), "a width and a height"),
        (lambda: cloom.stack_resized([GRAY, noise((9, 9), 3)], 3), "picture 1 is 9x9, 3 channels"),
        (lambda: cloom.stack_resized([GRAY], 3, boxes=[[1, 0, 9, 9]]), "must lie inside picture 0"),
        (lambda: cloom.stack_resized([GRAY], 3, boxes=[[0.5, 0, 3, 3]]), "whole numbers"),
        (lambda: cloom.stack_resized([GRAY], 3, flips=[1, 0]), "1 pictures, but 2 flips"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        call()
