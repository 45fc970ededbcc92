import cv2
import numpy as np
import pytest
from bounds import check
from reference import (
    DEPTHS,
    narrow,
)
from samples import (
    ARRAY_SIZES,
    CHANNELS,
    DTYPES,
    OPENCV_TYPES,
    SIZES,
    cover,
    mask_for,
    noise,
    picture,
    white,
)

import cloom

pytestmark = pytest.mark.parity


# Large enough for partial results to be folded twice on a GPU.
MEASURED_SIZES = [*SIZES, (1031, 517)]
NORMS = {
    "l2": cv2.NORM_L2,
    "l1": cv2.NORM_L1,
    "inf": cv2.NORM_INF,
    "l2sqr": cv2.NORM_L2SQR,
    "minmax": cv2.NORM_MINMAX,
}


@cover(3, type=OPENCV_TYPES, channels=CHANNELS, masked=[True, False], schedule=[None])
def test_mean_and_deviation(type, channels, masked):
    for size in MEASURED_SIZES:
        image, mask = noise(size, channels, type).copy(), mask_for(size) if masked else None
        top = white(image.dtype)
        check("mean", cloom.mean(image, mask), np.float64(cv2.mean(image, mask)[:channels]), top)
        for ours, theirs in zip(
            cloom.mean_std_dev(image, mask), cv2.meanStdDev(image, mask=mask), strict=True
        ):
            check("mean_std_dev", ours, theirs.ravel(), top)


def test_a_small_deviation_of_a_large_mean():
    image = np.full((1024, 1024), 200, np.uint8)
    image[::2, ::2] = 201
    mean, deviation = (np.asarray(each).item() for each in cloom.mean_std_dev(image))
    assert (mean, round(deviation, 7)) == (200.25, 0.4330127)


@cover(2, type=OPENCV_TYPES, masked=[True, False], schedule=[None])
def test_extremes_with_their_places_and_counts(type, masked):
    for size in MEASURED_SIZES:
        image, mask = noise(size, 1, type).copy(), mask_for(size) if masked else None
        low, high, low_place, high_place = (
            np.asarray(each).tolist() for each in cloom.min_max_loc(image, mask)
        )
        assert (*low, *high, tuple(low_place), tuple(high_place)) == cv2.minMaxLoc(image, mask)
        assert np.asarray(cloom.count_non_zero(image)).tolist() == [cv2.countNonZero(image)]


def test_white_has_both_extremes_at_the_origin_and_an_empty_mask_has_none():
    image = np.full((5, 5), 255, np.uint8)
    assert [np.asarray(each).tolist() for each in cloom.min_max_loc(image)] == [[255], [255], [0, 0], [0, 0]]
    assert np.asarray(cloom.min_max_loc(image, 0 * image)[2]).tolist() == [-1, -1]
    assert np.asarray(cloom.mean(image, 0 * image)).tolist() == [0]


@cover(
    kind=[*list(NORMS)[:4], "hamming"],
    type=OPENCV_TYPES,
    channels=CHANNELS,
    masked=[True, False],
    two=[True, False],
    schedule=[None],
)
def test_norm(kind, type, channels, masked, two):
    if kind == "hamming":
        type, channels = "u8", 1
    for size in MEASURED_SIZES:
        a, b = (noise(size, channels, type, seed).copy() for seed in (0, 1))
        mask = np.uint8(mask_for(size) > 0) * 255 if masked else None
        images = (a, b) if two else (a,)
        # Some of OpenCV's sums of 16-bit samples overflow.
        expected = cv2.norm(
            *(each if type == "u8" else np.float64(each) for each in images),
            normType=NORMS.get(kind, cv2.NORM_HAMMING),
            mask=mask,
        )
        check("norm", cloom.norm(a, kind, mask, b if two else None), np.float64([expected]))


@cover(
    3,
    kind=["minmax", "l2", "l1", "inf"],
    types=[("u8", "u8"), ("f32", "u8"), ("i16", "f32"), ("f64", "f64")],
    channels=[1, 3],
    masked=[True, False],
)
def test_normalize(kind, types, channels, masked):
    for size in ARRAY_SIZES:
        image = picture(size, channels, types[0])
        mask = mask_for(size) if masked and channels == 1 else None
        alpha = {"l1": 50 * image.size, "l2": 100 * image.size**0.5}.get(kind, 240)
        expected = cv2.normalize(image, None, alpha, 10, NORMS[kind], DEPTHS[types[1]], mask)
        check("normalize", cloom.normalize(image, alpha, 10, kind, types[1], mask), expected)


@cover(
    rtype=["sum", "avg", "max", "min", "sum2"],
    type=["u8", "i16", "f32"],
    channels=CHANNELS,
    dim=[0, 1],
    schedule=[None],
)
def test_reduce(rtype, type, channels, dim):
    target = type if rtype in ("avg", "max", "min") else "i32" if type == "u8" else "f32"
    for size in MEASURED_SIZES:
        image = noise(size, channels, type).copy()
        depth = cv2.CV_64F if rtype in ("sum", "avg", "sum2") else -1
        expected = cv2.reduce(image, dim, getattr(cv2, f"REDUCE_{rtype.upper()}"), dtype=depth)
        check(
            "reduce",
            cloom.reduce(image, dim, rtype, target),
            narrow(expected, DTYPES[target]),
            2,
            rtype=rtype,
        )


@cover(
    2,
    types=[("u8", "i32"), ("u8", "f32"), ("u16", "f64"), ("f32", "f32")],
    channels=CHANNELS,
    squares=[False, True],
    schedule=[None],
)
def test_integral(types, channels, squares):
    target = "f64" if squares else types[1]
    for size in SIZES:
        image = noise(size, channels, types[0]).copy()
        expected = cv2.integral2(image, sdepth=DEPTHS[types[1]], sqdepth=cv2.CV_64F)[squares]
        check("integral", cloom.integral(image, target, squares), expected)


@cover(2, type=OPENCV_TYPES, binary=[False, True], schedule=[None])
def test_moments(type, binary):
    for size in [(16, 16), (37, 23), (131, 70)]:
        image = picture(size, 1, type) * (mask_for(size) > 0)
        expected = list(cv2.moments(image, binary).values())
        np.testing.assert_allclose(cloom.moments(image, binary), expected, rtol=2e-6)


@cover(2, type=["u8", "u16", "f32"], schedule=[None])
def test_masked_sums_histograms_and_back_projection(type):
    for size in ARRAY_SIZES:
        image, mask = noise(size, 1, type).copy(), mask_for(size)
        span = [0, 1] if type == "f32" else [16, 240 * (white(image.dtype) // 255)]
        counts = cloom.histogram(image, 14, *span, mask)
        expected = cv2.calcHist([image], [0], mask, [14], span)
        check("histogram", counts, expected.ravel().astype(np.int64))
        check(
            "back_project",
            cloom.back_project(image, counts, *span, 0.75),
            cv2.calcBackProject([image], [0], expected, span, 0.75),
        )
        check(
            "sum",
            cloom.sum(image, mask),
            image[mask > 0].sum(keepdims=True, dtype=np.float64 if type == "f32" else np.int64),
        )


@cover()
def test_a_statistic_feeds_the_next_step_on_the_device():
    batch = np.stack([picture((37, 23), 3, seed=seed) // (seed + 1) for seed in range(3)])
    centred = cloom.Pipeline("m = mean; in | subtract(m, f32)")(batch)
    assert [kernel.steps for kernel in cloom.explain(centred)] == [["mean"], ["mean"], ["subtract"]]
    check("subtract", centred, np.float32(batch - batch.mean(axis=(1, 2), keepdims=True)), 255)
