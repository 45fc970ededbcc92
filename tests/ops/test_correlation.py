"""Large kernels and templates, which go through a Fourier transform, and what fuses into transforms."""

import hashlib

import cv2
import numpy as np
import pytest
from bounds import check, words_of
from declarations import meets
from mock_driver import mock
from programs import in_a_process
from reference import assert_same, correlate, narrow, outside
from samples import WIDE, cover, picture
from spectra import cosine_basis, rms_error, signal

import cloom


@pytest.mark.parity
@meets("filter_2d", method="dft")
@cover(type_and_channels=[("u8", 3), ("f32", 1), ("f64", 1)], border=["reflect101", "wrap", "constant"])
def test_filter_2d_by_transform(type, channels, border):
    for size, ksize in [((1, 1), (1, 1)), ((37, 23), (3, 5)), ((131, 170), (21, 13))]:
        image, weights = picture(size, channels, type), signal(ksize, "f64") / ksize[0]
        result = cloom.filter_2d(image, weights.tolist(), method="dft", **outside(border))
        expected = narrow(correlate(image, weights, border), image.dtype)
        check("filter_2d", result, expected, scale=float(image.max()) * abs(weights).sum(), arithmetic="f32")


def test_filter_2d_by_transform_takes_an_anchor_a_delta_and_a_kernel_on_the_device():
    image, weights = picture((60, 50), 1, "f32"), signal((6, 9))
    expected = cv2.filter2D(image, -1, weights, anchor=(8, 1), delta=3)
    result = cloom.filter_2d(image, cloom.Image(weights), (8, 1), 3, method="dft")
    check("filter_2d", result, expected, scale=abs(weights).sum(), arithmetic="f32")


def test_dask_refuses_a_filter_by_transform():
    array = pytest.importorskip("dask.array").zeros((40, 40), np.float32, chunks=20)
    from cloom.dask import map_array

    with pytest.raises(cloom.UsageError, match="filter_2d may read anywhere"):
        map_array(cloom.Pipeline("filter_2d([[1, 2], [3, 4]], method=dft)"), array)


@pytest.mark.parity
def test_a_large_template_is_found_in_a_photo_with_flat_parts():
    image = picture((640, 480))
    image[:200, :300] = 250
    image[90, 70] = 251
    template = image[300:364, 400:464].copy()
    scores = np.asarray(cloom.match_template(image, template, "ccoeff_normed"))
    assert np.unravel_index(scores.argmax(), scores.shape) == (300, 400)
    centred = template - template.mean()
    # A window with one brighter pixel correlates as that pixel's weight does. Floats take it for flat.
    if "cl_khr_fp64" in cloom.Device().extensions:
        assert scores[60, 50] == pytest.approx(centred[30, 20] / np.linalg.norm(centred), abs=1e-3)
    assert not scores[100:130, 100:200].any()


@pytest.mark.parametrize("method", words_of("match_template", "method")[:: 1 if WIDE else 2])
def test_a_nan_affects_only_the_places_that_cover_it(method):
    image = picture((90, 70), 1, "f32")
    template, spoilt = image[:8, :9].copy(), image.copy()
    spoilt[30, 40] = np.nan
    clean, result = (np.array(cloom.match_template(each, template, method)) for each in (image, spoilt))
    assert np.isnan(result[23:31, 32:41]).all()
    result[23:31, 32:41] = clean[23:31, 32:41]
    assert np.allclose(result, clean, atol=1e-3)


def test_a_batch_shares_a_template_or_has_its_own():
    images = np.stack([picture((60, 50), 1, seed=seed) for seed in (1, 2)])[..., None]
    templates = images[:, 5:15, 7:19].copy()
    for given, used in [(templates, templates), (templates[0], templates[[0, 0]])]:
        expected = [cv2.matchTemplate(*pair, cv2.TM_CCOEFF_NORMED) for pair in zip(images, used, strict=True)]
        check(
            "match_template",
            cloom.match_template(images, given, "ccoeff_normed"),
            np.stack(expected)[..., None],
        )


def print_scores(is_banded):
    images = np.stack([picture((203, 401), 1, seed=seed) for seed in (1, 2)])[..., None]
    scores = cloom.match_template(images, images[0, 5:17, 7:19].copy(), "ccoeff_normed")
    assert any("transform, in bands" in kernel.schedule for kernel in cloom.explain(scores)) == is_banded
    print(hashlib.sha256(np.asarray(scores)).hexdigest())


