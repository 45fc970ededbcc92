import cv2
import numpy as np
import pytest
from bounds import Together, check, schema
from reference import (
    narrow,
)
from samples import (
    DTYPES,
    SIZES,
    cover,
    noise,
    white,
)

import cloom

pytestmark = pytest.mark.parity


CODES = schema()["cvt_color"]["parameters"][1]["choices"]
OPENCV_CODES = {name[6:].lower(): getattr(cv2, name) for name in dir(cv2) if name.startswith("COLOR_")}
SPACES = {
    "rgb": ["gray"],
    "linear": ["xyz", "ycrcb", "yuv"],
    "hsv": ["hsv"],
    "hls": ["hls"],
    "cie": ["lab", "luv"],
}
COLOR_TYPES = ["u8", "u16", "f16", "f32"]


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


@cover(5, space=list(SPACES), type=["u8", "u8", "u8", "u16", "f32"])
def test_cvt_color(space, type):
    if type == "u16" and space not in ("rgb", "linear"):
        type = "f32"
    for size in [(1, 1), (37, 23), (331, 270)]:
        with Together() as expect:
            for code in (each for each in CODES if space_of(each) == space):
                source, target = code.split("2")
                image = colours(size, 1 if source == "gray" else 4 if source in ("rgba", "bgra") else 3, type)
                if source not in ("gray", "rgb", "bgr", "rgba", "bgra"):
                    image = cv2.cvtColor(image, OPENCV_CODES[f"rgb2{source}{'_full' * ('_' in code)}"])
                hue = 360 if type == "f32" else 256 if "_" in code else 180
                expected = cv2.cvtColor(image, OPENCV_CODES[code])
                scale = (100 if target[0] == "l" else 1) if type == "f32" else None
                expect(
                    "cvt_color",
                    cloom.cvt_color(image, code),
                    expected,
                    code=code,
                    scale=scale,
                    turn=[hue, 0, 0] if target[0] == "h" else None,
                )


@cover(2, pattern=["rggb", "grbg", "gbrg", "bggr"], type=["u8", "u16"], schedule=[None])
def test_demosaicing(pattern, type):
    for size in [(3, 3), (4, 5), (16, 16), (37, 23), (131, 70)]:
        mosaic = noise(size, 1, type).copy()
        check(
            "demosaicing",
            cloom.demosaicing(mosaic, pattern),
            cv2.demosaicing(mosaic, getattr(cv2, f"COLOR_Bayer{pattern.upper()}2RGB")),
        )


@cover(3, type=COLOR_TYPES)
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


@cover(2, type=COLOR_TYPES, premultiplied=[False, True])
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


@cover(2, type=COLOR_TYPES, channels=[3, 4])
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
