import cv2
import numpy as np
import pytest
from bounds import check, types_of, words_of
from declarations import meets
from reference import (
    BORDER_VALUE,
    DEPTHS,
    assert_same,
    border_type,
    for_opencv,
    narrow,
    outside,
    pad,
    padded,
    widened,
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
OPENCV_PAIRS = [("u8", "u8"), ("u8", "i16"), ("u16", "u16"), ("i16", "f32"), ("f32", "f32"), ("f64", "f64")]
TYPES = OPENCV_PAIRS + [(type, type) for type in ("i8", "u32", "i32", "f16")]


def filtered(function, image, target, border):
    """Calls `function(image, depth, borderType)`, in f64 for the types that OpenCV refuses."""
    source = widened(image)
    depth = DEPTHS[target] if source.dtype == image.dtype else cv2.CV_64F
    # With a large kernel OpenCV works in blocks, and its border is wrong for a last block of one column.
    result = padded(lambda larger: function(larger, depth, cv2.BORDER_REPLICATE), source, 9, border)
    return narrow(result, DTYPES[target])


def check_filter(name, result, expected, image, weights):
    gain = np.abs(weights).sum() * np.abs(image.astype(np.float64)).max()
    is_whole = image.dtype.kind != "f" and np.array_equal(weights, np.rint(weights))
    check(name, result, expected, gain, arithmetic="whole" if is_whole else "f32")


@meets("filter_2d", method="direct")
@cover(
    kernel=list(KERNELS), type_and_target=TYPES, channels=CHANNELS, border=BORDERS, anchor=[(-1, -1), (0, 1)]
)
def test_filter_2d(kernel, type, target, channels, border, anchor):
    weights = KERNELS[kernel]
    for size in SIZES:
        image = noise(size, channels, type)
        expected = filtered(
            lambda a, depth, b: cv2.filter2D(a, depth, np.float64(weights), None, anchor, 4, b),
            image,
            target,
            border,
        )
        given = cloom.Image(np.float32(weights)) if kernel == "large" else weights
        check_filter(
            "filter_2d",
            cloom.filter_2d(image, given, anchor, 4, target, **outside(border)),
            expected,
            image,
            weights,
        )


@meets("sep_filter_2d")
@cover(
    kernel=list(KERNELS), type_and_target=TYPES, channels=CHANNELS, border=BORDERS, anchor=[(-1, -1), (0, 1)]
)
def test_sep_filter_2d(kernel, type, target, channels, border, anchor):
    across, down = np.float64(KERNELS[kernel][0]), np.float64(KERNELS[kernel][:, 1])
    for size in SIZES:
        image = noise(size, channels, type)
        expected = filtered(
            lambda a, depth, b: cv2.sepFilter2D(a, depth, across, down, None, anchor, 4, b),
            image,
            target,
            border,
        )
        result = cloom.sep_filter_2d(image, across, down, anchor, 4, target, **outside(border))
        check_filter("sep_filter_2d", result, expected, image, np.outer(down, across))


@meets("box_filter")
@cover(
    ksize=[(3, 3), (4, 2), (101, 33), (12, 40)],
    type_and_target=[("u8", "i32"), *TYPES],
    channels=CHANNELS,
    border=BORDERS,
    normalize=[False, True],
)
def test_box_filter(ksize, type, target, channels, border, normalize):
    for size in SIZES:
        image = noise(size, channels, type)
        expected = windowed(
            lambda a, b: cv2.boxFilter(np.float64(a), -1, ksize, None, (2, 0), normalize, b),
            image,
            101,
            border,
        )
        result = cloom.box_filter(image, ksize, (2, 0), normalize, target, **outside(border))
        check(
            "box_filter",
            result,
            narrow(expected, DTYPES[target]),
            7 * (1 if normalize else ksize[0] * ksize[1]),
            area="even" if normalize and ksize[0] * ksize[1] % 2 == 0 else "odd",
            type="other" if normalize and type != target else "same",
        )


@meets("morphology_ex")
@cover(
    op=[op for op in words_of("morphology_ex", "op") if op != "hitmiss"],
    shape=[*words_of("morphology_ex", "shape"), "own"],
    type=types_of("morphology_ex"),
    channels=CHANNELS,
    border=[None, None, *BORDERS],
    way=[((3, 3), (-1, -1), 1), ((5, 4), (1, 3), 2), ((11, 9), (-1, -1), 1)],
)
def test_morphology_ex(op, shape, type, channels, border, way):
    ksize, anchor, iterations = way
    if shape == "own":
        element = ELEMENT if op == "hitmiss" else np.uint8(ELEMENT != 0)
        # From (3, 0) a corner sees no pixel and takes its type's limit, which a reference in f64 cannot give.
        anchor = (3, 0) if type in OPENCV_TYPES else (1, 1)
        options = {"element": element}
    else:
        element = cv2.getStructuringElement(getattr(cv2, f"MORPH_{shape.upper()}"), ksize, anchor)
        options = {"shape": shape}

    def theirs(image, **rest):
        return cv2.morphologyEx(
            image, getattr(cv2, f"MORPH_{op.upper()}"), element, None, anchor, iterations, **rest
        )

    for size in SIZES:
        image = noise(size, channels, type)
        if border == "wrap":
            expected = padded(theirs, widened(image), 20, border)
        else:
            rest = {"borderType": border_type(border), "borderValue": (BORDER_VALUE,) * 4} if border else {}
            expected = theirs(widened(image), **rest)
        result = cloom.morphology_ex(image, op, ksize, anchor, iterations, **options, **outside(border))
        assert_same(result, narrow(expected, image.dtype))


@meets("morphology_ex", op="hitmiss")
@cover(shape=["own", "cross"], border=[None, "constant"], schedule=[None])
def test_hit_or_miss(shape, border):
    test_morphology_ex("hitmiss", shape, "u8", 1, border, ((3, 3), (-1, -1), 1))


@meets("bilateral_filter")
@cover(type=types_of("bilateral_filter"), channels=[1, 3], border=BORDERS, d=[5, 3, 0, 9])
def test_bilateral_filter(type, channels, border, d):
    reaches_out = border == "constant" and type != "u8"
    sigma = 2 if reaches_out else white(DTYPES[type]) * 0.2
    for size in ARRAY_SIZES:
        image = picture(size, channels, type)
        if reaches_out:
            # OpenCV's table of weights spans the samples alone, so they must reach the constant.
            image[0, 0] = BORDER_VALUE
        expected = windowed(
            lambda a, b: cv2.bilateralFilter(a, d, sigma, 2.2, borderType=b), for_opencv(image), 5, border
        ).astype(image.dtype)
        check("bilateral_filter", cloom.bilateral_filter(image, d, sigma, 2.2, **outside(border)), expected)


@meets("pyr_down", "pyr_up")
@cover(type=types_of("pyr_down"), channels=CHANNELS, border=BORDERS, schedule=[None])
def test_pyramids(type, channels, border):
    for width, height in SIZES:
        image = noise((width, height), channels, type)
        source = for_opencv(image)
        if border == "constant":
            halved = cv2.pyrDown(pad(source, 2, 2, border))[1:-1, 1:-1]
        else:
            halved = cv2.pyrDown(source, borderType=border_type(border))
        check("pyr_down", cloom.pyr_down(image, **outside(border)), halved.astype(image.dtype), 2)
        check("pyr_up", cloom.pyr_up(image), cv2.pyrUp(source).astype(image.dtype), 2)
        if min(width, height) > 1:
            odd = (2 * width - 1, 2 * height - 1)
            check("pyr_up", cloom.pyr_up(image, odd), cv2.pyrUp(source, dstsize=odd).astype(image.dtype), 2)


@pytest.mark.parametrize(
    ("type", "channels", "border", "ksize", "anchor"),
    [
        ("u8", 3, "reflect101", (11, 21), (0, 20)),
        ("i16", 1, "wrap", (45, 13), (40, 2)),
        ("i8", 4, "replicate", (12, 12), -1),
        ("u16", 2, "reflect", (33, 70), -1),
    ],
)
@pytest.mark.parametrize("schedule", ["strip"])
def test_a_cpu_sums_a_large_box_in_one_kernel(type, channels, border, ksize, anchor):
    for size in ((1, 1), (7, 30), (2071, 25)):
        image = noise(size, channels, type)
        fused, apart = (cloom.box_blur(image, ksize, anchor, border=border) for _ in range(2))
        assert len(cloom.explain(fused)) == (1 if cloom.Device().type == "cpu" else 2)
        cloom.evaluate(apart, fuse=False)
        assert_same(fused, np.asarray(apart))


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
