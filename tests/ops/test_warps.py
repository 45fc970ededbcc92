import itertools

import cv2
import numpy as np
import pytest
from bounds import check, types_of
from declarations import meets
from programs import in_a_process
from reference import (
    BORDER_VALUE,
    assert_same,
    border_type,
    for_opencv,
    outside,
    pad,
)
from samples import (
    BORDERS,
    CHANNELS,
    cover,
    noise,
    picture,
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
    "interpolation": list(MODES),
    "type": ["u8", *types_of("remap")],
    "channels": CHANNELS,
    "schedule": [None],
}


def sizes(interpolation):
    # OpenCV 5.0's cubic never returns from mirroring one pixel.
    return [(1, 1), (2, 3), (37, 23), (131, 70)][interpolation == "cubic" :]


def theirs(border, value=BORDER_VALUE):
    return {"borderMode": border_type(border), "borderValue": (value,) * 4}


def source(image, interpolation):
    # OpenCV 5.0's cubic misreads f64 near the edges.
    return np.float32(image) if interpolation == "cubic" and image.dtype == np.float64 else for_opencv(image)


def check_warp(name, result, expected, interpolation, image, places, *border):
    """`places` holds the x and the y at which the definition reads the image, for each pixel."""

    def across_ties(tie):
        for shift in itertools.product((-tie, tie), repeat=2):
            yield cv2.remap(image, np.float32(places + shift), None, MODES[interpolation], **theirs(*border))

    scale = white(expected.dtype) * (3 if expected.dtype.kind == "f" else 1)
    check(
        name,
        result,
        expected.astype(result.dtype),
        scale,
        across_ties=across_ties,
        interpolation=interpolation,
    )


def grid(size):
    return np.dstack(np.meshgrid(*map(np.arange, size))).astype(float)


def places_of(m, size, inverse):
    square = np.vstack([m, [0, 0, 1]])[:3]
    return cv2.perspectiveTransform(grid(size), square if inverse else np.linalg.inv(square))


def polar_places(image, centre, radius, size, log, inverse):
    """The image that warpPolar reads, and where."""
    reach = np.log(radius) if log else radius
    if inverse:
        distance, angle = cv2.cartToPolar(*cv2.split(np.float32(grid(size) - centre)))
        column = (np.log1p(distance) if log else distance) / reach * image.shape[1]
        return pad(image, 0, 1, "wrap"), np.dstack([column, angle / (2 * np.pi) * image.shape[0] + 1])
    distance, angle = cv2.split(grid(size) / size * (reach, 2 * np.pi))
    distance = np.expm1(distance) if log else distance
    return image, np.dstack([distance * np.cos(angle), distance * np.sin(angle)]) + centre


@meets("warp_affine")
@cover(border=BORDERS, inverse=[False, True], **OPTIONS)
def test_warp_affine(interpolation, type, channels, border, inverse):
    for size in sizes(interpolation):
        image = noise(size, channels, type).copy()
        m = cv2.getRotationMatrix2D((size[0] * 0.4, size[1] * 0.53), 20, 1.1)
        expected = cv2.warpAffine(
            source(image, interpolation),
            m,
            (150, 61),
            flags=MODES[interpolation] | cv2.WARP_INVERSE_MAP * inverse,
            **theirs(border),
        )
        if interpolation == "cubic" and border in ("reflect101", "reflect", "wrap"):
            # OpenCV 5.0's cubic stops following these borders far from the image.
            back = (m if inverse else cv2.invertAffineTransform(m)) + np.array([0, 0, 250])
            expected = cv2.warpAffine(
                pad(source(image, interpolation), 250, 250, border),
                back,
                (150, 61),
                flags=MODES[interpolation] | cv2.WARP_INVERSE_MAP,
            )
        check_warp(
            "warp_affine",
            cloom.warp_affine(image, m, (150, 61), interpolation, inverse, **outside(border)),
            expected,
            interpolation,
            source(image, interpolation),
            places_of(m, (150, 61), inverse),
            border,
        )


@meets("warp_perspective")
@cover(border=BORDERS, inverse=[False, True], **OPTIONS)
def test_warp_perspective(interpolation, type, channels, border, inverse):
    m = np.array([[1.113, 0.207, -3.31], [-0.109, 0.913, 4.17], [0.0011, -0.0023, 1]])
    for size in sizes(interpolation):
        image = noise(size, channels, type).copy()
        expected = cv2.warpPerspective(
            source(image, interpolation),
            m,
            size,
            flags=MODES[interpolation] | cv2.WARP_INVERSE_MAP * inverse,
            **theirs(border),
        )
        check_warp(
            "warp_perspective",
            cloom.warp_perspective(image, m, None, interpolation, inverse, **outside(border)),
            expected,
            interpolation,
            source(image, interpolation),
            places_of(m, size, inverse),
            border,
        )