@pytest.mark.parametrize("device", ["radeon", "intel_cpu"])
def test_bands_change_no_bit_of_a_match(device):
    whole, banded = (
        in_a_process(
            print_scores, bool(limit), CLOOM_DEBUG="no_cache,no_optimiser", **mock(device + limit)
        ).stdout
        for limit in ("", ",allocation=150000")
    )
    assert whole == banded


@cover()
def test_a_frequency_filter_from_bytes_to_bytes_is_four_kernels(schedule):
    photo, gains = picture((60, 50), 3), signal((50, 31))
    pipeline = cloom.Pipeline(
        "gray | convert(f32) | dft(output=half) | multiply(gains)"
        " | idft(scale=true, output=real, width=60) | convert(u8)",
        inputs=["gains"],
    )
    fused, apart, checked = (pipeline(photo, gains=gains) for _ in range(3))
    assert [kernel.steps for kernel in cloom.explain(fused)] == [
        ["gray", "convert", "dft"],
        ["dft"],
        ["multiply", "idft"],
        ["idft", "convert"],
    ]
    cloom.evaluate(apart, fuse=False)
    cloom.evaluate(checked, check=True)
    assert_same(fused, np.asarray(apart))
    assert_same(checked, np.asarray(apart))
    exact = np.fft.irfft2(np.fft.rfft2(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)) * gains)
    assert np.abs(np.asarray(fused) - np.clip(exact, 0, 255)).max() < 0.51


@cover()
def test_a_magnitude_rides_on_the_stores_of_a_full_spectrum(schedule):
    image = signal((45, 60))
    result = cloom.magnitude(*cloom.split(cloom.dft(image)))
    assert [kernel.steps[-1] for kernel in cloom.explain(result)] == ["dft", "magnitude"]
    assert rms_error(result, abs(np.fft.fft2(np.float64(image)))) < 1e-6


@cover(border=["constant", "reflect"])
def test_a_conversion_a_window_and_padding_ride_on_the_loads(border):
    images, window = picture((57, 82)).reshape(2, 41, 57, 1), signal((2, 41, 57, 1))

    def spectra():
        padded = cloom.copy_make_border(
            cloom.multiply(cloom.convert(images, "f32"), window), 1, 3, 2, 1, border
        )
        return cloom.dft(cloom.add(padded, 1), output="half")

    fused, apart = spectra(), spectra()
    assert [kernel.steps for kernel in cloom.explain(fused)] == [
        ["convert", "multiply", "copy_make_border", "add", "dft"],
        ["dft"],
    ]
    cloom.evaluate(apart, fuse=False)
    assert_same(fused, np.asarray(apart))
    padded = np.pad(
        np.float64(images * window)[..., 0], ((0, 0), (1, 3), (2, 1)), border.replace("reflect", "symmetric")
    )
    assert rms_error(fused, np.fft.rfft2(padded + 1)) < 1e-6


def test_a_new_size_causes_no_build():
    # On a GPU, multiples of 9 or 15 have kernels of their own.
    first, second = ((45, 60), (100, 81)) if cloom.Device().type == "cpu" else ((20, 50), (100, 40))
    cloom.evaluate(cloom.dft(signal(first)))
    built = cloom.counters().programs_built
    cloom.evaluate(cloom.dft(signal(second)))
    assert cloom.counters().programs_built == built


def transform_some(shapes):
    for shape in shapes:
        image = signal(shape)
        spectrum = cloom.dft(image)
        assert rms_error(spectrum, np.fft.fft2(np.float64(image))) < 2e-6
        assert rms_error(cloom.idft(spectrum, scale=True, output="real"), np.float64(image)) < 2e-6
    image = signal(shapes[0])
    cosines = cloom.dct(image)
    assert rms_error(cosines, cosine_basis(image.shape[0]) @ image @ cosine_basis(image.shape[1]).T) < 2e-6
    assert rms_error(cloom.idct(cosines), np.float64(image)) < 2e-6
    template = image[:6, :5].copy()
    check(
        "match_template",
        cloom.match_template(image, template, "ccorr"),
        cv2.matchTemplate(image, template, cv2.TM_CCORR),
    )


@pytest.mark.parametrize("device", ["powervr", "intel_cpu"])
def test_transforms_on_devices_with_little_local_memory(device):
    in_a_process(transform_some, [(20, 36), (600, 1200)], CLOOM_DEBUG="no_cache,no_optimiser", **mock(device))


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_transforms_under_oclgrind(oclgrind, schedule):
    in_a_process(transform_some, [(15, 16), (17, 21)], CLOOM_DEBUG=f"no_cache,{schedule}", **oclgrind)
