"""Fourier and cosine transforms, against NumPy in double precision and against OpenCV."""

import re

import cv2
import numpy as np
import pytest
from bounds import check, types_of
from declarations import meets
from reference import narrow
from samples import SIZES, WIDE, cover, noise, picture
from spectra import allowed_error, as_complex, as_pairs, cosine_basis, rms_error, signal

import cloom

pytestmark = pytest.mark.parity
FLOATS = ["f32", "f64"]
# Heights and widths with no prime factor over 5, which share their programs.
SMOOTH = [(1, 1), (1, 16), (2, 2), (9, 1), (3, 2), (5, 15), (20, 36), (45, 50), (64, 270)]


def check_both_ways(image, type, rows=False):
    """A real image goes through half its spectrum, and a complex one through all of it."""
    axes = (1,) if rows else (0, 1)
    bound = allowed_error(type, *(image.shape[axis] for axis in axes))
    if image.ndim == 2:
        exact = np.float64(image)
        expected = np.fft.rfftn(exact, axes=axes)
        forward = cloom.dft(image, rows, output="half")
        back = cloom.idft(as_pairs(expected, image.dtype), rows, True, "real", image.shape[1])
    else:
        exact = as_complex(image)
        expected = np.fft.fftn(exact, axes=axes)
        forward, back = cloom.dft(image, rows), cloom.idft(as_pairs(expected, image.dtype), rows, True)
    assert rms_error(forward, expected) < bound, image.shape
    assert rms_error(back, exact) < bound, image.shape


@meets("dft", "idft")
@cover(type_and_channels=[("f32", ()), ("f32", (2,))] + [("f64", ()), ("f64", (2,))] * WIDE)
def test_each_length_up_to_300_along_rows_and_down_columns(type, channels):
    for length in range(1, 301):
        check_both_ways(signal((5, length, *channels), type), type, rows=True)
        check_both_ways(signal((length, 6, *channels), type), type)


@cover(channels=[(), (2,)])
def test_large_images_and_large_primes(channels):
    for shape in [
        (1080, 1920),
        (1009, 1013),
        (3, 10007),
        (9973, 6),
        *[(2160, 3840)] * (WIDE or not channels),
    ]:
        check_both_ways(signal((*shape, *channels)), "f32")


@cover(length=[1 << 18, *[100003] * WIDE])
def test_one_line_that_local_memory_cannot_hold(length):
    line = signal((length,))
    assert rms_error(np.asarray(cloom.dft(line))[0], np.fft.fft(np.float64(line))) < allowed_error(
        "f32", length
    )


