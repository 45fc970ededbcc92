"""Matrix products, against NumPy in double precision and against OpenCV."""

import re

import cv2
import numpy as np
import pytest
from bounds import check, types_of
from declarations import meets
from mock_driver import mock
from programs import in_a_process
from reference import assert_same
from samples import DTYPES, WIDE, cover

import cloom

# Rows, depth and columns: a vector on either side, few rows, few columns, a long depth, and several blocks.
SHAPES = [(1, 1, 1), (1, 70, 130), (3, 33, 50), (131, 37, 2), (9, 2100, 7), (37, 129, 45), (301, 260, 400)]


def operand(shape, type="f32", seed=0):
    rng = np.random.default_rng([seed, *shape])
    return (rng.integers(-128, 128, shape) if type in ("i8", "i32") else rng.standard_normal(shape)).astype(
        DTYPES[type]
    )


def assert_product(result, a, b, alpha=1, rest=0):
    """A sum of k products is within k roundings of the sum of their sizes."""
    result = np.asarray(result)
    exact = alpha * (np.float64(a) @ np.float64(b)) + np.float64(rest)
    assert (result.shape, result.dtype) == (exact.shape, np.int32 if a.dtype == np.int8 else a.dtype)
    rounding = {1: 0, 2: 2.0**-24, 4: 2.0**-24, 8: 2.0**-52}[a.itemsize]
    sizes = abs(alpha) * (abs(np.float64(a)) @ abs(np.float64(b))) + np.abs(rest)
    narrowing = (2.0**-11 * abs(exact) + 2.0**-25) * (a.dtype == np.float16)
    assert (abs(result - exact) <= (a.shape[-1] + 3) * rounding * sizes + narrowing).all(), (a.shape, b.shape)


@pytest.mark.parity
@meets("matmul")
@cover(type=types_of("matmul"))
def test_matmul(type):
    for m, k, n in SHAPES if WIDE or type == "f32" else SHAPES[-3:]:
        a, b = operand((m, k), type), operand((k, n), type, 1)
        assert_product(cloom.matmul(a, b), a, b)


@pytest.mark.parity
@cover()
def test_each_size_up_to_300(schedule):
    for size in range(1, 301, 1 if WIDE or schedule == "strip" else 13):
        m, k, n = size, 1 + size * 7 % 300, 1 + size * 13 % 300
        a, b = operand((m, k)), operand((k, n), seed=1)
        assert_product(cloom.matmul(a, b), a, b)


@pytest.mark.parity
@pytest.mark.parametrize(
    "shape", [(1009, 1013, 997), (17, 10007, 33), (10007, 20, 40), (1080, 1920, 1080)], ids=str
)
def test_large_products(shape):
    a, b = operand(shape[:2]), operand(shape[1:])
    assert_product(cloom.matmul(a, b), a, b)


@pytest.mark.parity
def test_sums_of_bytes_are_exact_past_the_reach_of_a_float():
    a = np.full((20, 5001), -128, np.int8)
    a[:, 0] = 127
    assert_product(cloom.gemm(a, a, transpose_b=True), a, a.T)


@pytest.mark.parity
@meets("gemm")
@cover(
    type=types_of("gemm"),
    transpose_a_and_transpose_b=[(False, False), (True, False), (False, True), (True, True)],
)
def test_gemm(type, transpose_a, transpose_b):
    alpha, beta = (3, -2) if type == "i8" else (0.3, -1.7)
    for m, k, n in [(131, 37, 2), (37, 129, 45), (301, 60, 400)]:
        a, b = operand((m, k), type), operand((k, n), type, 1)
        addend = operand((m, n), "i32" if type == "i8" else type, 2)
        stored = [each.T.copy() if turns else each for each, turns in ((a, transpose_a), (b, transpose_b))]
        result = cloom.gemm(*stored, alpha, addend, beta, transpose_a, transpose_b)
        assert_product(result, a, b, alpha, beta * np.float64(addend))
        if type in ("f32", "f64"):
            flags = cv2.GEMM_1_T * transpose_a | cv2.GEMM_2_T * transpose_b
            check("gemm", result, cv2.gemm(*stored, alpha, addend, beta, flags=flags))


BATCHES = [
    ((5, 20, 30), (5, 30, 40), (5, 1, 40)),
    ((5, 20, 30), (30, 40), (40,)),
    ((5, 20, 30), (30, 40), (20, 1)),
    ((20, 30), (5, 30, 40), (20, 40)),
    ((2, 1, 3, 20, 30), (4, 1, 30, 40), (2, 4, 3, 20, 40)),
    ((30,), (5, 30, 40), (5, 40)),
    ((5, 20, 30), (30,), (20,)),
    ((30,), (30,), ()),
    # These load as images with channels, or give such shapes.
    ((9, 20, 3), (3, 3), (3,)),
    ((2, 9, 20, 4), (9, 4, 30), (1,)),
    ((6, 1, 30), (6, 30, 1), (6, 1, 1)),
    ((1, 1, 5), (5, 7), (1, 1, 7)),
]


