import cv2
import numpy as np
import pytest
from bounds import Together, check, types_of
from declarations import meets
from reference import (
    DEPTHS,
    narrow,
    widened,
)
from samples import (
    ARRAY_SIZES,
    CHANNELS,
    DTYPES,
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


def measured(size, channels, type):
    """Noise, but in i64 only of so many bits that a sum fits, and that OpenCV's doubles hold each sample."""
    image = noise(size, channels, type).copy()
    return image >> 24 if type == "i64" else image


@meets("mean", "mean_std_dev")
@cover(type=types_of("mean"), channels=CHANNELS, masked=[True, False], schedule=[None])
def test_mean_and_deviation(type, channels, masked):
    for size in MEASURED_SIZES:
        image, mask = measured(size, channels, type), mask_for(size) if masked else None
        source, top = widened(image), 2**39 if type == "i64" else white(image.dtype)
        check("mean", cloom.mean(image, mask), np.float64(cv2.mean(source, mask)[:channels]), top)
        if type in types_of("mean_std_dev"):
            for ours, theirs in zip(
                cloom.mean_std_dev(image, mask), cv2.meanStdDev(source, mask=mask), strict=True
            ):
                check("mean_std_dev", ours, theirs.ravel(), top)


def test_a_small_deviation_of_a_large_mean():
    image = np.full((1024, 1024), 200, np.uint8)
    image[::2, ::2] = 201
    mean, deviation = (np.asarray(each).item() for each in cloom.mean_std_dev(image))
    assert (mean, round(deviation, 7)) == (200.25, 0.4330127)


@meets("min_max_loc", "count_non_zero")
@cover(type=types_of("min_max_loc"), masked=[True, False], schedule=[None])
def test_extremes_with_their_places_and_counts(type, masked):
    for size in MEASURED_SIZES:
        image, mask = measured(size, 1, type), mask_for(size) if masked else None
        low, high, low_place, high_place = (
            np.asarray(each).tolist() for each in cloom.min_max_loc(image, mask)
        )
        assert (*low, *high, tuple(low_place), tuple(high_place)) == cv2.minMaxLoc(widened(image), mask)
        assert np.asarray(cloom.count_non_zero(image)).tolist() == [cv2.countNonZero(widened(image))]


def test_white_has_both_extremes_at_the_origin_and_an_empty_mask_has_none():
    image = np.full((5, 5), 255, np.uint8)
    assert [np.asarray(each).tolist() for each in cloom.min_max_loc(image)] == [[255], [255], [0, 0], [0, 0]]
    assert np.asarray(cloom.min_max_loc(image, 0 * image)[2]).tolist() == [-1, -1]
    assert np.asarray(cloom.mean(image, 0 * image)).tolist() == [0]


@pytest.mark.parametrize("type", ["u1", "i2", "f4", "f8"])
@pytest.mark.parametrize("schedule", [None, "other"])
def test_the_first_of_equal_extremes_is_found_under_the_mask_in_each_image(type):
    images, masks = np.full((2, 40, 4099, 1), 5, type), np.ones((2, 40, 4099, 1), np.uint8)
    images[0, [3, 3, 30], [4098, 7, 0]], images[1, [39, 39], [2048, 4098]] = 9, 1
    masks[0, 3, 7] = masks[1, 0] = 0
    found = [np.asarray(each).tolist() for each in cloom.min_max_loc(images, masks)]
    assert found == [[[5], [1]], [[9], [5]], [[0, 0], [2048, 39]], [[4098, 3], [0, 1]]]


@pytest.mark.parametrize("schedule", [None, "other"])
def test_extremes_of_floats_leave_out_nan_and_take_both_zeros_alike():
    def found(row):
        return [np.asarray(each).tolist() for each in cloom.min_max_loc(np.float32([row]))]

    assert found([np.nan, 0.0, -0.0, np.inf, -np.nan, np.inf]) == [[0], [np.inf], [1, 0], [3, 0]]
    assert found([-2, -1, -3, np.nan]) == [[-3], [-1], [2, 0], [1, 0]]
    assert found([np.nan] * 9) == [[np.inf], [-np.inf], [-1, -1], [-1, -1]]


@meets("norm")
@cover(
    norm_type=list(NORMS)[:4],
    type=types_of("norm"),
    channels=CHANNELS,
    masked=[True, False],
    two=[True, False],
    schedule=[None],
)
def test_norm(norm_type, type, channels, masked, two):
    for size in MEASURED_SIZES:
        a, b = (noise(size, channels, type, seed).copy() for seed in (0, 1))
        mask = np.uint8(mask_for(size) > 0) * 255 if masked else None
        images = (a, b) if two else (a,)
        # Some of OpenCV's sums of 16-bit samples overflow.
        expected = cv2.norm(
            *(each if type == "u8" else np.float64(each) for each in images),
            normType=NORMS.get(norm_type, cv2.NORM_HAMMING),
            mask=mask,
        )
        check("norm", cloom.norm(a, norm_type, mask, b if two else None), np.float64([expected]))


@meets("norm", norm_type="hamming")
@cover(masked=[True, False], two=[True, False], schedule=[None])
def test_the_hamming_norm(masked, two):
    test_norm("hamming", "u8", 1, masked, two)


@meets("normalize")
@cover(
    norm_type=["minmax", "l2", "l1", "inf"],
    type_and_target=[
        *((type, type) for type in ["u8", "u32", "i32", "f16", "f64"]),
        *[("f32", "u8"), ("i16", "f32"), ("i8", "i16"), ("u16", "i8"), ("u8", "u16")],
    ],
    channels=[1, 3],
    masked=[True, False],
)
def test_normalize(norm_type, type, target, channels, masked):
    for size in ARRAY_SIZES:
        image = picture(size, channels, type)
        mask = mask_for(size) if masked and channels == 1 else None
        alpha = {"l1": 50 * image.size, "l2": 100 * image.size**0.5}.get(norm_type, 240)
        source = image if type in DEPTHS else np.float64(image)
        expected = cv2.normalize(source, None, alpha, 10, NORMS[norm_type], DEPTHS.get(target, -1), mask)
        result = cloom.normalize(image, alpha, 10, norm_type, target, mask)
        check("normalize", result, narrow(expected, DTYPES[target]))


@meets("reduce")
@cover(
    rtype_and_type_and_target=[
        *[("sum", "u8", "i32"), ("sum", "i8", "i16"), ("sum", "u16", "u32"), ("sum", "f16", "f32")],
        *[("sum2", "i16", "i64"), ("sum2", "f32", "f32"), ("avg", "u8", "u8"), ("avg", "i32", "f64")],
        *[("max", "u32", "u16"), ("max", "f64", "f16"), ("min", "i8", "i8")],
    ],
    channels=CHANNELS,
    dim=[0, 1],
    schedule=[None],
)
def test_reduce(rtype, type, target, channels, dim):
    for size in MEASURED_SIZES:
        image = noise(size, channels, type).copy()
        expected = cv2.reduce(np.float64(image), dim, getattr(cv2, f"REDUCE_{rtype.upper()}"))
        check(
            "reduce",
            cloom.reduce(image, dim, rtype, target),
            narrow(expected, DTYPES[target]),
            2,
            rtype=rtype,
        )


@meets("integral")
@cover(
    type_and_target_and_squares=[
        *[("u8", "i32", False), ("u8", "f32", False), ("u16", "i64", False), ("i16", "f64", True)],
        *[("f32", "f32", False), ("f64", "f64", False)],
    ],
    channels=CHANNELS,
    schedule=[None],
)
def test_integral(type, target, squares, channels):
    for size in SIZES:
        image = noise(size, channels, type).copy()
        expected = cv2.integral2(image, sdepth=DEPTHS.get(target, cv2.CV_64F), sqdepth=cv2.CV_64F)[squares]
        check("integral", cloom.integral(image, target, squares), expected.astype(DTYPES[target]))


@meets("moments")
@cover(type=types_of("moments"), binary=[False, False, True], schedule=[None])
def test_moments(type, binary):
    for size in [(16, 16), (37, 23), (131, 70)]:
        image = picture(size, 1, type) * (mask_for(size) > 0)
        expected = list(cv2.moments(widened(image), binary).values())
        np.testing.assert_allclose(cloom.moments(image, binary), expected, rtol=2e-6)


@cover(type=["u8", "u16", "f32"], schedule=[None])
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


@meets("back_project", type=types_of("back_project"))
def test_back_projection_of_each_type():
    counts = np.arange(14) * 13 + 1
    with Together() as expect:
        for type in types_of("back_project"):
            image = noise((37, 23), 1, type)
            # Each bin is a power of two wide, so no sample's bin depends on rounding.
            width = (white(image.dtype) + (image.dtype.kind != "f")) / 16
            bins = np.floor(np.float64(image) / width).astype(int) - 1
            expected = np.where((bins >= 0) & (bins < 14), counts[bins.clip(0, 13)] * 0.75, 0)
            result = cloom.back_project(image, counts, width, 15 * width, 0.75)
            expect("back_project", result, narrow(expected, image.dtype))


@cover()
def test_a_statistic_feeds_the_next_step_on_the_device():
    batch = np.stack([picture((37, 23), 3, seed=seed) // (seed + 1) for seed in range(3)])
    centred = cloom.Pipeline("m = mean; in | subtract(m, f32)")(batch)
    assert [kernel.steps for kernel in cloom.explain(centred)] == [["mean"], ["mean"], ["subtract"]]
    check("subtract", centred, np.float32(batch - batch.mean(axis=(1, 2), keepdims=True)), 255)
