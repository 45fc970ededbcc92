import cv2
import numpy as np
import pytest
from bounds import Together, check, types_of, words_of
from declarations import meets
from reference import assert_same, narrow
from samples import ARRAY_SIZES, CHANNELS, DTYPES, PICTURE_TYPES, SIZES, cover, noise, white

import cloom

pytestmark = pytest.mark.parity


@meets("negate")
@cover(type=types_of("negate"), channels=CHANNELS)
def test_negate(type, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        expected = white(image.dtype) - image
        if channels == 4:
            expected[..., 3] = image[..., 3]
        assert_same(cloom.negate(image), expected)


@meets("gray")
@cover(type=PICTURE_TYPES, channels=[1, 3, 4])
def test_gray(type, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        if channels == 1:
            expected = image
        elif type in ("u8", "u16", "f32"):
            expected = cv2.cvtColor(image.copy(), cv2.COLOR_RGB2GRAY)
        elif image.dtype.kind == "f":
            expected = narrow(image[..., :3] @ np.array([0.299, 0.587, 0.114]), image.dtype)
        else:
            expected = ((image[..., :3] @ np.array([9798, 19235, 3735]) + 16384) >> 15).astype(image.dtype)
        check("gray", cloom.gray(image), expected, 2)


@meets("threshold")
@cover(type=PICTURE_TYPES, channels=CHANNELS, mode=["binary", "binary_inv", "trunc", "tozero", "tozero_inv"])
def test_threshold(type, channels, mode):
    for size, level in zip(SIZES, [0.5, 40, -1, 255, 100.75, -0.25, 300, 127, 1], strict=True):
        image = noise(size, channels, type)
        if type in ("u8", "u16", "i16", "f32", "f64") and level >= 0:
            expected = cv2.threshold(image.copy(), level, 99, getattr(cv2, f"THRESH_{mode.upper()}"))[1]
        else:
            cut = level if image.dtype.kind == "f" else np.floor(level)
            above, below = {
                "binary": (99, 0),
                "binary_inv": (0, 99),
                "trunc": (cut, image),
                "tozero": (image, 0),
                "tozero_inv": (0, image),
            }[mode]
            expected = narrow(np.where(image > level, np.float64(above), np.float64(below)), image.dtype)
        assert_same(cloom.threshold(image, level, 99, mode), expected)


@pytest.mark.parametrize("type", ["u8", "i16", "f32"])
def test_threshold_gives_white_by_default(type):
    image = np.array([0, 50], DTYPES[type])
    assert np.asarray(cloom.threshold(image, 40)).tolist() == [0, white(image.dtype)]


@meets("add")
@cover(type=list(DTYPES), channels=CHANNELS)
def test_add(type, channels):
    for size in SIZES:
        a, b = noise(size, channels, type), noise(size, channels, type, seed=1)
        if type in ("u8", "i8", "u16", "i16", "f32", "f64") and size in ARRAY_SIZES:
            expected = cv2.add(a.copy(), b.copy())
        else:
            expected = narrow(a.astype(np.longdouble) + b, a.dtype)
        assert_same(cloom.add(a, b), expected)


@pytest.mark.parametrize("length", [1024, 1_000_003])
@cover()
def test_add_vectors(length):
    a, b = np.random.default_rng(length).standard_normal((2, length), np.float32)
    assert_same(cloom.add(a, b), a + b)


@meets("add_weighted")
@cover(type=PICTURE_TYPES, channels=CHANNELS)
def test_add_weighted(type, channels):
    for size in ARRAY_SIZES:
        a, b = noise(size, channels, type), noise(size, channels, type, seed=1)
        for weights in [(1.5, -0.5, 0), (0.3, 0.6, 2.5)]:
            if type in ("u8", "i8", "u16", "i16", "f32", "f64"):
                expected = cv2.addWeighted(a.copy(), weights[0], b.copy(), *weights[1:])
            else:
                expected = narrow(
                    a * np.float64(weights[0]) + b * np.float64(weights[1]) + weights[2], a.dtype
                )
            check(
                "add_weighted",
                cloom.add_weighted(a, b, *weights),
                expected,
                weights="exact" if weights[0] == 1.5 else "inexact",
            )


@meets("convert")
@cover(type=list(DTYPES), target=list(DTYPES), channels=CHANNELS)
def test_convert(type, target, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        if image.dtype.kind == "f":
            image = image * image.dtype.type(300)
        # As in OpenCV, the way to f16 leads through f32.
        source = image.astype(np.float32) if target == "f16" else image
        assert_same(cloom.convert(image, target), narrow(source, DTYPES[target]))


@cover(type=PICTURE_TYPES, target=PICTURE_TYPES[::-1], channels=CHANNELS)
def test_convert_with_a_scale(type, target, channels):
    wide = {"u32", "i32", "f64"}
    real = np.float64 if "f64" in (type, target) or (type in wide and target in wide) else np.float32
    for size in SIZES:
        image = noise(size, channels, type)
        # A fused multiply-add: the product is not rounded.
        exact = image.astype(real).astype(np.longdouble) * real(0.37) + real(-3.5)
        check("convert", cloom.convert(image, target, 0.37, -3.5), narrow(exact.astype(real), DTYPES[target]))


@meets("expr", type=types_of("expr"), target=words_of("expr", "type"))
def test_expr():
    with Together() as expect:
        for type, target in zip(types_of("expr"), np.roll(words_of("expr", "type"), 3).tolist(), strict=True):
            image = noise((37, 23), 1, type)
            expected = narrow(
                np.where(image > 1, image.astype(np.longdouble), np.arange(37) - 9), DTYPES[target]
            )
            expect("expr", cloom.expr(image, "v > 1 ? v : x - 9", target), expected)


def test_convert_equals_opencv_on_every_byte():
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    assert_same(cloom.convert(ramp, "u8", 0.5, 3), cv2.convertScaleAbs(ramp, alpha=0.5, beta=3))
    assert np.asarray(cloom.convert(np.uint8([1, 3, 5]), "u8", 0.5)).tolist() == [0, 2, 2]


@pytest.mark.parametrize("target", ["u8", "i16", "i32"])
def test_convert_of_nan_and_infinity(target):
    limits = np.iinfo(DTYPES[target])
    result = cloom.convert(np.float32([np.nan, np.inf, -np.inf, 3e9, -3e9]), target)
    assert np.asarray(result).tolist() == [0, limits.max, limits.min, limits.max, limits.min]


def test_each_fused_step_saturates():
    raised = cloom.convert(np.uint8([200]), "u8", offset=100)
    assert np.asarray(cloom.convert(raised, "u8", offset=-100)).tolist() == [155]
