import cv2
import numpy as np
import pytest
from bounds import Together, check, types_of, words_of
from declarations import meets
from reference import (
    for_opencv,
    narrow,
)
from samples import (
    DTYPES,
    SIZES,
    WIDE,
    cover,
    noise,
    white,
)

import cloom

pytestmark = pytest.mark.parity


CODES = words_of("cvt_color", "code")
OPENCV_CODES = {name[6:].lower(): getattr(cv2, name) for name in dir(cv2) if name.startswith("COLOR_")}
SPACES = {
    "rgb": ["gray"],
    "linear": ["xyz", "ycrcb", "yuv"],
    "hsv": ["hsv"],
    "hls": ["hls"],
    "cie": ["lab", "luv"],
}


def space_of(code):
    return next(
        (name for name, words in list(SPACES.items())[1:] if any(word in code for word in words)), "rgb"
    )


def colours(size, channels, type):
    image = noise(size, channels, type).copy()
    if image.dtype.kind == "f":
        image = np.clip((image + 0.5) / 2, 0, 1)
    # Grays, which have no hue.
    image[::3, ::2] = np.atleast_3d(image)[::3, ::2, :1] if channels > 1 else 0
    return image


def conversions():
    """Each space in u8, each further type in one space, and in the wider sweeps all that OpenCV has."""
    pairs = [(space, "u8") for space in SPACES] + [("linear", "u16"), ("rgb", "f16"), ("cie", "f32")]
    pairs += [("rgb", "u16"), ("linear", "f16"), *((space, "f32") for space in list(SPACES)[:-1])] * WIDE
    for space, type in pairs:
        codes = [code for code in CODES if space_of(code) == space]
        for schedule in [None, "other"] if WIDE or space == "hsv" else [None]:
            yield pytest.param(
                codes, type, schedule, marks=meets("cvt_color", code=codes), id=f"{space}-{type}-{schedule}"
            )


@pytest.mark.parametrize(("codes", "type", "schedule"), list(conversions()))
def test_cvt_color(codes, type):
    for size in [(1, 1), (37, 23), (331, 270)]:
        with Together() as expect:
            for code in codes:
                source, target = code.split("2")
                image = colours(size, 1 if source == "gray" else 4 if source in ("rgba", "bgra") else 3, type)
                if source not in ("gray", "rgb", "bgr", "rgba", "bgra"):
                    there = OPENCV_CODES[f"rgb2{source}{'_full' * ('_' in code)}"]
                    image = cv2.cvtColor(for_opencv(image), there).astype(image.dtype)
                hue = 360 if type == "f32" else 256 if "_" in code else 180
                expected = cv2.cvtColor(for_opencv(image), OPENCV_CODES[code]).astype(image.dtype)
                scale = (100 if target[0] == "l" else 1) if image.dtype.kind == "f" else None
                expect(
                    "cvt_color",
                    cloom.cvt_color(image, code),
                    expected,
                    code=code,
                    scale=scale,
                    turn=[hue, 0, 0] if target[0] == "h" else None,
                )


@meets("demosaicing")
@cover(pattern=words_of("demosaicing", "pattern"), type=types_of("demosaicing"), schedule=[None])
def test_demosaicing(pattern, type):
    for size in [(3, 3), (4, 5), (16, 16), (37, 23), (131, 70)]:
        mosaic = noise(size, 1, type).copy()
        check(
            "demosaicing",
            cloom.demosaicing(mosaic, pattern),
            cv2.demosaicing(mosaic, getattr(cv2, f"COLOR_Bayer{pattern.upper()}2RGB")),
        )


@meets("premultiply", "unpremultiply")
@cover(type=types_of("premultiply"))
def test_premultiplying(type):
    for size in SIZES:
        image = colours(size, 4, type)
        real, top = image.astype(np.float64), white(image.dtype)
        alpha = real[..., 3:]
        with np.errstate(all="ignore"):
            plain = np.where(alpha == 0, 0, real[..., :3] * top / alpha)
        if type == "u8":
            covered, uncovered = (
                cv2.cvtColor(image, code) for code in (cv2.COLOR_RGBA2mRGBA, cv2.COLOR_mRGBA2RGBA)
            )
        else:
            covered = (real[..., :3] * alpha + 32768) // top if type == "u16" else real[..., :3] * alpha
            covered, uncovered = (
                narrow(np.dstack([each, alpha]), image.dtype)
                for each in (covered, np.floor(plain + 0.5) if type == "u16" else plain)
            )
        with Together() as expect:
            expect("premultiply", cloom.premultiply(image), covered)
            expect("unpremultiply", cloom.unpremultiply(image), uncovered)


@meets("porter_duff", mode=words_of("porter_duff", "mode"))
@cover(type=types_of("porter_duff"), premultiplied=[False, True])
def test_porter_duff(type, premultiplied):
    for size in [(1, 1), (37, 23)]:
        top = white(DTYPES[type])
        images = [colours(size, 4, type), colours(size, 4, type)[::-1, ::-1]]
        above, below = (each.astype(np.float64) / top for each in images)
        s, d = above[..., 3:].copy(), below[..., 3:].copy()
        if not premultiplied:
            above[..., :3] *= s
            below[..., :3] *= d
        rules = {
            "src_over": (1, 1 - s),
            "dst_over": (1 - d, 1),
            "src_in": (d, 0),
            "dst_in": (0, s),
            "src_out": (1 - d, 0),
            "dst_out": (0, 1 - s),
            "src_atop": (d, 1 - s),
            "dst_atop": (1 - d, s),
            "exclusive_or": (1 - d, 1 - s),
            "plus": (1, 1),
            "src": (1, 0),
            "dst": (0, 1),
            "clear": (0, 0),
        }
        with Together() as expect:
            for mode, (own, other) in rules.items():
                total = np.minimum(above * own + below * other, 1 if mode == "plus" else 9)
                if not premultiplied:
                    total[..., :3] /= np.where(total[..., 3:] > 0, total[..., 3:], np.inf)
                expect(
                    "porter_duff",
                    cloom.porter_duff(*images, mode, premultiplied),
                    narrow(total * top, DTYPES[type]),
                    scale=1,
                )


@meets("lut_3d")
@cover(type=types_of("lut_3d"), channels=[3, 4])
def test_lut_3d(type, channels):
    cube = np.random.default_rng(0).random((5, 5, 5, 3))
    for size in SIZES:
        image = colours(size, channels, type)
        top = white(image.dtype)
        # Each node's weight falls from 1 on it to 0 at the next.
        near = np.maximum(1 - np.abs(image[..., :3, None].astype(np.float64) / top * 4 - np.arange(5)), 0)
        mapped = np.einsum("yxr,yxg,yxb,bgrc->yxc", near[:, :, 0], near[:, :, 1], near[:, :, 2], cube)
        expected = np.dstack([narrow(mapped * top, image.dtype), image[..., 3:]])
        check("lut_3d", cloom.lut_3d(image, cube.reshape(25, 5, 3)), expected, 1)


def test_unpremultiply_of_every_byte_and_alpha():
    colour, alpha = np.mgrid[:256, :256]
    expected = np.where(alpha > 0, np.minimum((colour * 255 + alpha // 2) // np.maximum(alpha, 1), 255), 0)
    result = cloom.unpremultiply(np.uint8(np.dstack([colour] * 3 + [alpha])))
    assert np.array_equal(result, np.dstack([expected] * 3 + [alpha]))
