import math

import cv2
import numpy as np
import pytest
from declarations import meets
from reference import assert_same
from samples import CHANNELS, DTYPES, PICTURE_TYPES, SIZES, cover, noise

import cloom

pytestmark = pytest.mark.parity

# Large enough for partial results to be folded twice on a GPU.
LARGE = (1031, 517)


def planes(image):
    return np.atleast_3d(image).transpose(2, 0, 1)


@meets("sum")
@cover(type=list(DTYPES), channels=CHANNELS, schedule=[None])
def test_sum(type, channels):
    for size in [*SIZES, LARGE]:
        image = noise(size, channels, type)
        result = np.asarray(cloom.sum(image))
        if image.dtype.kind == "f":
            assert result.dtype == np.float64
            np.testing.assert_allclose(result, [math.fsum(plane.flat) for plane in planes(image)], rtol=1e-12)
        else:
            assert_same(result, planes(image).sum(axis=(1, 2), dtype=np.int64))
        if type in ("u8", "i16"):
            assert result.tolist() == list(cv2.sumElems(image.copy())[:channels])


@meets("min_max")
@cover(type=list(DTYPES), channels=CHANNELS, schedule=[None])
def test_min_max(type, channels):
    for size in [*SIZES, LARGE]:
        image = noise(size, channels, type)
        if image.dtype.kind != "f":
            image = (
                np.random.default_rng(0).permuted(image // 2)
                + np.arange(size[1], dtype=np.uint8).reshape(-1, *[1] * (image.ndim - 1)).astype(image.dtype)
                % 50
            )
        least, greatest = cloom.min_max(image)
        assert_same(least, planes(image).min(axis=(1, 2)))
        assert_same(greatest, planes(image).max(axis=(1, 2)))


def test_min_max_of_white_and_of_nan():
    assert [np.asarray(each).tolist() for each in cloom.min_max(np.full((5, 5), 255, np.uint8))] == [
        [255],
        [255],
    ]
    assert [np.asarray(each).tolist() for each in cloom.min_max(np.float32([np.nan, 2, -1, np.nan]))] == [
        [-1],
        [2],
    ]


@meets("histogram")
@cover(type=PICTURE_TYPES, channels=CHANNELS, schedule=[None])
def test_histogram(type, channels):
    for size in [*SIZES, LARGE]:
        image = noise(size, channels, type)
        spans = (
            [(7, -0.5, 1.25), (5000, 0, 1)]
            if image.dtype.kind == "f"
            else [(256, 0, 256), (10, 3, 100), (5000, -64, 2**31), (13, -5, 99), (65536, 0, 65536)]
        )
        for bins, low, high in spans:
            if type in ("u8", "u16", "f32"):
                counts = [
                    cv2.calcHist([plane.copy()], [0], None, [bins], [low, high]).ravel()
                    for plane in planes(image)
                ]
            else:
                inside = [
                    plane[(plane >= low) & (plane < high)] for plane in planes(image).astype(np.float64)
                ]
                density = bins / (high - low)
                counts = [
                    np.bincount(np.floor(each * density - low * density).astype(int), minlength=bins)
                    for each in inside
                ]
            expected = np.stack(counts, -1).astype(np.int64)
            assert_same(cloom.histogram(image, bins, low, high), expected if channels > 1 else expected[:, 0])


@pytest.mark.parametrize(
    ("type", "bins", "low", "high"),
    [("f32", 61, -0.3, 7), ("f32", 100, 1e6, 1e6 + 3), ("u16", 700, 5, 1000), ("u16", 90, 3, 20)],
)
def test_samples_beside_each_edge_of_a_histogram(type, bins, low, high):
    edges = np.linspace(low, high, bins + 1, dtype=np.float32)
    beside = np.hstack([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])
    samples = beside if type == "f32" else np.arange(high + 2, dtype=np.uint16)
    inside, density = samples.astype(float), bins / (high - low)
    inside = inside[(inside >= low) & (inside < high)]
    found = np.floor(inside * density - low * density).astype(int).clip(0, bins - 1)
    assert_same(cloom.histogram(samples, bins, low, high), np.bincount(found, minlength=bins))


def test_histogram_spans_the_type_by_default():
    assert np.asarray(cloom.histogram(np.uint8([0, 127, 128, 255]), 2)).tolist() == [2, 2]
    assert np.asarray(cloom.histogram(np.int16([-32768, -1, 32767]), 2)).tolist() == [2, 1]
    assert np.asarray(cloom.histogram(np.float32([0, 0.5, 1, 1.1, -0.1, np.nan]), 2)).tolist() == [1, 2]


@meets("equalize_hist", type="u8")
@cover(schedule=[None, "other"])
def test_equalize_hist():
    for size in [*SIZES, LARGE]:
        for image in (noise(size), noise(size) // 5 + 30, np.full(size[::-1], 9, np.uint8)):
            assert_same(cloom.equalize_hist(image), cv2.equalizeHist(image.copy()))


def test_a_batch_has_statistics_for_each_image():
    batch = np.stack([noise((37, 23), 3, seed=seed) // (seed + 1) for seed in range(3)])
    assert_same(cloom.sum(batch), batch.sum(axis=(1, 2), dtype=np.int64))
    gray = batch[..., :1]
    assert_same(
        cloom.equalize_hist(gray), np.stack([cv2.equalizeHist(each.copy()) for each in gray])[..., None]
    )
