import cv2
import numpy as np
import pytest
from bounds import check
from reference import (
    BORDER_VALUE,
    DEPTHS,
    assert_same,
    border_type,
    for_opencv,
    narrow,
    outside,
    windowed,
)
from samples import (
    ARRAY_SIZES,
    BORDERS,
    CHANNELS,
    DTYPES,
    OPENCV_TYPES,
    SIZES,
    cover,
    noise,
    picture,
    white,
)

import cloom

pytestmark = pytest.mark.parity


RNG = np.random.default_rng(0)
KERNELS = {
    "whole": RNG.integers(-3, 4, (3, 3)),
    "even": RNG.integers(-3, 4, (2, 4)),
    "fractional": RNG.uniform(-0.2, 0.3, (5, 3)),
    "large": RNG.uniform(-0.1, 0.1, (7, 9)),
}
ELEMENT = np.int8([[0, 1, -1, 0], [1, 1, 0, -1], [0, 0, 1, 0]])
TYPES = [("u8", "u8"), ("u8", "i16"), ("u16", "u16"), ("i16", "f32"), ("f32", "f32"), ("f64", "f64")]


def check_filter(name, result, expected, image, weights):
    gain = np.abs(weights).sum() * np.abs(image.astype(np.float64)).max()
    is_whole = image.dtype.kind != "f" and np.array_equal(weights, np.rint(weights))
    check(name, result, expected, gain, arithmetic="whole" if is_whole else "f32")


@cover(4, kernel=list(KERNELS), types=TYPES, channels=CHANNELS, border=BORDERS, anchor=[(-1, -1), (0, 1)])
def test_filter_2d(kernel, types, channels, border, anchor):
    weights, depth = KERNELS[kernel], DEPTHS[types[1]]
    for size in SIZES:
        image = noise(size, channels, types[0])
        expected = windowed(
            lambda a, b: cv2.filter2D(a, depth, np.float64(weights), None, anchor, 4, b), image, 9, border
        )
        given = cloom.Image(np.float32(weights)) if kernel == "large" else weights
        check_filter(
            "filter_2d",
            cloom.filter_2d(image, given, anchor, 4, types[1], **outside(border)),
            expected,
            image,
            weights,
        )


@cover(3, kernel=list(KERNELS), types=TYPES, channels=CHANNELS, border=BORDERS, anchor=[(-1, -1), (0, 1)])
def test_sep_filter_2d(kernel, types, channels, border, anchor):
    across, down, depth = np.float64(KERNELS[kernel][0]), np.float64(KERNELS[kernel][:, 1]), DEPTHS[types[1]]
    for size in SIZES:
        image = noise(size, channels, types[0])
        expected = windowed(
            lambda a, b: cv2.sepFilter2D(a, depth, across, down, None, anchor, 4, b), image, 9, border
        )
        result = cloom.sep_filter_2d(image, across, down, anchor, 4, types[1], **outside(border))
        check_filter("sep_filter_2d", result, expected, image, np.outer(down, across))


@cover(
    3,
    ksize=[(3, 3), (4, 2), (101, 33), (12, 40)],
    types=[("u8", "i32"), *TYPES[1:]],
    channels=CHANNELS,
    border=BORDERS,
    normalize=[False, True],
)
def test_box_filter(ksize, types, channels, border, normalize):
    for size in SIZES:
        image = noise(size, channels, types[0])
        expected = windowed(
            lambda a, b: cv2.boxFilter(np.float64(a), -1, ksize, None, (2, 0), normalize, b),
            image,
            101,
            border,
        )
        result = cloom.box_filter(image, ksize, (2, 0), normalize, types[1], **outside(border))
        check(
            "box_filter",
            result,
            narrow(expected, DTYPES[types[1]]),
            7 * (1 if normalize else ksize[0] * ksize[1]),
            area="even" if normalize and ksize[0] * ksize[1] % 2 == 0 else "odd",
            type="other" if normalize and types[0] != types[1] else "same",
        )


