"""Tiles in local memory must give the bits of the other schedules, at every kind of edge."""

import numpy as np
import pytest
from programs import python
from samples import WIDE, noise

import cloom

pytestmark = pytest.mark.parity


def weights(columns, rows):
    """A third of them are zero."""
    rng = np.random.default_rng([columns, rows])
    return (rng.uniform(-1, 1, (rows, columns)).round(2) * (rng.random((rows, columns)) < 0.7)).tolist()


# The text, the channels and the type.
CASES = [
    ("gaussian_blur(21)", 3, "u8"),
    ("gaussian_blur(75, 12, border=constant, border_value=90)", 1, "u8"),
    ("gaussian_blur(13, 2, border=reflect)", 1, "u16"),
    ("a = gaussian_blur([15, 11], 3); in | add_weighted(a, 1.5, -0.5)", 1, "f32"),
    (f"filter_2d({weights(9, 8)}, anchor=[1, 6], border=replicate)", 1, "u8"),
    (f"filter_2d({weights(11, 7)})", 2, "f32"),
    ("box_blur([33, 12]) | erode([11, 20], anchor=[10, 0])", 1, "u8"),
    ("box_blur(13, border=constant) | sobel_magnitude", 4, "i16"),
    ("dilate(9, shape=ellipse)", 3, "u8"),
    ("erode([21, 13], shape=ellipse) | dilate(11, shape=cross)", 1, "u8"),
    ("median_blur(21) | sobel_magnitude", 3, "u8"),
    ("median_blur(7)", 1, "i16"),
    ("erode(13)", 1, "f16"),
    ("negate | bilateral_filter(9, 30, 3) | gray", 3, "u8"),
    ("median_blur(3) | median_blur(5)", 1, "u8"),
    ("median_blur(9)", 1, "f32"),
    ("a = laplacian(3, border=reflect); b = box_blur(3, border=constant); a | absdiff(b)", 1, "f64"),
]
# Tiles are up to 256 wide and 128 tall.
SIZES = [(1, 1), (3, 2), (2, 37), (37, 5), (257, 129)]


def assert_tiles_agree(other, runs_in_tiles, force, text, channels, type):
    """`runs_in_tiles` tells from the results, one for each size, whether tiles compute them."""
    pipeline, results = cloom.Pipeline(text), {}
    batches = [np.stack([noise(size, channels, type, seed) for seed in range(2)]) for size in SIZES]
    for schedule in ("tile", other):
        force(schedule)
        images = [pipeline(batch.reshape(*batch.shape[:3], channels)) for batch in batches]
        assert runs_in_tiles(images) == (schedule == "tile")
        results[schedule] = [np.asarray(image).tobytes() for image in images]
    assert [a == b for a, b in zip(*results.values(), strict=True)] == [True] * len(SIZES)


@pytest.mark.parametrize(("text", "channels", "type"), CASES, ids=lambda value: str(value)[:24])
def test_tiles_give_the_bits_of_strips(text, channels, type, force):
    def runs_in_tiles(images):
        return all(kernel.schedule.startswith("tile") for kernel in cloom.explain(images[0]))

    assert_tiles_agree("strip", runs_in_tiles, force, text, channels, type)


@pytest.mark.parametrize(
    "text", ["erode(13, shape=ellipse)", "dilate([15, 11], shape=cross, border=reflect)"]
)
def test_extremes_of_floats_under_an_element_have_the_functions_bits(text, force):
    picture = np.random.default_rng(0).choice(np.float32([0, -0.0, np.nan]), (45, 70))
    picture[:20, :20], picture[:20, 20:40], picture[25:, :20], picture[30, 50] = np.inf, -np.inf, np.nan, -3
    results = []
    for schedule in ("patch", "strip", "tile"):
        force(schedule)
        results.append(np.asarray(cloom.Pipeline(text)(picture)).tobytes())
    assert results[1:] == results[:1] * 2


RESAMPLINGS = [
    ("pyr_up", 1, "f32"),
    ("negate | pyr_down(border=wrap) | gray", 3, "u16"),
    ("resize(2 * in.width + 1, in.height + 70, cubic)", 4, "u16"),
    ("resize(101, 51, lanczos4)", 1, "u8"),
]
MORE_RESAMPLINGS = [("pyr_up", 3, "i16"), ("pyr_down", 2, "f32"), ("resize(101, 120, cubic)", 3, "u8")]


@pytest.mark.parametrize(
    ("text", "channels", "type"), RESAMPLINGS + MORE_RESAMPLINGS * WIDE, ids=lambda value: str(value)[:24]
)
def test_resampling_in_tiles_gives_the_bits_of_gathers(text, channels, type, force):
    def runs_in_tiles(images):
        return any("resample_tiles" in kernel.source for kernel in cloom.explain(images[-1]))

    assert_tiles_agree("patch", runs_in_tiles, force, text, channels, type)


@pytest.mark.parametrize("schedule", ["tile"])
def test_an_infinity_under_a_weight_of_zero_is_ignored():
    image, kernel = np.ones((40, 40), np.float32), np.ones((9, 9))
    image[20, 20], kernel[4] = np.inf, 0
    result = np.asarray(cloom.filter_2d(image, kernel))
    assert (result[20] == 72).all()
    assert np.isinf(result).sum() == 72


@pytest.mark.parametrize("schedule", ["tile"])
def test_both_passes_of_a_large_blur_share_a_kernel_with_their_neighbours():
    (kernel,) = cloom.explain(cloom.Pipeline("gray | gaussian_blur(61, 10) | threshold(9)")(noise((9, 9), 3)))
    assert kernel.steps == ["gray", "gaussian_blur", "threshold"]


@pytest.mark.parametrize("schedule", ["tile"])
def test_tiles_under_oclgrind(oclgrind):
    run = "cloom.evaluate(cloom.Pipeline(text)(samples.noise((19, 9), channels, type)))"
    cases = CASES + RESAMPLINGS if WIDE else CASES[4::3] + RESAMPLINGS[1:2]
    python(f"import cloom, samples\nfor text, channels, type in {cases}: {run}", **oclgrind)
