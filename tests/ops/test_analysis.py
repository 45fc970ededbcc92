from functools import partial

import cv2
import numpy as np
import pytest
from bounds import Together, check, types_of, words_of
from declarations import meets
from mock_driver import mock
from programs import in_a_process
from reference import (
    assert_same,
    border_type,
    for_opencv,
)
from samples import (
    ARRAY_SIZES,
    BORDERS,
    DTYPES,
    SIZES,
    cover,
    noise,
    picture,
    skip_on_llvmpipe,
    white,
)

import cloom

pytestmark = pytest.mark.parity


def skip_long_loops(type):
    if type == "u16":
        skip_on_llvmpipe("ends a loop over 65,536 levels early")


def scenes(channels=1, type="u8"):
    for size in [*SIZES, (640, 331)]:
        yield picture(size, channels, type)
        yield noise(size, channels, type) // 3


def otsu_scores(counts):
    """The variance between the samples up to each level and the rest."""
    dark, total = np.cumsum(counts), np.cumsum(counts * np.arange(len(counts)))
    return (total[-1] * dark - total * dark[-1]) ** 2 / np.maximum(dark * (dark[-1] - dark), 1)


def triangle_scores(counts):
    """How far the next level lies under the line from the end of the longer tail to the peak."""
    used, peak = counts.nonzero()[0], counts.argmax()
    first, last = max(used[0] - 1, 0), min(used[-1] + 1, len(counts) - 1)
    is_flipped = peak - first < last - peak
    if is_flipped:
        counts, first, peak = counts[::-1], len(counts) - 1 - last, len(counts) - 1 - peak
    scores = np.zeros(len(counts))
    scores[first:peak] = (
        counts[peak] * np.arange(first + 1, peak + 1) - (peak - first) * counts[first + 1 : peak + 1]
    )
    return scores[::-1] if is_flipped else scores


def rival_levels(scores_of, image, tie):
    scores = scores_of(np.bincount(image.ravel(), minlength=white(image.dtype) + 1).astype(float))
    return np.flatnonzero(scores >= scores.max() * (1 - tie))


def check_level(method, image, expected):
    result, scores_of = (
        cloom.threshold_level(image, method),
        {"otsu": otsu_scores, "triangle": triangle_scores},
    )
    check(
        "threshold_level",
        result,
        np.int32([expected]),
        across_ties=lambda tie: rival_levels(scores_of[method], image, tie)[:, None],
    )


@meets("threshold_otsu", "threshold_level", method="otsu")
@cover(type=types_of("threshold_otsu"), mode=words_of("threshold_otsu", "mode"))
def test_otsu(type, mode):
    skip_long_loops(type)
    flag = getattr(cv2, f"THRESH_{mode.upper()}")
    for image in [*scenes(1, type), np.full((4, 5), 9, DTYPES[type])]:
        level, expected = cv2.threshold(image, 0, 200, flag | cv2.THRESH_OTSU)
        check(
            "threshold_otsu",
            cloom.threshold_otsu(image, 200, mode),
            expected,
            across_ties=lambda tie, image=image: (
                cv2.threshold(image, int(each), 200, flag)[1]
                for each in rival_levels(otsu_scores, image, tie)
            ),
        )
        check_level("otsu", image, level)


@meets("threshold_level", method="triangle")
def test_the_triangle_level():
    for image in [*scenes(), *(255 - each for each in scenes())]:
        level = cv2.threshold(image, 0, 255, cv2.THRESH_TRIANGLE)[0]
        assert image.size < 100 or level in rival_levels(triangle_scores, image, 0)
        check_level("triangle", image, level)


def find_levels():
    assert "cl_khr_fp64" not in cloom.Device().extensions
    test_otsu("u8", "binary")
    test_the_triangle_level()
    if not cloom.Device().name.startswith("llvmpipe"):
        test_otsu("u16", "binary")


def test_levels_without_doubles_differ_only_on_ties():
    in_a_process(find_levels, CLOOM_DEBUG="no_cache,no_f64")


@meets("adaptive_threshold", type="u8")
@cover(adaptive_method=["mean", "gaussian"], mode=["binary", "binary_inv"], block=[3, 11, 51])
def test_adaptive_threshold(adaptive_method, mode, block):
    flags = (
        getattr(cv2, f"ADAPTIVE_THRESH_{adaptive_method.upper()}_C"),
        getattr(cv2, f"THRESH_{mode.upper()}"),
    )

    def across_ties(image, tie):
        mean = cv2.GaussianBlur(np.float64(image), (block, block), 0, borderType=cv2.BORDER_REPLICATE)
        for above_mean in (image - np.rint(mean - tie), image - np.rint(mean + tie)):
            yield 200 * (above_mean > -3 if mode == "binary" else above_mean <= -2)

    for image in scenes():
        check(
            "adaptive_threshold",
            cloom.adaptive_threshold(image, 200, adaptive_method, mode, block, 2.5),
            cv2.adaptiveThreshold(image, 200, *flags, block, 2.5),
            across_ties=partial(across_ties, image),
            adaptive_method=adaptive_method,
        )


