import cv2
import numpy as np
import pytest
from bounds import Together, check
from reference import (
    DEPTHS,
    for_opencv,
    narrow,
)
from samples import (
    ARRAY_SIZES,
    CHANNELS,
    DTYPES,
    OPENCV_TYPES,
    PICTURE_TYPES,
    cover,
    mask_for,
    noise,
    white,
)

import cloom

pytestmark = pytest.mark.parity


COMPARISONS = ["eq", "gt", "ge", "lt", "le", "ne"]
FLOATS = ["f32", "f16", "f64"]


def pair(size, channels, type):
    a, b = (noise(size, channels, type, seed).copy() for seed in (0, 1))
    b[0], b[1, 0] = a[0], 0
    return a, b


def by_definition(name, a, b, dtype):
    a, b = np.float64(a), np.float64(b)
    with np.errstate(all="ignore"):
        quotient = a / b if dtype.kind == "f" else np.where(b == 0, 0, a / b)
    return narrow(
        {
            "add": a + b,
            "subtract": a - b,
            "absdiff": abs(a - b),
            "multiply": a * b,
            "divide": quotient,
            "min": np.minimum(a, b),
            "max": np.maximum(a, b),
        }[name],
        dtype,
    )


@cover(6, type=PICTURE_TYPES, channels=CHANNELS, operand=["image", "number", "numbers"])
def test_two_operands(type, channels, operand):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        numbers = [2.5, 100, 0.3, 7][:channels] if operand == "numbers" else [1.5] * channels
        ours = {"image": b, "number": numbers[0], "numbers": numbers}[operand]
        theirs = b if operand == "image" else (*numbers, 0, 0, 0)[:4]
        exact = b if operand == "image" else np.squeeze(numbers)
        with Together() as expect:
            for name in ["add", "subtract", "absdiff", "multiply", "divide", "min", "max"]:
                # OpenCV's products of u16 overflow an int before they saturate.
                if type in OPENCV_TYPES and (type, name) != ("u16", "multiply"):
                    expected = getattr(cv2, name)(a, theirs)
                else:
                    rounds = a.dtype.kind != "f" and name not in ("multiply", "divide")
                    expected = by_definition(name, a, np.rint(exact) if rounds else exact, a.dtype)
                expect(name, getattr(cloom, name)(a, ours), expected)
            for word in COMPARISONS:
                holds = getattr(a.astype(np.float64), f"__{word}__")(exact)
                expect("compare", cloom.compare(a, ours, word), np.uint8(holds) * 255)


@cover(
    3, types=[("u8", "i16"), ("u8", "f32"), ("i16", "u8"), ("u16", "i32"), ("f32", "f64")], channels=CHANNELS
)
def test_a_scale_and_another_type(types, channels):
    type, target = types
    depth = DEPTHS[target]
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        b = b // 64 + 1 if type == "u16" else b
        with Together() as expect:
            expect("add", cloom.add(a, b, target), cv2.add(a, b, dtype=depth))
            expect("subtract", cloom.subtract(a, 0.75, target), cv2.subtract(a, (0.75,) * 4, dtype=depth))
            expect(
                "multiply", cloom.multiply(a, b, 0.25, target), cv2.multiply(a, b, scale=0.25, dtype=depth)
            )
            expect("divide", cloom.divide(a, b, 8, target), cv2.divide(a, b, scale=8, dtype=depth))
            expect(
                "add_weighted",
                cloom.add_weighted(a, b, 2, -0.5, 1, target),
                cv2.addWeighted(a, 2, b, -0.5, 1, dtype=depth),
                weights="exact",
            )


@cover(3, type=["u8", "i8", "u16", "i16", "u32", "i32", "i64"], channels=CHANNELS)
def test_bits(type, channels):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        with Together() as expect:
            for name in ["bitwise_and", "bitwise_or", "bitwise_xor"]:
                expect(
                    name,
                    getattr(cloom, name)(a, b),
                    getattr(cv2, name)(a, b) if type in OPENCV_TYPES else getattr(np, name)(a, b),
                )
                expect(name, getattr(cloom, name)(a, 0x5C), getattr(np, name)(a, a.dtype.type(0x5C)))
            expect("bitwise_not", cloom.bitwise_not(a), ~a)


@cover(4, type=OPENCV_TYPES, channels=CHANNELS)
def test_masks_and_scales(type, channels):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        mask, top = mask_for(size), white(a.dtype)
        low, high = [top * 0.1, top * 0.3, 0, top * 0.2], [top * 0.9, top, top * 0.7, top * 0.95]
        with Together() as expect:
            expect(
                "in_range",
                cloom.in_range(a, low[:channels], high[:channels]),
                cv2.inRange(a, tuple(low), tuple(high)),
            )
            expect("in_range", cloom.in_range(a, b, top), cv2.inRange(a, b, np.full_like(a, top)))
            expect("select", cloom.select(a, mask, b), cv2.copyTo(a, mask, b.copy()))
            expect("select", cloom.select(a, mask), cv2.copyTo(a, mask))
            expect("scale_add", cloom.scale_add(a, 0.75, b), cv2.scaleAdd(a, 0.75, b), weights="exact")
            gain = -0.75 if top > 1 else 100
            expect(
                "convert_scale_abs",
                cloom.convert_scale_abs(a, gain, 3),
                cv2.convertScaleAbs(a, alpha=gain, beta=3),
            )
            # OpenCV's cubes of 16-bit samples overflow an int before they saturate.
            expect(
                "pow",
                cloom.pow(a, 3),
                narrow(cv2.pow(np.float64(a), 3), a.dtype) if a.itemsize == 2 else cv2.pow(a, 3),
            )


