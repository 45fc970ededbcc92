"""What a CPU computes by a method of its own has the bits of the general one."""

import numpy as np
import pytest
from reference import assert_same
from samples import WIDE, noise

import cloom

TURN = "[[0.9, 0.4, -9.5], [-0.4, 0.9, 200.25]]"
# The word that the kernel's source must have, the pipeline, and its input's channels and type.
JOBS = [
    ("resample_lines", "resize(1531, 40)", 3, "u8"),
    ("resample_lines", "resize(611, 19, area)", 1, "f32"),
    ("resample_lines", "pyr_up", 1, "f32"),
    ("resample_lines", "resize(900, 14)", 3, "u8"),
    ("resample_lines", "resize(900, 70, cubic)", 1, "f32"),
    ("resample_lines", "resize(45, 2, area)", 3, "u8"),
    ("resample_lines", "resize(101, 3, area)", 1, "f32"),
    ("copy_taps", "negate | resize(211, 31)", 3, "u8"),
    ("copy_taps", "crop(0, 0, 2699, 69) | resize(97, 90, cubic)", 1, "u8"),
    ("copy_taps", "resize(180, 14)", 4, "u16"),
    ("copy_taps", "resize(3, 5, cubic)", 2, "u16"),
    ("copy_taps", "crop(0, 0, 2700, 69) | from_yuv(nv12) | resize(211, 20)", 1, "u8"),
    ("halve_lines", "negate | resize(1350, 35, area)", 3, "u8"),
    ("halve_lines", "crop(0, 0, 2699, 69) | pyr_down | negate", 1, "u8"),
    ("halve_lines", "pyr_down(border=wrap)", 4, "u8"),
    ("warp_lines", f"warp_affine({TURN}, border_value=7)", 3, "u8"),
    ("warp_lines", f"warp_affine({TURN}, border=reflect)", 1, "f32"),
    ("warp_lines", f"warp_affine({TURN}, interpolation=cubic, border_value=7)", 3, "u8"),
    ("warp_lines", "warp_affine([2, 0, -9, 0, 2, 31], interpolation=nearest, border=reflect)", 1, "u8"),
    ("warp_lines", f"warp_affine({TURN}, [300, 70], lanczos4, border=reflect)", 1, "f32"),
    ("bilateral_lines", "bilateral_filter(13, 40, 4) | negate", 3, "u8"),
    ("bilateral_lines", "bilateral_filter(3, 40, 4, border=constant, border_value=99.6)", 3, "u8"),
    ("bilateral_lines", "bilateral_filter(5, 0.3, 4, border=wrap)", 3, "f16"),
    ("bilateral_lines", "bilateral_filter(12, 0.2, 9, border=replicate)", 1, "f32"),
    ("box_lines", "negate | to_tensor([700, 40], pad=114, mean=[0.4, 0.5, 0.6], std=0.2)", 3, "u8"),
    ("box_lines", "to_tensor(227, letterbox=false, layout=nhwc, type=f16)", 4, "u16"),
    ("turn_tiles", "negate | rotate(counterclockwise)", 3, "u8"),
    ("fold_down", "negate | reduce(0, sum2)", 3, "u8"),
    ("fold_down", "crop(1, 0, 2699, 67) | reduce(0, min)", 1, "i16"),
    ("fold_across", "sqrt | reduce(1, avg)", 4, "f32"),
    ("integrate_bands", "integral", 2, "u8"),
    ("bisect_medians", "median_blur(7, border=constant, border_value=9)", 3, "i16"),
    ("bisect_medians", "median_blur(7, border=constant, border_value=0.3)", 2, "f16"),
    ("load_line", "dilate(13, shape=ellipse)", 3, "f16"),
    ("load_line", "erode(11, shape=cross, border=constant, border_value=0.3)", 1, "f16"),
    ("medians_of_columns", "median_blur(9, border=constant, border_value=9) | convert(f32)", 2, "u8"),
    ("tap_rows", "box_blur([1, 51], border=constant, border_value=0.3)", 3, "f32"),
    ("tap_rows", "gaussian_blur([1, 61], border=wrap)", 1, "u8"),
    ("look_up_line", "convert(f32) | sqrt | exp | log | multiply(9) | convert(u8) | box_blur(3)", 3, "u8"),
]
MORE = [
    ("resample_lines", "resize(5000, 99, cubic)", 4, "u16"),
    ("resample_lines", "resize(301, 33, lanczos4)", 2, "u8"),
    ("resample_lines", "resize(2700, 25, linear_exact)", 1, "u8"),
    ("resample_lines", "resize(270, 7, area)", 3, "i16"),
    ("resample_lines", "pyr_down(border=wrap)", 1, "f32"),
    ("resample_lines", "to_yuv(i422)", 3, "u8"),
    ("warp_lines", f"warp_affine({TURN}, border=wrap)", 4, "u16"),
    ("warp_lines", f"warp_affine({TURN}, interpolation=cubic, border=replicate)", 4, "f32"),
    ("warp_lines", f"warp_affine({TURN}, interpolation=nearest, border_value=9)", 2, "u16"),
    ("warp_lines", f"warp_affine({TURN}, [300, 70], lanczos4)", 3, "u8"),
    ("warp_lines", f"warp_affine({TURN})", 2, "u8"),
    ("bilateral_lines", "bilateral_filter(15, 30, 5, border=reflect)", 1, "u8"),
    ("turn_tiles", "transpose", 1, "f64"),
    ("integrate_bands", "integral(i64, true)", 1, "u16"),
    ("bisect_medians", "median_blur(13)", 1, "f32"),
]