@cover(
    8,
    op=["erode", "dilate", "open", "close", "gradient", "tophat", "blackhat", "hitmiss"],
    shape=["rect", "cross", "ellipse", "diamond", "own"],
    type=["u8", "i16", "f32"],
    channels=CHANNELS,
    border=[None, None, "reflect", "constant"],
    way=[((3, 3), (-1, -1), 1), ((5, 4), (1, 3), 2), ((11, 9), (-1, -1), 1)],
)
def test_morphology_ex(op, shape, type, channels, border, way):
    ksize, anchor, iterations = way
    if op == "hitmiss":
        type, channels = "u8", 1
    if shape == "own":
        element, anchor = ELEMENT if op == "hitmiss" else np.uint8(ELEMENT != 0), (3, 0)
        options = {"element": element}
    else:
        element = cv2.getStructuringElement(getattr(cv2, f"MORPH_{shape.upper()}"), ksize, anchor)
        options = {"shape": shape}
    theirs = {"borderType": border_type(border), "borderValue": (BORDER_VALUE,) * 4} if border else {}
    for size in SIZES:
        image = noise(size, channels, type).copy()
        expected = cv2.morphologyEx(
            image, getattr(cv2, f"MORPH_{op.upper()}"), element, None, anchor, iterations, **theirs
        )
        assert_same(
            cloom.morphology_ex(image, op, ksize, anchor, iterations, **options, **outside(border)), expected
        )


@cover(3, type=["u8", "f32"], channels=[1, 3], border=BORDERS, d=[5, 3, 0, 9])
def test_bilateral_filter(type, channels, border, d):
    reaches_out = border == "constant" and type == "f32"
    sigma = 2 if reaches_out else white(DTYPES[type]) * 0.2
    for size in ARRAY_SIZES:
        image = picture(size, channels, type)
        if reaches_out:
            # OpenCV's table of weights spans the samples alone, so they must reach the constant.
            image[0, 0] = BORDER_VALUE
        expected = windowed(
            lambda a, b: cv2.bilateralFilter(a, d, sigma, 2.2, borderType=b), image, 5, border
        )
        check("bilateral_filter", cloom.bilateral_filter(image, d, sigma, 2.2, **outside(border)), expected)


@cover(2, type=[*OPENCV_TYPES, "f16"], channels=CHANNELS, border=BORDERS[:4], schedule=[None])
def test_pyramids(type, channels, border):
    for width, height in SIZES:
        image = noise((width, height), channels, type)
        source = for_opencv(image)
        check(
            "pyr_down",
            cloom.pyr_down(image, border=border),
            cv2.pyrDown(source, borderType=border_type(border)).astype(image.dtype),
            2,
        )
        check("pyr_up", cloom.pyr_up(image), cv2.pyrUp(source).astype(image.dtype), 2)
        if min(width, height) > 1:
            odd = (2 * width - 1, 2 * height - 1)
            check("pyr_up", cloom.pyr_up(image, odd), cv2.pyrUp(source, dstsize=odd).astype(image.dtype), 2)


@cover()
def test_a_users_long_window_slides_and_takes_the_steps_after_it():
    darkest = cloom.Operator.from_source("""
        /// @window src radius=[0, reach] is=min border=wrap
        /// @param reach
        OP T darkest(Window src, int reach) {
            T least = T_MAX;
            for (int y = -reach; y <= reach; ++y) least = min(least, at(src, 0, y));
            return least;
        }""")
    image = noise((37, 70), 3)
    result, checked = (cloom.convert(darkest(image, 20), "f16", 0.5) for _ in range(2))
    assert [kernel.schedule.split()[0] for kernel in cloom.explain(result)] == ["slide"]
    cloom.evaluate(checked, check=True)
    assert_same(result, np.asarray(checked))
