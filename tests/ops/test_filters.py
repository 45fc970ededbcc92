import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from reference import DEPTHS, assert_same, correlate, narrow, outside, padded, widened, windowed, windows
from samples import (
    BORDERS,
    CHANNELS,
    DTYPES,
    OPENCV_TYPES,
    PICTURE_TYPES,
    SIZES,
    cover,
    noise,
    skip_on_llvmpipe,
)

import cloom

pytestmark = pytest.mark.parity


@meets("box_blur")
@cover(
    type=[*PICTURE_TYPES, "u8", "u8"],
    channels=CHANNELS,
    border=BORDERS,
    ksize=[(3, 3), (7, 7), (4, 2), (1, 5), (11, 12), (53, 35)],
)
def test_box_blur(type, channels, border, ksize):
    for size in SIZES:
        image = noise(size, channels, type)
        if type in ("u8", "f32"):
            expected = windowed(lambda a, b: cv2.blur(a, ksize, borderType=b), image, 27, border)
        else:
            total = windows(image, ksize, border).sum(axis=(-2, -1), dtype=np.longdouble)
            expected = narrow(total / (ksize[0] * ksize[1]), image.dtype)
        check(
            "box_blur",
            cloom.box_blur(image, ksize, **outside(border)),
            expected,
            2,
            area="odd" if ksize[0] * ksize[1] % 2 else "even",
        )


@meets("gaussian_blur")
@cover(
    type=[*PICTURE_TYPES, "u8", "u8", "u16"],
    channels=CHANNELS,
    border=BORDERS,
    bell=[
        ((3, 3), 0),
        ((5, 5), 0),
        ((7, 3), 0),
        ((9, 9), 0),
        ((1, 11), 0),
        ((5, 5), 1.7),
        ((0, 0), 2.2),
        ((51, 3), 9),
    ],
)
def test_gaussian_blur(type, channels, border, bell):
    ksize, sigma = bell
    for size in SIZES:
        image = noise(size, channels, type)
        source = image if type in OPENCV_TYPES else image.astype(np.float64)
        expected = windowed(lambda a, b: cv2.GaussianBlur(a, ksize, sigma, borderType=b), source, 26, border)
        result = cloom.gaussian_blur(image, ksize, sigma, **outside(border))
        check("gaussian_blur", result, narrow(expected, image.dtype), 2, src=type)


def test_gaussian_blur_keeps_white():
    image = np.full((16, 16), 65535, np.uint16)
    assert_same(cloom.gaussian_blur(image, 9), image)


