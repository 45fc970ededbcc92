"""Loading neighbours together, and computing runs of them, must give the bits of single reads."""

import numpy as np
import pytest
from programs import in_a_process
from samples import noise

import cloom

pytestmark = pytest.mark.parity
TURN = "[[0.9, 0.3, -2.5], [-0.3, 0.9, 1.25]]"
# The text, the channels and the type.
CASES = [
    (f"warp_affine({TURN}, border_value=9)", 3, "u8"),
    (f"gray | warp_affine({TURN}, border=replicate)", 3, "u8"),
    (f"warp_affine({TURN}, border=reflect)", 2, "u8"),
    (f"warp_affine({TURN})", 1, "f32"),
    ("resize(23, 3)", 4, "u8"),
    ("resize(23, 3, cubic)", 1, "i16"),
    ("to_tensor(20)", 3, "u8"),
]
# A row of 16 pixels has no padding.
SIZES = [(1, 1), (2, 3), (16, 5), (37, 4)]


def checked(image):
    """In check mode, each pixel is read and computed by itself."""
    cloom.evaluate(image, check=True)
    return np.asarray(image)


def compare_pairs(text, channels, type):
    pipeline = cloom.Pipeline(text)
    for size in SIZES:
        image = noise(size, channels, type)
        assert np.array_equal(pipeline(image), checked(pipeline(image))), (text, size)


@pytest.mark.parametrize(
    ("text", "channels", "type", "schedule"),
    [(*case, "strip") for case in CASES] + [(*CASES[0], "patch")],
    ids=lambda value: str(value)[:12],
)
def test_pairs_give_the_bits_of_single_reads(text, channels, type):
    in_a_process(compare_pairs, text, channels, type, CLOOM_TUNING="pair_bytes=8")


def compare_runs():
    rows = 32 * cloom.Device().compute_units
    for text in (
        f"resize(131, {rows}, nearest) | negate",
        f"resize(130, {rows}, nearest) | cvt_color(gray2rgb)",
    ):
        pipeline, image = cloom.Pipeline(text), noise((50, 21))
        assert cloom.explain(pipeline(image))[-1].schedule.startswith("gather 4x")
        assert np.array_equal(pipeline(image), checked(pipeline(image))), text


@pytest.mark.parametrize("schedule", ["patch"])
def test_runs_give_the_bits_of_single_pixels():
    compare_runs()


# The text, the channels and the type. `other` is narrower than the picture, and as tall.
MOVES = [
    ("copy_make_border(2, 1, 21, 40, constant, 7) | negate", 3, "u8"),
    ("copy_make_border(0, 3, 200, 1, reflect101)", 1, "u8"),
    ("flip(-1) | convert(f32)", 2, "i16"),
    ("flip(1)", 3, "u8"),
    ("repeat(1, 3)", 1, "u8"),
    ("hconcat(other)", 4, "u8"),
    ("hconcat(other)", 1, "f16"),
    ("gray | flip(0)", 3, "u8"),
    ('expr("v + x + width") | copy_make_border(1, 1, 3, 2)', 1, "u8"),
]


def compare_moves(text, channels, type):
    pipeline, rows = cloom.Pipeline(text), 32 * cloom.Device().compute_units
    for width in (128, 131):
        image = noise((width, rows), channels, type)
        others = {"other": image[:, 5:27].copy()} if "other" in text else {}
        assert cloom.explain(pipeline(image, **others))[-1].schedule.startswith("copy")
        assert np.array_equal(pipeline(image, **others), checked(pipeline(image, **others))), (text, width)


@pytest.mark.parametrize("schedule", ["patch"])
@pytest.mark.parametrize(("text", "channels", "type"), MOVES)
def test_moving_words_gives_the_bits_of_single_pixels(text, channels, type):
    compare_moves(text, channels, type)


def compare_both():
    compare_pairs(*CASES[0])
    compare_runs()
    compare_moves(*MOVES[0])
    compare_moves(*MOVES[3])


@pytest.mark.parametrize("schedule", ["patch"])
def test_a_gpus_gathers_under_oclgrind(oclgrind):
    in_a_process(compare_both, **oclgrind)
