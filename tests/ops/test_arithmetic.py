import cv2
import numpy as np
import pytest
from bounds import Together, check, types_of, words_of
from declarations import meets
from reference import (
    DEPTHS,
    assert_same,
    for_opencv,
    narrow,
    widened,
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


COMPARISONS = words_of("compare", "cmpop")
FLOATS = ["f32", "f16", "f64"]


def pair(size, channels, type):
    a, b = (noise(size, channels, type, seed).copy() for seed in (0, 1))
    b[0], b[1, 0] = a[0], 0
    return a, b


def by_definition(name, a, b, dtype):
    # A product with 0.3 lands on a tie in f64, where a long double would see the number's own error.
    wide = np.longdouble if np.int64 in (a.dtype, dtype) else np.float64
    a, b = wide(a), wide(b)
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


@meets("add", "subtract", "absdiff", "multiply", "divide", "min", "max", "compare", cmpop=COMPARISONS)
@cover(type=PICTURE_TYPES, channels=CHANNELS, operand=["image", "number", "numbers"])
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


@meets("subtract", "min", "max", "select", type="i64")
@meets("add", "subtract", target="i64")
def test_64_bits():
    for size in ARRAY_SIZES:
        (a, b), mask = pair(size, 3, "i64"), mask_for(size)
        with Together() as expect:
            for name in ["subtract", "min", "max"]:
                expect(name, getattr(cloom, name)(a, b), by_definition(name, a, b, a.dtype))
            expect("select", cloom.select(a, mask, b), np.where(mask[..., None], a, b))
            for name, type in [("add", "u32"), ("subtract", "i32")]:
                x, y = pair(size, 3, type)
                expect(name, getattr(cloom, name)(x, y, "i64"), by_definition(name, x, y, a.dtype))


@meets("add", "subtract", "multiply", "divide", "add_weighted")
@cover(
    type_and_target=[("i8", "u16"), ("u8", "i8"), ("u16", "u32"), ("f32", "f16")],
    channels=CHANNELS,
    schedule=[None],
)
def test_the_other_types_of_a_result(type, target, channels):
    dtype = DTYPES[target]
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        with Together() as expect:
            for name in ["add", "subtract", "multiply", "divide"]:
                expect(name, getattr(cloom, name)(a, b, type=target), by_definition(name, a, b, dtype))
            result = cloom.add_weighted(a, b, 2, -0.5, 1, target)
            expect("add_weighted", result, narrow(2.0 * a - 0.5 * b + 1, dtype), weights="exact")


@meets("add", "subtract", "multiply", "divide", "add_weighted")
@cover(
    type_and_target=[("u8", "i16"), ("u8", "f32"), ("i16", "u8"), ("u16", "i32"), ("f32", "f64")],
    channels=CHANNELS,
)
def test_a_scale_and_another_type(type, target, channels):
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


@meets("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not")
@cover(type=[type for type in types_of("bitwise_not") if type != "bool"], channels=CHANNELS)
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


@meets("in_range", "select", "scale_add", "convert_scale_abs", "pow")
@cover(type=PICTURE_TYPES, channels=CHANNELS)
def test_masks_and_scales(type, channels):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        x, y, mask, top = widened(a), widened(b), mask_for(size), white(a.dtype)
        limits = np.array([[0.1, 0.3, 0, 0.2], [0.9, 1, 0.7, 0.95]]) * top
        low, high = (limits if type in OPENCV_TYPES else narrow(limits, a.dtype)).tolist()
        with Together() as expect:
            expect(
                "in_range",
                cloom.in_range(a, low[:channels], high[:channels]),
                cv2.inRange(x, tuple(low), tuple(high)),
            )
            expect("in_range", cloom.in_range(a, b, top), cv2.inRange(x, y, np.full_like(x, top)))
            expect("select", cloom.select(a, mask, b), cv2.copyTo(x, mask, y.copy()).astype(a.dtype))
            expect("select", cloom.select(a, mask), cv2.copyTo(x, mask).astype(a.dtype))
            expect(
                "scale_add",
                cloom.scale_add(a, 0.75, b),
                narrow(cv2.scaleAdd(x, 0.75, y), a.dtype),
                weights="exact",
            )
            gain = 100 if top == 1 else -0.75 if a.itemsize < 4 else 2**-23
            expect(
                "convert_scale_abs",
                cloom.convert_scale_abs(a, gain, 3),
                cv2.convertScaleAbs(x, alpha=gain, beta=3),
            )
            # OpenCV's cubes of 16-bit samples overflow an int before they saturate.
            base = a >> 20 if type in ("u32", "i32") else a
            cubes = cv2.pow(np.float64(base) if a.itemsize == 2 else widened(base), 3)
            expect("pow", cloom.pow(base, 3), narrow(cubes, a.dtype))


@meets("exp", "log", "sqrt", "magnitude", "cart_to_polar", "polar_to_cart", "phase", "patch_nans")
@cover(type=FLOATS, channels=CHANNELS, degrees=[False, True])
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


def floats_of_every_size():
    specials = [0, np.inf, np.nan, 1, 1 + 2**-23, 1 - 2**-24, 2, 4, 9, 1e-45, 1e-40, np.finfo(np.float32).max]
    sizes = np.concatenate(
        [specials, 2 ** np.random.default_rng(0).uniform(-126, 127, 3000), np.linspace(0.5, 2, 999)]
    )
    return np.float32([sizes, -sizes])


def assert_within_units(result, expected, units):
    """In units of the last place. A device may flush denormals to zero."""
    result, expected = np.asarray(result), narrow(expected, np.float32)
    np.testing.assert_allclose(result, expected, rtol=units * 2.0**-23, atol=2.0**-126)
    assert_same(np.signbit(result) & (result == result), np.signbit(expected) & (expected == expected))


@pytest.mark.parametrize("power", [0.5, 0.45, 2.2, -1, -2, -3, -1.7, 100.5, 1e-3, 2.0**31])
def test_a_real_power_over_all_floats(power):
    values = floats_of_every_size()
    with np.errstate(all="ignore"):
        expected = np.power(np.float64(values), np.full(values.shape, np.float32(power), np.float64))
    # OpenCL allows a device's own function 16 units.
    assert_within_units(
        cloom.pow(values, power),
        expected,
        1 if cloom.Device().platform == "Portable Computing Language" else 16,
    )


def test_the_logarithm_over_all_floats():
    values = floats_of_every_size()
    with np.errstate(all="ignore"):
        assert_within_units(cloom.log(values), np.log(np.float64(values)), 3)


def test_angles_of_many_turns():
    angles = np.float32(
        np.concatenate([np.linspace(-7, 7, 999), np.geomspace(7, 1e8, 999), [np.inf, np.nan]])
    )
    x, y = cloom.polar_to_cart(np.ones_like(angles), angles)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(
            [x, y], [np.cos(np.float64(angles)), np.sin(np.float64(angles))], rtol=0, atol=4e-7
        )


@meets("accumulate", "accumulate_square", "accumulate_product", "accumulate_weighted")
@cover(
    type_and_sums=[
        ("u8", "f32"),
        ("u16", "f32"),
        ("f16", "f32"),
        ("f32", "f32"),
        ("u8", "f64"),
        ("f64", "f64"),
    ],
    channels=CHANNELS,
    masked=[False, True],
)
def test_accumulate_and_its_kin(type, sums, channels, masked):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        x, y = for_opencv(a), for_opencv(b)
        total, mask = noise(size, channels, sums, 2).copy(), mask_for(size) if masked else None
        with Together() as expect:
            expect("accumulate", cloom.accumulate(a, total, mask), cv2.accumulate(x, total.copy(), mask))
            expect(
                "accumulate_square",
                cloom.accumulate_square(a, total, mask),
                cv2.accumulateSquare(x, total.copy(), mask),
            )
            expect(
                "accumulate_product",
                cloom.accumulate_product(a, b, total, mask),
                cv2.accumulateProduct(x, y, total.copy(), mask),
            )
            expect(
                "accumulate_weighted",
                cloom.accumulate_weighted(a, total, 0.1, mask),
                cv2.accumulateWeighted(x, total.copy(), 0.1, mask),
            )


@meets("blend_linear")
@cover(type=types_of("blend_linear"), channels=CHANNELS)
def test_blend_linear(type, channels):
    for size in ARRAY_SIZES:
        a, b = pair(size, channels, type)
        weights = [np.abs(each) for each in pair(size, 1, "f32")]
        if type in ("u8", "f32"):
            expected = cv2.blendLinear(a, b, *weights)
        else:
            own, other = (each[..., None] if channels > 1 else each for each in weights)
            expected = narrow((a * own + b * other) / (own + other + np.float32(1e-5)), a.dtype)
        check("blend_linear", cloom.blend_linear(a, b, *weights), expected)


@meets("lut")
@cover(type=types_of("lut"), target=words_of("lut", "type"), channels=CHANNELS, each=[False, True])
def test_lut(type, target, channels, each):
    table = noise((white(DTYPES[type]) + 1, 1), channels if each else 1, target).copy()

    def looked_up(image):
        if target in OPENCV_TYPES:
            return cv2.LUT(image, table)
        return table[0, image, np.arange(channels)] if table.ndim == 3 else table[0, image]

    for size in ARRAY_SIZES:
        image = noise(size, channels, type).copy()
        check("lut", cloom.lut(image, cloom.Image(table)), looked_up(image))
    if target == "i64":
        # A list holds doubles.
        table >>= 12
    check("lut", cloom.lut(image, table[0], target), looked_up(image))


@meets("transform")
@cover(type=types_of("transform"), channels=CHANNELS, outputs=[3, 1, 4, 2], shifts=[False, True])
def test_transform(type, channels, outputs, shifts):
    m = np.random.default_rng(0).uniform(-0.5, 1, (outputs, channels + shifts))
    for size in ARRAY_SIZES:
        image = noise(size, channels, type).copy()
        check(
            "transform", cloom.transform(image, m), narrow(cv2.transform(widened(image), m), image.dtype), 4
        )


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