@meets("median_blur")
@cover(type=PICTURE_TYPES[:-1], channels=CHANNELS, border=BORDERS, ksize=[1, 3, 5, 7, 9])
def test_median_blur(type, channels, border, ksize):
    for size in SIZES:
        image = noise(size, channels, type)
        if type == "u8" and channels != 2:
            expected = padded(lambda a: cv2.medianBlur(a, ksize), image, ksize // 2, border)
        else:
            ranked = np.sort(windows(image, (ksize, ksize), border).reshape(*image.shape, -1))
            expected = ranked[..., ksize * ksize // 2]
        assert_same(cloom.median_blur(image, ksize, **outside(border)), expected)


def test_median_blur_replicates_by_default():
    image = noise((37, 23))
    assert_same(cloom.median_blur(image, 5), cv2.medianBlur(image.copy(), 5))


@meets("erode", "dilate")
@cover(
    type=PICTURE_TYPES,
    channels=CHANNELS,
    border=[None, *BORDERS],
    shape_and_ksize=[
        *(("rect", ksize) for ksize in [(3, 3), (5, 5), (2, 4), (13, 34), (45, 11)]),
        *[("cross", (3, 5)), ("ellipse", (5, 5)), ("diamond", (3, 3))],
    ],
)
def test_morphology(type, channels, border, shape, ksize):
    element = cv2.getStructuringElement(getattr(cv2, f"MORPH_{shape.upper()}"), ksize)
    for size in SIZES:
        image = noise(size, channels, type)
        results = [ours(image, ksize, shape=shape, **outside(border)) for ours in (cloom.erode, cloom.dilate)]
        cloom.evaluate(*results)
        for result, theirs in zip(results, (cv2.erode, cv2.dilate), strict=True):
            if border is None:
                expected = theirs(widened(image), element)
            else:
                expected = windowed(
                    lambda a, b, f=theirs: f(a, element, borderType=b), widened(image), 23, border
                )
            assert_same(result, expected.astype(image.dtype))


def derivative(dx, dy, ksize):
    across, down = cv2.getDerivKernels(dx, dy, ksize, ktype=cv2.CV_64F)
    return down @ across.T


def check_linear(name, ours, theirs, weights, type, target, channels, border, scale, delta):
    for size in SIZES:
        image = noise(size, channels, type)
        gain = np.abs(weights).sum() * np.abs(image.astype(np.float64)).max()
        # OpenCV's sums overflow an int before they saturate.
        overflows = gain >= 2**31 and target != "f32"
        if not overflows and (type, target) in [
            ("u8", "u8"),
            ("u8", "i16"),
            ("u8", "f32"),
            ("u16", "u16"),
            ("i16", "i16"),
            ("f32", "f32"),
        ]:
            expected = windowed(
                lambda a, b: theirs(a, DEPTHS[target], scale=scale, delta=delta, borderType=b),
                image,
                6,
                border,
            )
        else:
            expected = narrow(correlate(image, weights, border) * scale + delta, DTYPES[target])
        # A scale, or a float on the way to an integer, takes f32 arithmetic.
        rounds = scale != 1 or image.dtype.kind == "f" or (type in ("u16", "i16") and gain > 2**24)
        result = ours(image, scale=scale, delta=delta, type=target, **outside(border))
        check(name, result, expected, gain, arithmetic="f32" if rounds else "whole")


CONVERSIONS = [(type, type) for type in PICTURE_TYPES] + [("u8", "i16"), ("u8", "f32"), ("f32", "u8")]


@meets("sobel")
@cover(
    type_and_target=CONVERSIONS,
    channels=CHANNELS,
    border=BORDERS,
    shape=[(1, 0, 3), (0, 1, 3), (1, 1, 5), (2, 0, 1), (0, 1, -1), (2, 1, 7), (1, 0, 11)],
    gain=[(1, 0), (0.25, 9)],
)
def test_sobel(type, target, channels, border, shape, gain):
    dx, dy, ksize = shape
    check_linear(
        "sobel",
        lambda image, **rest: cloom.sobel(image, dx, dy, ksize, **rest),
        lambda image, depth, **rest: cv2.Sobel(image, depth, dx, dy, ksize=ksize, **rest),
        derivative(dx, dy, ksize),
        type,
        target,
        channels,
        border,
        *gain,
    )


@meets("laplacian")
@cover(
    type_and_target=CONVERSIONS,
    channels=CHANNELS,
    border=BORDERS,
    ksize=[1, 3, 5, 7],
    gain=[(1, 0), (0.25, 9)],
)
def test_laplacian(type, target, channels, border, ksize, gain):
    cross = [[0, 1, 0], [1, -4, 1], [0, 1, 0]]
    check_linear(
        "laplacian",
        lambda image, **rest: cloom.laplacian(image, ksize, **rest),
        lambda image, depth, **rest: cv2.Laplacian(image, depth, ksize=ksize, **rest),
        cross if ksize == 1 else derivative(2, 0, ksize) + derivative(0, 2, ksize),
        type,
        target,
        channels,
        border,
        *gain,
    )


@meets("sobel_magnitude")
@cover(type=PICTURE_TYPES, channels=CHANNELS, border=BORDERS)
def test_sobel_magnitude(type, channels, border):
    def magnitude(image, border_type):
        return sum(
            np.abs(cv2.Sobel(image, cv2.CV_64F, *order, borderType=border_type)) for order in ((1, 0), (0, 1))
        )

    for size in SIZES:
        image = noise(size, channels, type)
        expected = narrow(windowed(magnitude, image.astype(np.float64), 1, border), image.dtype)
        check("sobel_magnitude", cloom.sobel_magnitude(image, **outside(border)), expected, 16)


@meets("scharr")
@cover(type_and_target=CONVERSIONS[:-2], channels=CHANNELS, border=BORDERS, order=[(1, 0), (0, 1)])
def test_scharr(type, target, channels, border, order):
    check_linear(
        "scharr",
        lambda image, **rest: cloom.scharr(image, *order, **rest),
        lambda image, depth, **rest: cv2.Scharr(image, depth, *order, **rest),
        derivative(*order, -1),
        type,
        target,
        channels,
        border,
        1,
        3,
    )


@cover(schedule=[None], type=["u8", "f32"], sigmas=[(50, 0), (0.8, 2.5)])
def test_gaussian_blur_with_a_large_sigma_and_with_two(type, sigmas):
    image = noise((131, 70), 3, type).copy()
    check(
        "gaussian_blur",
        cloom.gaussian_blur(image, 0, *sigmas),
        cv2.GaussianBlur(image, (0, 0), sigmas[0], sigmaY=sigmas[1]),
        2,
        src=type,
    )


@cover(channels=[1, 3, 4], border=BORDERS, ksize=[33, 47, 255])
def test_a_large_median_of_bytes_and_the_step_after_it(channels, border, ksize):
    if ksize == 255:
        skip_on_llvmpipe("ends the loop over so large a window early")
    for size in [(1, 1), (37, 23), (300, 5), (5, 150)]:
        image = noise(size, channels)
        result = cloom.bitwise_not(cloom.median_blur(image, ksize, **outside(border)))
        (kernel,) = cloom.explain(result)
        assert "find_median" in kernel.source or "medians_of_columns" in kernel.source
        assert_same(result, ~padded(lambda a: cv2.medianBlur(a, ksize), image, ksize // 2, border))


@cover(channels=[1, 3], ksize=[9, 21, 65])
def test_a_large_median_follows_slopes_and_jumps(channels, ksize):
    # The median of noise stays near the middle. This one passes every level, and returns both soon and late.
    x, y = np.meshgrid(np.arange(1100), np.arange(70))
    slopes = (x * (1 + y // 9) + 128 * (x // (5 + y) % 2)) % 256
    image = np.uint8(slopes[..., None] + noise((1100, 70), channels).reshape(70, 1100, -1) // 16).squeeze()
    assert_same(cloom.median_blur(image, ksize), cv2.medianBlur(image, ksize))


def test_median_blur_of_size_31():
    image = noise((131, 70), 3).copy()
    assert_same(cloom.median_blur(image, 31), cv2.medianBlur(image, 31))


@pytest.mark.parametrize("ksize", [3, 5, 7])
@pytest.mark.parametrize("schedule", [None, "other", "tile"])
def test_a_median_sorts_a_nan_last(ksize):
    image = np.random.default_rng(ksize).normal(0, 9, (30, 70)).astype("f4")
    image[np.abs(image) > 12] = np.nan
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, ksize // 2, "edge"), (ksize, ksize))
    expected = np.sort(windows.reshape(*image.shape, -1))[..., ksize * ksize // 2]
    np.testing.assert_array_equal(cloom.median_blur(image, ksize), expected)