@pytest.mark.parity
@pytest.mark.skipif(cloom.Device().name.startswith("llvmpipe"), reason="llvmpipe never gets a CPU's kernels")
@pytest.mark.skipif(cloom.Device().type != "cpu", reason="the device is no CPU")
@pytest.mark.parametrize(
    ("word", "text", "channels", "type"), JOBS + MORE * WIDE, ids=lambda text: str(text)[:20]
)
def test_the_general_method_gives_the_same_bits(word, text, channels, type, force):
    # It is wider than any tile. The general method is slow for large windows.
    width, height = 2700, 4 if "median" in text or "bilateral" in text else 70
    batch = noise((width, 2 * height), channels, type).reshape(2, height, width, channels)
    own = cloom.Pipeline(text)(batch)
    assert any(word in kernel.source for kernel in cloom.explain(own))
    own, checked = np.asarray(own), cloom.Pipeline(text)(batch)
    cloom.evaluate(checked, check=True)
    assert_same(checked, own)
    force("patch")
    general = cloom.Pipeline(text)(batch)
    assert not any(word in kernel.source for kernel in cloom.explain(general))
    assert_same(own, np.asarray(general))


@pytest.mark.skipif(cloom.Device().name.startswith("llvmpipe"), reason="llvmpipe never gets a CPU's kernels")
@pytest.mark.skipif(cloom.Device().type != "cpu", reason="the device is no CPU")
def test_the_steps_before_a_bilateral_filter_run_once():
    result = cloom.Pipeline("cvt_color(rgb2lab) | bilateral_filter(5, 30, 3) | negate")(noise((40, 30), 3))
    assert ["bilateral_lines" in kernel.source for kernel in cloom.explain(result)] == [False, True]


@pytest.mark.parity
@pytest.mark.skipif(cloom.Device().type != "cpu", reason="the device is no CPU")
@pytest.mark.parametrize(
    ("channels", "options"),
    [(3, "layout=nchw"), (3, "layout=nhwc, type=i8"), (1, "letterbox=false, type=u8")],
)
def test_boxes_of_one_picture_have_the_bits_of_the_general_method(channels, options, force):
    beyond = [[-30, -9, 90, 50], [380, 60, 50, 50], [-70, 5, 20, 20], [9000, -9000, 4, 4], [0, 0, 3900, 700]]
    boxes = [[3, 5, 40, 17], [100, 10, 7, 61], [7, 7, 1, 1], *beyond]
    job = cloom.Pipeline(f"negate | to_tensor([331, 60], {boxes}, pad=300.5, {options})")
    picture = noise((401, 83), channels)
    own, checked = np.asarray(job(picture)), job(picture)
    cloom.evaluate(checked, check=True)
    assert_same(checked, own)
    force("patch")
    assert_same(own, np.asarray(job(picture)))


@pytest.mark.parametrize("text", ["resize(255, 5)", f"warp_affine({TURN})"], ids=["resize", "warp"])
def test_a_narrowed_column_is_right_after_a_whole_kernel(text):
    ramp = cloom.Operator.from_source(
        "OP uchar ramp(uchar v, Position p) { return (uchar)(v & 1 ^ (uchar)p.x); }"
    )
    step, image = cloom.Pipeline(text), noise((255, 7))
    assert_same(ramp(step(image)), np.asarray(step(image)) & 1 ^ np.arange(255, dtype=np.uint8))


def test_medians_on_both_sides_of_the_largest_that_is_bisected_share_no_plan():
    image = noise((37, 23), 1, "u16")
    for side in (31, 33):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, side // 2, "edge"), (side, side))
        assert_same(cloom.median_blur(image, side), np.median(windows, (2, 3)).astype(np.uint16))


