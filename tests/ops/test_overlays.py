"""False colours, and one picture on another."""

import cv2
import numpy as np
import pytest
from bounds import Together, types_of, words_of
from declarations import meets
from PIL import Image
from samples import mask_for, noise

import cloom

pytestmark = pytest.mark.parity


@meets("apply_color_map", type="u8")
@pytest.mark.parametrize("colormap", words_of("apply_color_map", "colormap"))
def test_apply_color_map(colormap):
    levels = np.arange(256, dtype=np.uint8).reshape(8, 32)
    expected = cv2.applyColorMap(levels, getattr(cv2, f"COLORMAP_{colormap.upper()}"))[..., ::-1]
    assert np.array_equal(cloom.apply_color_map(levels, colormap), expected)


def test_a_table_of_colours_on_a_gray_image():
    gray, table = noise((37, 23)), noise((4, 256))
    assert np.array_equal(cloom.lut(gray, table), table[gray])
    assert np.array_equal(cloom.lut(gray, cloom.Image(table[None, :, :3])), table[gray, :3])
    photo = noise((37, 23), 3)
    assert np.array_equal(
        cloom.apply_color_map(photo, "jet"), cloom.apply_color_map(cloom.gray(photo), "jet")
    )


def pasted(image, other, x, y, mask=True):
    padded = np.pad(image, [(50, 50)] * 2 + [(0, 0)] * (image.ndim - 2))
    np.copyto(padded[50 + y :, 50 + x :][: len(other), : other.shape[1]], other, where=mask)
    return padded[50:-50, 50:-50]


@meets("paste", type=types_of("paste"))
def test_paste_for_each_type():
    with Together() as check:
        for type in types_of("paste"):
            image, other = noise((37, 23), 1, type), noise((9, 7), 1, type)
            check("paste", cloom.paste(image, other, 5, 3), pasted(image, other, 5, 3))


def test_paste_is_cut_off_at_the_edges():
    image, logo, mask = noise((37, 23), 3), noise((20, 30), 4), mask_for((20, 30))
    for x, y in [(-5, -3), (30, 20), (37, 0), (-20, 4)]:
        result = cloom.paste(image, logo[..., :3], x, y, mask)
        assert np.array_equal(result, pasted(image, logo[..., :3], x, y, mask[..., None] != 0))
        expected = Image.fromarray(image)
        expected.paste(Image.fromarray(logo), (x, y), Image.fromarray(logo))
        assert np.array_equal(cloom.paste(image, logo, x, y), expected)
    assert np.array_equal(cloom.paste(image, logo, 2**31 - 1, -(2**31)), image)
    with pytest.raises(cloom.UsageError, match="other must have 3 channels"):
        cloom.paste(image, mask)