@meets("adaptive_threshold")
@pytest.mark.parametrize("mode", ["trunc", "tozero", "tozero_inv"])
def test_adaptive_threshold_refuses_the_modes_that_opencv_refuses(mode):
    with pytest.raises(cloom.UsageError, match="must be binary or binary_inv"):
        cloom.adaptive_threshold(noise((9, 9)), 200, "mean", mode, 3, 0)


@meets("clahe")
@cover(type=types_of("clahe"))
def test_clahe(type):
    skip_long_loops(type)
    for image in scenes(1, type):
        for limit, grid in [(40, (8, 8)), (2.5, (3, 2)), (0, (1, 1))][type == "u16" :]:
            check("clahe", cloom.clahe(image, limit, grid), cv2.createCLAHE(limit, grid).apply(image))


@meets("canny", type="u8")
@cover(channels=[1, 3, 4], aperture=[3, 5, 7], l2=[False, True])
def test_canny(channels, aperture, l2):
    gain = {3: 1, 5: 12, 7: 150}[aperture]
    for image in scenes(channels):
        for low, high in [(50 * gain, 150 * gain), (200.5 * gain, 20 * gain)]:
            check(
                "canny",
                cloom.canny(image, low, high, aperture, l2),
                cv2.Canny(image, low, high, apertureSize=aperture, L2gradient=l2),
            )


@pytest.mark.parametrize("schedule", [None, "other"])
def test_canny_follows_a_long_weak_edge_from_one_strong_spot():
    snake = np.zeros((403, 600), np.uint8)
    for turn, y in enumerate(range(4, 390, 12)):
        snake[y : y + 6, 4:-4] = 30
        snake[y : y + 18, slice(4, 10) if turn % 2 else slice(-10, -4)] = 30
    lit = snake.copy()
    lit[4:10, 300:304] = 60
    batch = np.stack([snake, lit])[..., None]
    expected = np.stack([cv2.Canny(each, 50, 200) for each in batch])
    assert (expected[0].any(), expected[1, -30:].any()) == (False, True)
    assert_same(cloom.canny(batch, 50, 200), expected[..., None])


def flood_across_tiles():
    """A weak edge runs from a strong spot into the tiles on both sides of a seam."""
    band = np.zeros((14, 290), np.uint8)
    band[4:10, 4:-4] = 30
    band[4:10, 250:253] = 60
    assert_same(cloom.canny(band, 50, 200), cv2.Canny(band, 50, 200))


@pytest.mark.parametrize("schedule", ["patch"])
def test_cannys_flood_under_oclgrind(oclgrind):
    in_a_process(flood_across_tiles, **oclgrind)


@pytest.mark.parametrize("device", ["tesla", "tesla,kernel_group=48", "powervr"])
def test_cannys_flood_in_a_gpus_tiles(device):
    in_a_process(test_canny_follows_a_long_weak_edge_from_one_strong_spot, **mock(device))


@meets("corner_harris", "corner_min_eigen_val")
@cover(type=types_of("corner_harris"), block=[2, 3, 5], ksize=[3, 5, -1], border=BORDERS[:3])
def test_corners(type, block, ksize, border):
    for size in ARRAY_SIZES:
        image = picture(size, 1, type)
        source = for_opencv(image)
        # Both measures are differences of terms as large as the greater eigenvalue makes them.
        scale = cv2.cornerEigenValsAndVecs(source, block, ksize, borderType=border_type(border))[..., 0].max()
        with Together() as expect:
            expect(
                "corner_harris",
                cloom.corner_harris(image, block, ksize, 0.04, border=border),
                cv2.cornerHarris(source, block, ksize, 0.04, borderType=border_type(border)),
                scale=scale**2,
            )
            expect(
                "corner_min_eigen_val",
                cloom.corner_min_eigen_val(image, block, ksize, border=border),
                cv2.cornerMinEigenVal(source, block, ksize=ksize, borderType=border_type(border)),
                scale=scale,
            )


@meets("match_template")
@cover(
    method=words_of("match_template", "method"),
    type=types_of("match_template"),
    channels=[1, 3, 4],
    schedule=[None],
)
def test_match_template(method, type, channels):
    for size, (width, height) in [((37, 23), (5, 8)), ((131, 70), (31, 17)), ((16, 16), (16, 16))]:
        image = picture(size, channels, type)
        template = image[-height:, :width].copy()
        expected = cv2.matchTemplate(
            for_opencv(image), for_opencv(template), getattr(cv2, f"TM_{method.upper()}")
        )
        scale = 1 if method.endswith("normed") else np.square(np.float64(template)).sum()
        check("match_template", cloom.match_template(image, template, method), expected, scale)