@meets("remap")
@cover(border=BORDERS, paired=[False, True], **OPTIONS)
def test_remap(interpolation, type, channels, border, paired):
    for size in sizes(interpolation):
        image = noise(size, channels, type).copy()
        places = np.float32(np.random.default_rng(0).uniform(-0.2, 1.2, (41, 53, 2)) * size)
        maps = (places, None) if paired else (places[..., 0].copy(), places[..., 1].copy())
        expected = cv2.remap(source(image, interpolation), *maps, MODES[interpolation], **theirs(border))
        check_warp(
            "remap",
            cloom.remap(image, *maps, interpolation, **outside(border)),
            expected,
            interpolation,
            source(image, interpolation),
            places,
            border,
        )


@meets("warp_polar")
@cover(log=[False, True], inverse=[False, True], **OPTIONS)
def test_warp_polar(interpolation, type, channels, log, inverse):
    image = noise((131, 70), channels, type).copy()
    flags = (
        MODES[interpolation]
        | cv2.WARP_FILL_OUTLIERS
        | cv2.WARP_POLAR_LOG * log
        | cv2.WARP_INVERSE_MAP * inverse
    )
    for dsize in [None, (90, 77)]:
        expected = cv2.warpPolar(source(image, interpolation), dsize or (0, 0), (40.3, 33.9), 45, flags)
        check_warp(
            "warp_polar",
            cloom.warp_polar(image, (40.3, 33.9), 45, dsize, interpolation, log, inverse),
            expected,
            interpolation,
            *polar_places(
                source(image, interpolation), (40.3, 33.9), 45, expected.shape[1::-1], log, inverse
            ),
            "constant",
            0,
        )


def warp_as_a_phone():
    assert "cl_khr_fp64" not in cloom.Device().extensions
    test_warp_affine("linear", "i16", 1, "reflect", inverse=False)
    test_warp_perspective("nearest", "u8", 2, "constant", inverse=False)


def test_warps_without_doubles_differ_only_on_ties():
    in_a_process(warp_as_a_phone, CLOOM_DEBUG="no_cache,no_f64")


@meets("remap", "warp_affine", "warp_perspective", "warp_polar")
@pytest.mark.parametrize("interpolation", ["area", "linear_exact", "nearest_exact", "lanczos"])
def test_the_methods_of_resize_are_refused(interpolation):
    for warp, *arguments in [
        (cloom.remap, noise((9, 9), 2, "f32")),
        (cloom.warp_affine, np.eye(2, 3)),
        (cloom.warp_perspective, np.eye(3)),
        (cloom.warp_polar, (4, 4), 4),
    ]:
        with pytest.raises(cloom.UsageError, match="the others are for resize"):
            warp(noise((9, 9)), *arguments, interpolation=interpolation)


@pytest.mark.parametrize(
    ("schedule", "size", "kernels"), [("patch", [37, 23], 1), ("strip", [17, 11], 1), ("strip", [37, 23], 2)]
)
def test_a_warp_fuses_with_the_steps_around_it_unless_a_cpu_would_repeat_them(size, kernels):
    batch = np.stack([noise((37, 23), 3, seed=seed) for seed in range(2)])
    result = cloom.Pipeline(f"gray | warp_affine([[1, 0, 2], [0, 1, 3]], {size}) | negate")(batch)
    assert len(cloom.explain(result)) == kernels
    expected = [255 - np.pad(cv2.cvtColor(each, cv2.COLOR_RGB2GRAY), ((3, 0), (2, 0))) for each in batch]
    assert_same(result, np.stack(expected)[:, : size[1], : size[0], None])


def test_places_that_are_no_numbers_lie_outside():
    places = np.float32([[np.nan, np.inf, -np.inf, 3e30, 0]])
    assert np.asarray(cloom.remap(np.uint8([[9, 9]]), places, 0 * np.float32([[1] * 5]))).tolist() == [
        [0, 0, 0, 0, 9]
    ]


@pytest.mark.parametrize(("warp", "rows"), [(cloom.warp_affine, 2), (cloom.warp_perspective, 3)])
def test_a_matrix_on_the_device_and_one_for_each_image(warp, rows):
    batch = np.stack([picture((37, 23), 3, seed=seed) for seed in range(3)])
    matrices = (
        np.eye(3) + np.random.default_rng(0).normal(0, [[0.1, 0.1, 3]] * 2 + [[1e-3] * 3], (3, 3, 3))
    )[:, :rows]
    for inverse in (False, True):
        expected = np.stack([warp(*each, inverse_map=inverse) for each in zip(batch, matrices, strict=True)])
        for given in (matrices, cloom.Image(matrices), cloom.Image(matrices[..., None])):
            assert np.abs(np.asarray(warp(batch, given, inverse_map=inverse), int) - expected).max() <= 1
    assert np.array_equal(warp(batch, cloom.Image(np.eye(rows, 3))), batch)
    assert not np.asarray(warp(batch, cloom.Image(np.zeros((rows, 3))))).any()
    with pytest.raises(cloom.UsageError, match="or those for each of 3 images"):
        warp(batch, matrices[:2])
