import cv2
import numpy as np
import pytest
from bounds import check
from reference import (
    BORDER_VALUE,
    assert_same,
    border_type,
    outside,
    pad,
)
from samples import (
    BORDERS,
    CHANNELS,
    cover,
    noise,
    white,
)

import cloom

pytestmark = pytest.mark.parity


MODES = {
    "linear": cv2.INTER_LINEAR,
    "nearest": cv2.INTER_NEAREST,
    "cubic": cv2.INTER_CUBIC,
    "lanczos4": cv2.INTER_LANCZOS4,
}
OPTIONS = {
    "mode": list(MODES),
    "type": ["u8", "u8", "u16", "i16", "f32", "f64"],
    "channels": CHANNELS,
    "schedule": [None],
}


def sizes(mode):
    # OpenCV 5.0's cubic never returns from mirroring one pixel.
    return [(1, 1), (2, 3), (37, 23), (131, 70)][mode == "cubic" :]


def theirs(border):
    return {"borderMode": border_type(border), "borderValue": (BORDER_VALUE,) * 4}


def source(image, mode):
    # OpenCV 5.0's cubic misreads f64 near the edges.
    return np.float32(image) if mode == "cubic" and image.dtype == np.float64 else image


def check_warp(name, result, expected, mode):
    check(
        name,
        result,
        expected.astype(result.dtype),
        white(expected.dtype) * (3 if expected.dtype.kind == "f" else 1),
        interpolation=mode,
    )


@cover(4, border=BORDERS, inverse=[False, True], **OPTIONS)
def test_warp_affine(mode, type, channels, border, inverse):
    for size in sizes(mode):
        image = noise(size, channels, type).copy()
        m = cv2.getRotationMatrix2D((size[0] * 0.4, size[1] * 0.53), 20, 1.1)
        expected = cv2.warpAffine(
            source(image, mode),
            m,
            (150, 61),
            flags=MODES[mode] | cv2.WARP_INVERSE_MAP * inverse,
            **theirs(border),
        )
        if mode == "cubic" and border in ("reflect101", "reflect", "wrap"):
            # OpenCV 5.0's cubic stops following these borders far from the image.
            back = (m if inverse else cv2.invertAffineTransform(m)) + np.array([0, 0, 250])
            expected = cv2.warpAffine(
                pad(source(image, mode), 250, 250, border),
                back,
                (150, 61),
                flags=MODES[mode] | cv2.WARP_INVERSE_MAP,
            )
        check_warp(
            "warp_affine",
            cloom.warp_affine(image, m, (150, 61), mode, inverse, **outside(border)),
            expected,
            mode,
        )


@cover(3, border=BORDERS, inverse=[False, True], **OPTIONS)
def test_warp_perspective(mode, type, channels, border, inverse):
    m = np.array([[1.113, 0.207, -3.31], [-0.109, 0.913, 4.17], [0.0011, -0.0023, 1]])
    for size in sizes(mode):
        image = noise(size, channels, type).copy()
        expected = cv2.warpPerspective(
            source(image, mode), m, size, flags=MODES[mode] | cv2.WARP_INVERSE_MAP * inverse, **theirs(border)
        )
        check_warp(
            "warp_perspective",
            cloom.warp_perspective(image, m, None, mode, inverse, **outside(border)),
            expected,
            mode,
        )


@cover(3, border=BORDERS, paired=[False, True], **OPTIONS)
def test_remap(mode, type, channels, border, paired):
    for size in sizes(mode):
        image = noise(size, channels, type).copy()
        places = np.float32(np.random.default_rng(0).uniform(-0.2, 1.2, (41, 53, 2)) * size)
        maps = (places, None) if paired else (places[..., 0].copy(), places[..., 1].copy())
        expected = cv2.remap(source(image, mode), *maps, MODES[mode], **theirs(border))
        check_warp("remap", cloom.remap(image, *maps, mode, **outside(border)), expected, mode)


@cover(3, log=[False, True], inverse=[False, True], **OPTIONS)
def test_warp_polar(mode, type, channels, log, inverse):
    image = noise((131, 70), channels, type).copy()
    flags = MODES[mode] | cv2.WARP_FILL_OUTLIERS | cv2.WARP_POLAR_LOG * log | cv2.WARP_INVERSE_MAP * inverse
    for dsize in [None, (90, 77)]:
        expected = cv2.warpPolar(source(image, mode), dsize or (0, 0), (40.3, 33.9), 45, flags)
        check_warp(
            "warp_polar", cloom.warp_polar(image, (40.3, 33.9), 45, dsize, mode, log, inverse), expected, mode
        )


def test_a_warp_is_one_kernel_for_a_batch_and_the_steps_around_it():
    batch = np.stack([noise((37, 23), 3, seed=seed) for seed in range(2)])
    result = cloom.Pipeline("gray | warp_affine([[1, 0, 2], [0, 1, 3]]) | negate")(batch)
    assert len(cloom.explain(result)) == 1
    expected = [
        255 - np.pad(cv2.cvtColor(each, cv2.COLOR_RGB2GRAY), ((3, 0), (2, 0)))[:23, :37] for each in batch
    ]
    assert_same(result, np.stack(expected)[..., None])


def test_places_that_are_no_numbers_lie_outside():
    places = np.float32([[np.nan, np.inf, -np.inf, 3e30, 0]])
    assert np.asarray(cloom.remap(np.uint8([[9, 9]]), places, 0 * np.float32([[1] * 5]))).tolist() == [
        [0, 0, 0, 0, 9]
    ]