@pytest.mark.parity
@cover()
def test_batches_and_addends_broadcast_by_numpys_shape(schedule):
    for shapes in BATCHES:
        a, b, addend = (operand(shape, seed=i) for i, shape in enumerate(shapes))
        assert_product(
            cloom.gemm(a, b, 1, cloom.Image(np.asarray(addend)), 2), a, b, 1, 2 * np.float64(addend)
        )


def test_a_tensor_of_planes_is_a_batch_of_matrices():
    planes = cloom.to_tensor(np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8), (30, 20))
    b = operand((30, 40))
    assert_product(cloom.matmul(planes, b), np.asarray(planes), b)


def test_the_sign_for_a_product():
    a, b = operand((20, 30)), operand((30, 40))
    assert_product(cloom.Image(a) @ b, a, b)
    assert isinstance(a @ cloom.Image(b), cloom.Image)
    assert_product(a @ cloom.Image(b), a, b)


@cover()
def test_a_nan_reaches_only_its_own_row_and_an_unused_addend_nothing(schedule):
    a, b = operand((37, 129)), operand((129, 45))
    a[36, 128] = np.nan
    result = np.asarray(cloom.gemm(a, b, addend=np.full((37, 45), np.nan, np.float32)))
    assert np.isnan(result[36]).all()
    assert_product(result[:36], a[:36], b)


@cover()
def test_point_steps_fuse_into_both_operands_and_the_result(schedule):
    a, b = operand((5, 20, 30), "i8"), operand((30, 40))

    def layer():
        product = cloom.gemm(cloom.convert(a, "f32", 0.5), cloom.multiply(b, b), 1, b[0], 1)
        return cloom.convert(cloom.max(product, 0), "u8")

    fused, apart, checked = layer(), layer(), layer()
    (kernel,) = cloom.explain(fused)
    assert set(kernel.steps) == {"convert", "multiply", "gemm", "max"}
    cloom.evaluate(apart, fuse=False)
    cloom.evaluate(checked, check=True)
    assert_same(fused, np.asarray(apart))
    assert_same(checked, np.asarray(apart))
    assert np.abs(np.asarray(fused) - np.clip(a / 2 @ b**2 + b[0], 0, 255)).max() < 0.51


def test_new_sizes_and_weights_cause_no_build():
    cloom.evaluate(cloom.gemm(operand((50, 60)), operand((60, 70)), 2))
    built = cloom.counters().programs_built
    cloom.evaluate(cloom.gemm(operand((55, 99)), operand((99, 81)), 3))
    assert cloom.counters().programs_built == built


@pytest.mark.parametrize(
    ("shapes", "options", "message"),
    [
        (
            [(2, 30), (40, 5)],
            {},
            "shapes (2, 30) and (40, 5) cannot be multiplied: the first has 30 columns",
        ),
        ([(2, 30), (30, 5)], {"transpose_a": True}, "shapes (2, 30) transposed and (30, 5)"),
        (
            [(2, 5, 6), (3, 6, 7)],
            {},
            "(2, 5, 6) and (3, 6, 7) cannot be multiplied: the axes before their last two do not broadcast",
        ),
        (
            [(2, 6), (6, 7)],
            {"addend": operand((2,))},
            "an addend of shape (2,) does not broadcast to the product's, (2, 7)",
        ),
        ([(2, 6), (6, 7)], {"addend": operand((7,), "f64")}, "addend must be f32, but is f64"),
        ([(100000, 1), (1, 100000)], {}, "which no buffer of the device holds"),
    ],
)
def test_a_refusal_shows_the_shapes(shapes, options, message):
    with pytest.raises(cloom.UsageError, match=re.escape(message)):
        cloom.gemm(*map(operand, shapes), **options)


def test_a_product_of_bytes_takes_whole_weights():
    with pytest.raises(cloom.UsageError, match=r"cannot hold the alpha of 0\.5"):
        cloom.gemm(operand((5, 6), "i8"), operand((6, 7), "i8"), 0.5)


def multiply_shapes(shapes, types=("f32",)):
    for m, k, n in shapes:
        for type in types:
            a, b = operand((k, m), type), operand((k, n), type, 1)
            assert_product(cloom.gemm(a, b, transpose_a=True), a.T, b)
            assert_product(cloom.gemm(a.T.copy(), b.T.copy(), transpose_b=True), a.T, b)


@pytest.mark.parametrize("device", ["radeon", "mali_t628", "powervr", "intel_cpu"])
def test_each_kind_of_device_has_tiles_that_it_can_run(device):
    in_a_process(
        multiply_shapes, [(3, 33, 50), (301, 20, 400)], CLOOM_DEBUG="no_cache,no_optimiser", **mock(device)
    )


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_products_under_oclgrind(oclgrind, schedule):
    in_a_process(
        multiply_shapes,
        [(3, 300, 21), (21, 19, 2), (70, 18, 35)],
        ("f32", "i8") if WIDE else ("f32",),
        CLOOM_DEBUG=f"no_cache,{schedule}",
        **oclgrind,
    )
