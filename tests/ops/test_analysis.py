import cv2
import numpy as np
import pytest
from bounds import Together, check
from reference import (
    assert_same,
    border_type,
)
from samples import (
    ARRAY_SIZES,
    BORDERS,
    DTYPES,
    SIZES,
    cover,
    noise,
    picture,
)

import cloom

pytestmark = pytest.mark.parity


METHODS = ["sqdiff", "sqdiff_normed", "ccorr", "ccorr_normed", "ccoeff", "ccoeff_normed"]


def skip_long_loops(type):
    if type == "u16" and cloom.Device().name.startswith("llvmpipe"):
        pytest.skip("llvmpipe ends a loop over 65,536 levels early; see docs/devices.md")


def scenes(channels=1, type="u8"):
    for size in [*SIZES, (640, 331)]:
        yield picture(size, channels, type)
        yield noise(size, channels, type) // 3


@cover(2, type=["u8", "u16"], mode=["binary", "tozero_inv", "trunc"])
def test_otsu(type, mode):
    skip_long_loops(type)
    for image in [*scenes(1, type), np.full((4, 5), 9, DTYPES[type])]:
        level, expected = cv2.threshold(
            image, 0, 200, getattr(cv2, f"THRESH_{mode.upper()}") | cv2.THRESH_OTSU
        )
        check("threshold_otsu", cloom.threshold_otsu(image, 200, mode), expected)
        check("threshold_level", cloom.threshold_level(image), np.int32([level]))


def test_the_triangle_level():
    for image in [*scenes(), *(255 - each for each in scenes())]:
        level, _ = cv2.threshold(image, 0, 255, cv2.THRESH_TRIANGLE)
        check("threshold_level", cloom.threshold_level(image, "triangle"), np.int32([level]))


@cover(2, method=["mean", "gaussian"], mode=["binary", "binary_inv"], block=[3, 11, 51])
def test_adaptive_threshold(method, mode, block):
    flags = getattr(cv2, f"ADAPTIVE_THRESH_{method.upper()}_C"), getattr(cv2, f"THRESH_{mode.upper()}")
    for image in scenes():
        result = cloom.adaptive_threshold(image, 200, method, mode, block, 2.5)
        check(
            "adaptive_threshold",
            result,
            cv2.adaptiveThreshold(image, 200, *flags, block, 2.5),
            adaptive_method=method,
        )


@cover(2, type=["u8", "u16"])
def test_clahe(type):
    skip_long_loops(type)
    for image in scenes(1, type):
        for limit, grid in [(40, (8, 8)), (2.5, (3, 2)), (0, (1, 1))][type == "u16" :]:
            check("clahe", cloom.clahe(image, limit, grid), cv2.createCLAHE(limit, grid).apply(image))


@cover(3, channels=[1, 3, 4], aperture=[3, 5, 7], l2=[False, True])
def test_canny(channels, aperture, l2):
    gain = {3: 1, 5: 12, 7: 150}[aperture]
    for image in scenes(channels):
        for low, high in [(50 * gain, 150 * gain), (200.5 * gain, 20 * gain)]:
            check(
                "canny",
                cloom.canny(image, low, high, aperture, l2),
                cv2.Canny(image, low, high, apertureSize=aperture, L2gradient=l2),
            )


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


@cover(2, type=["u8", "f32"], block=[2, 3, 5], ksize=[3, 5, -1], border=BORDERS[:3])
def test_corners(type, block, ksize, border):
    for size in ARRAY_SIZES:
        image = picture(size, 1, type)
        # Both measures are differences of terms as large as the greater eigenvalue makes them.
        scale = cv2.cornerEigenValsAndVecs(image, block, ksize, borderType=border_type(border))[..., 0].max()
        with Together() as expect:
            expect(
                "corner_harris",
                cloom.corner_harris(image, block, ksize, 0.04, border=border),
                cv2.cornerHarris(image, block, ksize, 0.04, borderType=border_type(border)),
                scale=scale**2,
            )
            expect(
                "corner_min_eigen_val",
                cloom.corner_min_eigen_val(image, block, ksize, border=border),
                cv2.cornerMinEigenVal(image, block, ksize=ksize, borderType=border_type(border)),
                scale=scale,
            )


@cover(6, method=METHODS, type=["u8", "f32"], channels=[1, 3, 4], schedule=[None])
def test_match_template(method, type, channels):
    for size, (width, height) in [((37, 23), (5, 8)), ((131, 70), (31, 17)), ((16, 16), (16, 16))]:
        image = picture(size, channels, type)
        template = image[-height:, :width].copy()
        expected = cv2.matchTemplate(image, template, getattr(cv2, f"TM_{method.upper()}"))
        scale = 1 if method.endswith("normed") else np.square(np.float64(template)).sum()
        check("match_template", cloom.match_template(image, template, method), expected, scale)