@meets("dft", output=["complex", "half", "packed"])
@cover(type=FLOATS, rows=[False, True], scale=[False, True])
def test_the_spectrum_of_a_real_image_has_opencvs_flags_and_layouts(type, rows, scale):
    flags = cv2.DFT_ROWS * rows | cv2.DFT_SCALE * scale
    for shape in SMOOTH:
        image = signal(shape, type)
        full = np.fft.fftn(
            np.float64(image), axes=(1,) if rows else (0, 1), norm="forward" if scale else None
        )
        full = as_pairs(full, image.dtype)
        check("dft", cloom.dft(image, rows, scale), full)
        check("dft", cloom.dft(image, rows, scale, "half"), full[:, : shape[1] // 2 + 1])
        check("dft", cloom.dft(image, rows, scale, "packed"), cv2.dft(image, flags=flags))
    check("dft", cloom.dft(image, rows, scale), cv2.dft(image, flags=flags | cv2.DFT_COMPLEX_OUTPUT))


@meets("idft", output=["complex", "real"])
@cover(type=FLOATS, rows=[False, True], scale=[False, True])
def test_the_inverse_has_opencvs_flags_and_layouts(type, rows, scale):
    flags = cv2.DFT_ROWS * rows | cv2.DFT_SCALE * scale
    for shape in SMOOTH:
        packed, pairs = signal(shape, type), signal((*shape, 2), type)
        real = cv2.idft(packed, flags=flags)
        check("idft", cloom.idft(packed, rows, scale, "real"), real)
        check("idft", cloom.idft(pairs, rows, scale), cv2.idft(pairs, flags=flags))
    check("idft", cloom.idft(packed, rows, scale), np.dstack([real, np.zeros_like(real)]))
    check("idft", cloom.idft(pairs, rows, scale, "real"), cv2.idft(pairs, flags=flags | cv2.DFT_REAL_OUTPUT))


@meets("dct", "idct")
@cover(type=FLOATS, rows=[False, True])
def test_cosine_transforms(type, rows):
    for height, width in [*SMOOTH, (17, 38), *[(14, 33), (34, 19)] * WIDE]:
        image = signal((height, width), type)
        down, across = np.eye(height) if rows else cosine_basis(height), cosine_basis(width)
        bound = allowed_error(type, height, width)
        assert rms_error(cloom.dct(image, rows), down @ image @ across.T) < bound, image.shape
        assert rms_error(cloom.idct(image, rows), down.T @ image @ across) < bound, image.shape
    image = signal((20, 36), type)
    check("dct", cloom.dct(image, rows), cv2.dct(image, flags=cv2.DCT_ROWS * rows))
    check("idct", cloom.idct(image, rows), cv2.idct(image, flags=cv2.DCT_ROWS * rows))


def test_rows_do_not_leak_into_each_other():
    image = signal((6, 36))
    image[1], image[2, 5], image[4] = 0, np.nan, 1e30
    spectra = np.asarray(cloom.dft(image, True, output="half"))
    assert not spectra[1].any()
    assert np.isnan(spectra).any(axis=(1, 2)).tolist() == [False, False, True, False, False, False]
    assert rms_error(spectra[5], np.fft.rfft(np.float64(image[5]))) < 1e-6


@cover()
def test_a_batch_gives_the_transform_of_each_image(schedule):
    batch = signal((3, 20, 36, 1))
    assert rms_error(cloom.dft(batch), np.fft.fft2(np.float64(batch[..., 0]))) < 1e-6


@meets("mul_spectrums")
@cover(type=FLOATS, channels=[(), (2,)], conj=[False, True], rows=[False, True])
def test_mul_spectrums(type, channels, conj, rows):
    for shape in SMOOTH[3:]:
        a, b = (signal((*shape, *channels), type, seed) for seed in (1, 2))
        expected = cv2.mulSpectrums(a, b, cv2.DFT_ROWS * rows, conjB=conj)
        check("mul_spectrums", cloom.mul_spectrums(a, b, conj, rows), expected)


@meets("fft_shift")
@cover(type=types_of("fft_shift"), channels=[1, 2])
def test_fft_shift(type, channels):
    for size in SIZES:
        image = noise(size, channels, type)
        check("fft_shift", cloom.fft_shift(image), np.fft.fftshift(image, (0, 1)))
        check("fft_shift", cloom.fft_shift(image, True), np.fft.ifftshift(image, (0, 1)))
        check("fft_shift", cloom.fft_shift(image, rows=True), np.fft.fftshift(image, 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: cloom.dft(np.zeros((4, 6), np.uint8)),
            "src must be one of f32, f64, but is u8; use convert first",
        ),
        (lambda: cloom.dft(signal((4, 6, 3))), "src must have 1 or 2 channels, but has 3"),
        (
            lambda: cloom.dft(signal((4, 6, 2)), output="half"),
            "only a real image has a half or a packed spectrum",
        ),
        (lambda: cloom.dft(signal((4, 6, 7))), "it works on images, but got a tensor of shape (4, 6, 7)"),
        (
            lambda: cloom.idft(signal((4, 6, 2)), width=12),
            "half a spectrum of width 12 has 7 columns, but src has 6",
        ),
        (lambda: cloom.idft(signal((4, 6)), width=10), "width is for half a spectrum, which has 2 channels"),
        (
            lambda: cloom.mul_spectrums(signal((4, 6)), signal((4, 6, 2))),
            "other must be 6x4, 1 channel, as src is",
        ),
        (lambda: cloom.phase_correlate(signal((4, 6)), signal((6, 4))), "but is 4x6, 1 channel"),
        (lambda: cloom.wiener_deconvolve(signal((4, 6)), [[1, -1]]), "psf must not sum to 0"),
        (lambda: cloom.wiener_deconvolve(signal((2, 6)), PSF), "psf must fit an image of 6x2, but is 4x3"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(cloom.UsageError, match=re.escape(message)):
        call()


def test_get_optimal_dft_size():
    sizes = [*range(1, 3000), 1 << 24, (1 << 24) - 1, 10_000_001]
    assert [cloom.get_optimal_dft_size(n) for n in sizes] == [cv2.getOptimalDFTSize(n) for n in sizes]
    with pytest.raises(cloom.UsageError, match="must be 1 to 16777216, but is 0"):
        cloom.get_optimal_dft_size(0)


@meets("create_hanning_window")
@cover(target=FLOATS)
def test_create_hanning_window(target):
    for size in [(2, 3), (16, 16), (131, 70)]:
        expected = cv2.createHanningWindow(size, cv2.CV_32F if target == "f32" else cv2.CV_64F)
        check("create_hanning_window", cloom.create_hanning_window(size, target), expected)


def shifted_pair(size, shift, type):
    width, height = size
    scene = picture((width + 40, height + 40), 1, type) + signal((height + 40, width + 40), type) / 8
    moved = cv2.warpAffine(scene, np.float64([[1, 0, shift[0]], [0, 1, shift[1]]]), scene.shape[::-1])
    return scene[20:-20, 20:-20].copy(), moved[20:-20, 20:-20].copy()


@meets("phase_correlate")
@cover(type=FLOATS, has_window=[False, True])
def test_phase_correlate(type, has_window):
    for size, shift in [((128, 96), (5, -3)), ((97, 70), (-11.5, 2.25))]:
        first, second = shifted_pair(size, shift, type)
        window = (
            cv2.createHanningWindow(size, cv2.CV_32F if type == "f32" else cv2.CV_64F) if has_window else None
        )
        # OpenCV multiplies its inputs by the window in place.
        found, response = cv2.phaseCorrelate(first.copy(), second.copy(), window)
        assert np.allclose(found, shift, atol=1)
        check(
            "phase_correlate",
            cloom.phase_correlate(first, second, window),
            np.array([[*found, response]], first.dtype),
        )


def test_phase_correlate_at_odd_sizes_in_a_batch_and_with_no_picture():
    image = signal((45, 75))
    others = np.stack([image, np.roll(image, (3, -5), (0, 1)), 0 * image])[..., None]
    rows = cloom.phase_correlate(np.stack([image] * 3)[..., None], others)
    assert np.allclose(rows, [[0, 0, 1], [-5, 3, 1], [0, 0, 0]], atol=1e-4)


PSF = np.array([[0, 1, 2, 0], [1, 9, 4, 1], [0, 3, 1, 0]])


@meets("wiener_deconvolve")
@cover(type=types_of("wiener_deconvolve"), schedule=[None])
def test_wiener_deconvolve_follows_its_formula(type):
    image = picture((36, 20), 1, type)
    blur = np.fft.fft2(np.roll(np.pad(PSF / PSF.sum(), ((0, 17), (0, 32))), (-1, -2), (0, 1)))
    exact = np.fft.ifft2(np.fft.fft2(np.float64(image)) * blur.conj() / (abs(blur) ** 2 + 0.001)).real
    check(
        "wiener_deconvolve",
        cloom.wiener_deconvolve(image, PSF.tolist(), 0.001, True),
        narrow(exact, image.dtype),
    )


def test_wiener_deconvolve_sharpens_colour_photos_up_to_their_edges():
    sharp = np.stack([cv2.resize(picture((60, 40), 4, seed=seed), (150, 100)) for seed in (1, 2)])
    psf = np.eye(9, dtype=np.uint8) * 255
    blurred = np.stack([cv2.filter2D(each, -1, psf / psf.sum()) for each in sharp])
    restored = cloom.wiener_deconvolve(blurred[:, 5:-5, 5:-5], psf, 0.003)
    assert np.array_equal(np.asarray(restored)[..., 3], blurred[:, 5:-5, 5:-5, 3])
    before, after = (
        np.abs(np.float64(each) - sharp[:, 5:-5, 5:-5])[..., :3]
        for each in (blurred[:, 5:-5, 5:-5], restored)
    )
    assert after.mean() < 0.5 * before.mean()
    assert after[:, :8].mean() < before[:, :8].mean()
