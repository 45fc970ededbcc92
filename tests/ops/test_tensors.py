"""Plain tensors, which have no pixel layout, and bools."""

import numpy as np
import pytest
from bounds import schema
from declarations import meets
from programs import command, report
from reference import assert_same
from samples import DTYPES, noise

import cloom

SHAPES = [(), (2, 3, 5), (2, 1, 3, 7), (2, 3, 1, 4, 1), (1, 2, 3, 1, 2, 1, 2, 19)]


def tensor(shape, type="f32"):
    return np.arange(3, 3 + np.prod(shape, dtype=int)).reshape(shape).astype(DTYPES[type])


@pytest.mark.parity
@pytest.mark.parametrize("type", ["f32", "i64"])
def test_point_operators_keep_any_rank(type):
    for shape in SHAPES:
        a = tensor(shape, type)
        image = cloom.Image(a)
        assert image.shape == shape
        assert_same(
            cloom.expr(cloom.subtract(cloom.add(image, image), [1]), "3 * v"), np.asarray(3 * (2 * a - 1))
        )


def test_strides_and_out():
    a = tensor((5, 3, 2, 4, 6), "u16").transpose(4, 0, 1, 3, 2)[::-1]
    out = np.zeros((6, 5, 3, 4, 4), np.uint16)
    cloom.add(a, 1, out=out[..., ::2])
    assert_same(out[..., ::2], a + 1)
    assert not out[..., 1::2].any()


def test_files_and_the_command(tmp_path):
    for shape in SHAPES:
        for a in (tensor(shape), tensor(shape) % 3 == 0):
            for saved in (a, np.array(a, order="F")):
                np.save(tmp_path / "in.npy", saved)
                cloom.save(cloom.load(tmp_path / "in.npy"), tmp_path / "out.npy")
                assert_same(np.load(tmp_path / "out.npy"), np.asarray(a))
    np.save(tmp_path / "in.npy", tensor((2, 1, 5), "u8"))
    assert report("run", "add(1)", tmp_path / "in.npy") == (tensor((2, 1, 5)) + 1).tolist()
    refusal = command("run", "in", tmp_path / "in.npy", "-o", tmp_path / "out.png", status=2).stderr
    assert "cannot hold a tensor of shape (2, 1, 5); write .npy" in refusal


@pytest.mark.parametrize(
    "text",
    [
        "gaussian_blur(3)",
        "resize(2, 2)",
        "transpose",
        "sum",
        "integral",
        "gray",
        'expr("v + x")',
        "fast",
        "flip(0)",
        "cvt_color(gray2rgb)",
        "to_tensor(4)",
        "canny(1, 2)",
        "match_descriptors(in)",
    ],
)
def test_an_image_operator_refuses_one_by_name(text):
    name = text.split("(")[0]
    assert name in schema()
    with pytest.raises(cloom.UsageError, match=rf"(?s)^(line 1: )?{name}: .*\(6, 7, 8\)"):
        cloom.Pipeline(text)(tensor((6, 7, 8), "u8"))


def test_shapes_must_agree():
    for other in (tensor((3, 2, 5)), tensor((6, 5))):
        with pytest.raises(cloom.UsageError, match=r"a tensor of shape \(2, 3, 5\)"):
            cloom.add(tensor((2, 3, 5)), other)
    with pytest.raises(cloom.UsageError, match="a tensor of shape"):
        cloom.filter_2d(noise((9, 9)), cloom.Image(tensor((2, 3, 5))))


@pytest.mark.parity
@meets("convert", "bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not", type="bool")
@meets("convert", target="bool")
@pytest.mark.parametrize("schedule", [None, "other"])
def test_bools():
    a, b = (noise((37, 23), seed=seed) > 127 for seed in (1, 2))
    numbers = np.float32([[0, -0.0, 0.25, -3, 256, np.nan]])
    pairs = [
        (cloom.bitwise_and(a, b), a & b),
        (cloom.bitwise_or(a, b), a | b),
        (cloom.bitwise_xor(a, b), a ^ b),
        (cloom.bitwise_xor(a, 2), ~a),
        (cloom.bitwise_not(a), ~a),
        (cloom.convert(a, "u8", 255), np.uint8(255) * a),
        (cloom.select(noise((37, 23), 3), a), noise((37, 23), 3) * a[..., None]),
        (cloom.convert(numbers, "bool"), numbers != 0),
        (cloom.convert(np.uint16([256, 0]), "bool"), np.array([True, False])),
    ]
    cloom.evaluate(*(result for result, _ in pairs))
    for result, expected in pairs:
        assert_same(np.asarray(result).view(np.uint8), expected.view(np.uint8))
        assert result.dtype == expected.dtype


def test_arithmetic_takes_no_bools_unasked():
    with pytest.raises(cloom.UsageError, match="is bool; use convert first"):
        cloom.add(np.ones(3, bool), 1)


def test_a_users_operator_gives_bools_of_0_or_1():
    bit = cloom.Operator.from_source(
        "/// @types B = bool\nOP B bit(uchar v) { const bool b = true; return v & 4 * b; }"
    )
    assert_same(np.asarray(bit(np.uint8([4, 3, 7]))).view(np.uint8), np.uint8([1, 0, 1]))