@cover(3, type=FLOATS, channels=CHANNELS, degrees=[False, True])
def test_functions_of_floats(type, channels, degrees):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        above_zero, spotted = np.abs(a) + a.dtype.type(0.01), np.where(a > 1, np.nan, a)
        x, y, positive = map(for_opencv, (a, b, above_zero))
        turn = 360 if degrees else 2 * np.pi
        polar, plain = cloom.cart_to_polar(a, b, degrees), cloom.polar_to_cart(a, b, degrees)
        with Together() as expect:
            for name, result, expected in [
                ("exp", cloom.exp(a), cv2.exp(x)),
                ("log", cloom.log(above_zero), cv2.log(positive)),
                ("sqrt", cloom.sqrt(a), cv2.sqrt(x)),
                ("pow", cloom.pow(above_zero, -1.7), cv2.pow(positive, -1.7)),
                ("magnitude", cloom.magnitude(a, b), cv2.magnitude(x, y)),
                ("cart_to_polar", polar[0], cv2.cartToPolar(x, y)[0]),
                ("polar_to_cart", plain[0], cv2.polarToCart(x, y, angleInDegrees=degrees)[0]),
                ("patch_nans", cloom.patch_nans(spotted, 5), cv2.patchNaNs(spotted.astype(np.float32), 5)),
            ]:
                expect(name, result, expected.astype(a.dtype))
            expect(
                "polar_to_cart",
                plain[1],
                cv2.polarToCart(x, y, angleInDegrees=degrees)[1].astype(a.dtype),
                scale=2,
            )
            angle = cv2.phase(x, y, angleInDegrees=degrees).astype(a.dtype)
            expect("phase", cloom.phase(a, b, degrees), angle, turn=turn)
            expect("cart_to_polar", polar[1], angle, turn=turn)


@cover(
    3,
    types=[("u8", "f32"), ("u16", "f32"), ("f32", "f32"), ("u8", "f64"), ("f64", "f64")],
    channels=CHANNELS,
    masked=[False, True],
)
def test_accumulate_and_its_kin(types, channels, masked):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, types[0])
        total, mask = noise(size, channels, types[1], 2).copy(), mask_for(size) if masked else None
        with Together() as expect:
            expect("accumulate", cloom.accumulate(a, total, mask), cv2.accumulate(a, total.copy(), mask))
            expect(
                "accumulate_square",
                cloom.accumulate_square(a, total, mask),
                cv2.accumulateSquare(a, total.copy(), mask),
            )
            expect(
                "accumulate_product",
                cloom.accumulate_product(a, b, total, mask),
                cv2.accumulateProduct(a, b, total.copy(), mask),
            )
            expect(
                "accumulate_weighted",
                cloom.accumulate_weighted(a, total, 0.1, mask),
                cv2.accumulateWeighted(a, total.copy(), 0.1, mask),
            )


@cover(3, type=["u8", "f32"], channels=CHANNELS)
def test_blend_linear(type, channels):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        weights = [np.abs(each) for each in pair(size, 1, "f32")]
        check("blend_linear", cloom.blend_linear(a, b, *weights), cv2.blendLinear(a, b, *weights))


@cover(3, type=["u8", "u16"], target=["u8", "i16", "f32"], channels=CHANNELS, each=[False, True])
def test_lut(type, target, channels, each):
    table = noise((white(DTYPES[type]) + 1, 1), channels if each else 1, target).copy()
    for size in ARRAY_SIZES:
        image = noise(size, channels, type).copy()
        check("lut", cloom.lut(image, cloom.Image(table)), cv2.LUT(image, table))
    check("lut", cloom.lut(image, table[0], target), cv2.LUT(image, table))


@cover(4, type=OPENCV_TYPES, channels=CHANNELS, outputs=[3, 1, 4, 2], shifts=[False, True])
def test_transform(type, channels, outputs, shifts):
    m = np.random.default_rng(0).uniform(-0.5, 1, (outputs, channels + shifts))
    for size in ARRAY_SIZES:
        image = noise(size, channels, type).copy()
        check("transform", cloom.transform(image, m), cv2.transform(image, m), 4)


def test_a_fused_add_and_subtract_each_saturate():
    assert np.asarray(cloom.subtract(cloom.add(np.uint8([200]), 100), 100)).tolist() == [155]
    assert np.asarray(cloom.add(np.uint8([200]), 1e30)).tolist() == [255]


def test_numbers_fuse_and_cause_no_build():
    image = cloom.Image(noise((37, 23), 3))
    for gain in (1.5, 2.5):
        before = cloom.counters().programs_built
        result = cloom.add(cloom.multiply(image, gain), [gain, 2, 3])
        assert len(cloom.explain(result)) == 1
        cloom.evaluate(result)
    assert cloom.counters().programs_built == before