@pytest.mark.parity
@pytest.mark.skipif(cloom.Device().name.startswith("llvmpipe"), reason="llvmpipe never gets a CPU's kernels")
@pytest.mark.skipif(cloom.Device().type != "cpu", reason="the device is no CPU")
@pytest.mark.parametrize(
    ("window", "channels", "type"),
    [
        ("box_blur(21)", 3, "u8"),
        ("erode([1, 33])", 2, "u8"),
        ("median_blur(11)", 3, "u8"),
        ("box_blur([1, 51])", 1, "f32"),
    ],
)
def test_steps_with_other_images_share_a_long_window_s_kernel(window, channels, type):
    shape = (2, 40, 2100, channels)
    batch = noise((2100, 80), channels, type).reshape(shape)
    other = noise((2100, 80), channels, "f16", seed=1).reshape(shape)
    job = cloom.Pipeline(
        f"soft = {window}; by = other | convert(f32); in | divide(soft, 99) | convert(f32) | multiply(by)",
        inputs=["other"],
    )
    fused, apart = job(batch, other=other), job(batch, other=other)
    last = cloom.explain(fused)[-1]
    assert last.name.startswith(window.split("(")[0])
    assert "void slide(" in last.source
    cloom.evaluate(apart, fuse=False)
    assert_same(fused, np.asarray(apart))


@pytest.mark.parity
@pytest.mark.skipif(not cloom.Device().name.startswith(("pthread", "cpu")), reason="the driver is not PoCL")
def test_a_power_is_within_one_unit_of_its_last_place():
    anywhere = np.random.default_rng(0).integers(0, 2**32, 20000, np.uint32).view(np.float32)
    special = [0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 1e-45]
    with np.errstate(all="ignore"):
        samples = np.float32(np.hstack([anywhere, np.linspace(-1.5, 1.5, 20000), special]))
        for power in np.float32([0.45, -1.7, -3, -4, 254.5, -1e4, 3e9, 1e-9]):
            expected = np.float32(np.float64(samples) ** np.float64(power))
            result = np.asarray(cloom.pow(samples, float(power)))
            is_nan = np.isnan(expected)
            np.testing.assert_array_equal(np.isnan(result), is_nan)
            np.testing.assert_array_max_ulp(result[~is_nan], expected[~is_nan], 1)
    roots = np.arange(4096, dtype=np.float32)
    assert_same(cloom.pow(roots * roots, 0.5), roots)


@pytest.mark.parity
@pytest.mark.skipif(cloom.Device().name.startswith("llvmpipe"), reason="llvmpipe never gets a CPU's kernels")
@pytest.mark.skipif(cloom.Device().type != "cpu", reason="the device is no CPU")
@pytest.mark.parametrize(("channels", "type"), [(3, "u8"), (4, "u16"), (4, "f16"), (3, "f32")])
def test_a_colour_cube_gives_the_bits_of_the_general_method(channels, type, force):
    cube = np.random.default_rng(0).uniform(-0.1, 1.1, (16, 4, 3)).astype(np.float32)
    batch = noise((300, 40), channels, type).reshape(2, 20, 300, channels)
    force("strip")
    own, checked = cloom.lut_3d(batch, cube), cloom.lut_3d(batch, cube)
    assert "cube_lines" in cloom.explain(own)[0].source
    cloom.evaluate(checked, check=True)
    assert_same(checked, np.asarray(own))
    force("patch")
    assert_same(own, np.asarray(cloom.lut_3d(batch, cube)))


@pytest.mark.parity
def test_columns_whose_sums_outgrow_32_bits_are_exact():
    picture = noise((3, 70001), 2, "u16") | 0x8000
    assert_same(cloom.reduce(picture, 0), picture.sum(0, np.int64, keepdims=True))


@pytest.mark.parity
def test_floats_round_to_the_nearest_half_and_ties_to_even():
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = (halves + np.append(halves[1:], np.float32(2**16))) / 2
    sizes = np.hstack([halves, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), 1e30, np.inf, np.nan])
    samples = np.float32([sizes, -sizes])
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(cloom.convert(samples, "f16"), samples.astype(np.float16))


@pytest.mark.parity
@pytest.mark.skipif("cl_khr_fp64" not in cloom.Device().extensions, reason="the device has no doubles")
@pytest.mark.parametrize("type", [np.uint8, np.int8, np.int16, np.uint32, np.int32])
def test_doubles_round_to_even_and_saturate(type):
    low, high = np.iinfo(type).min, np.iinfo(type).max
    near = np.add.outer([low, 0, high], np.arange(-3, 3, 0.25)).ravel()
    samples = np.hstack([near, np.nextafter(near, 0), 1e300, -1e300, np.inf, -np.inf, np.nan])
    assert_same(cloom.convert(samples, type), np.rint(np.nan_to_num(samples)).clip(low, high).astype(type))
