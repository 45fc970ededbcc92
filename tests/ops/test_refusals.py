"""Calls that the built-in operators refuse, and .cube files."""

import re

import numpy as np
import pytest
from reference import assert_same
from samples import noise

import cloom

CUBE = [
    'TITLE "warm # 1"',
    "# red changes fastest",
    "LUT_3D_SIZE 2",
    "DOMAIN_MIN 0 0 0",
    "",
    *(f"{i // 4} {i // 2 % 2}.0 {i % 2}e0" for i in range(8)),
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("add([1, 2])", "one for each of 3 channels, but has 2 numbers"),
        ("f = convert(f32); add(f)", "other must be u8, but is f32"),
        ("select(in)", "mask must have 1 channel, but has 3"),
        ("sqrt", "use convert first"),
        ("pow(0.5)", "needs floats"),
        ("lut([1, 2])", "must have 256 entries"),
        ("transform([[1, 2]])", "rows of 3 or 4 numbers"),
        ("a, b = split", "has 3 results, but 2 names"),
        ("split | negate", "split has several results"),
        ("merge(in)", "these come to 6"),
        ("reorder_channels([3])", "the channels are 0 to 2"),
        ("crop(30, 0, 8, 1)", "do not fit an image of 37x23"),
        ("t = transpose; hconcat(t)", "must have one height"),
        ("repeat(1, 2000000000)", "the result would be"),
        ("cvt_color(gray2rgb)", "needs 1 channel, but src has 3"),
        ("cvt_color(rgb2hsb)", "did you mean 'rgb2hsv'"),
        ("lut_3d([[1, 2, 3]])", "as a .cube file gives"),
        ("box_blur(3, [3, 0])", "lies outside a window of 3x3"),
        ("erode(element=[[0, 0]])", "all zeros"),
        ("box_filter(3, normalize=yes)", "must be true or false"),
        ("pyr_up(50)", "74x46 or one less"),
        ("warp_affine([[1, 2, 0], [2, 4, 0]])", "has no inverse"),
        ("warp_affine(in)", "m must have 2 rows of 3 numbers"),
        ("warp_affine([1, 0, 0, 0, 1, 0], interpolation=area)", "the others are for resize"),
        ("t = repeat(2, 1); match_template(t, ccorr)", "templ must fit"),
    ],
)
def test_a_refusal_names_its_cause(text, words):
    with pytest.raises(cloom.UsageError, match=re.escape(words)):
        cloom.Pipeline(text)(noise((37, 23), 3))


@pytest.mark.parametrize(("start", "blank", "end"), [("", " ", "\n"), ("\ufeff", " \t", " \r\n")])
def test_a_cube_file_that_swaps_red_and_blue(tmp_path, start, blank, end):
    (tmp_path / "look.txt").write_bytes((start + end.join(CUBE).replace(" ", blank)).encode())
    photo = noise((37, 23), 3)
    assert_same(cloom.lut_3d(photo, cloom.load(tmp_path / "look.txt")), photo[..., ::-1])


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (CUBE[:-1], "ends after 7 of 8 colours"),
        ([*CUBE, "1 1 1"], "line 14: there are more than 8"),
        ([*CUBE[:-1], "0,5 1 1"], "with a decimal point, but found '0,5'"),
        ([*CUBE[:-1], "1 1"], "expected 3 numbers"),
        (["DOMAIN_MAX 2 2 2", *CUBE], "must span 0 to 1"),
        (["LUT_3D_SIZE 100000"], "must be 2 to 256"),
        (["LUT_1D_SIZE 2"], "1-D table"),
    ],
)
def test_a_bad_cube_file(tmp_path, lines, words):
    (tmp_path / "bad.cube").write_text("\n".join(lines))
    with pytest.raises(cloom.Error, match=words):
        cloom.load(tmp_path / "bad.cube")


@pytest.mark.parametrize("shape", [(0, 0), (5, 0), (0, 5)])
def test_an_empty_image_launches_nothing(shape):
    before = cloom.counters().kernels_launched
    with pytest.raises(cloom.UsageError, match="at least one pixel"):
        cloom.flip(np.zeros(shape, np.uint8), 1)
    assert cloom.counters().kernels_launched == before
