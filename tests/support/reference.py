"""What operators should give: OpenCV's result, or NumPy's from the definition where OpenCV refuses."""

import cv2
import numpy as np
from samples import OPENCV_TYPES, type_name

BORDER_VALUE = 7
DEPTHS = {
    "u8": cv2.CV_8U,
    "i8": cv2.CV_8S,
    "u16": cv2.CV_16U,
    "i16": cv2.CV_16S,
    "i32": cv2.CV_32S,
    "f32": cv2.CV_32F,
    "f64": cv2.CV_64F,
}
_CV_BORDERS = {
    "reflect101": cv2.BORDER_REFLECT_101,
    "reflect": cv2.BORDER_REFLECT,
    "replicate": cv2.BORDER_REPLICATE,
}
_PAD_MODES = {"reflect101": "reflect", "reflect": "symmetric", "replicate": "edge", "wrap": "wrap"}


def outside(border):
    return {"border": border, "border_value": BORDER_VALUE}


def border_type(border):
    return getattr(cv2, f"BORDER_{border.upper()}")


def for_opencv(image):
    """The samples with no gaps, in f32 if they are f16."""
    return np.ascontiguousarray(image, np.float32 if image.dtype == np.float16 else None)


def widened(image):
    """The samples with no gaps, in f64 unless they have one of the types that most of OpenCV takes."""
    return np.ascontiguousarray(image, None if type_name(image.dtype) in OPENCV_TYPES else np.float64)


def narrow(values, dtype):
    if np.dtype(dtype).kind == "f":
        with np.errstate(over="ignore"):
            return np.asarray(values).astype(dtype)
    limits = np.iinfo(dtype)
    return np.clip(np.rint(np.asarray(values, np.longdouble)), limits.min, limits.max).astype(dtype)


def pad(image, radius_x, radius_y, border):
    widths = [(radius_y, radius_y), (radius_x, radius_x)] + [(0, 0)] * (image.ndim - 2)
    if border == "constant":
        return np.pad(image, widths, constant_values=BORDER_VALUE)
    return np.pad(image, widths, _PAD_MODES[border])


def windowed(function, image, radius, border):
    """Calls `function(image, borderType)`. A border that OpenCV lacks is added beforehand."""
    if border in _CV_BORDERS:
        return function(np.ascontiguousarray(image), _CV_BORDERS[border])
    return padded(lambda larger: function(larger, cv2.BORDER_REPLICATE), image, radius, border)


def padded(function, image, radius, border):
    height, width = image.shape[:2]
    return function(pad(image, radius, radius, border))[radius : radius + height, radius : radius + width]


def windows(image, ksize, border):
    """Each sample's window, in the last two axes."""
    width, height = ksize
    larger = pad(image, width // 2, height // 2, border)
    view = np.lib.stride_tricks.sliding_window_view(larger, (height, width), axis=(0, 1))
    return view[: image.shape[0], : image.shape[1]]


def correlate(image, weights, border):
    weights = np.asarray(weights, np.longdouble)
    return (windows(image, weights.shape[::-1], border) * weights).sum(axis=(-2, -1))


def sharpened(image, amount, border):
    """What the tutorial's operator gives."""
    around = correlate(image, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], border) / 8
    return narrow(image + amount * (image - around), image.dtype)


def main_job(photo):
    gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    soft = cv2.GaussianBlur(gray, (5, 5), 0)
    dx, dy = (cv2.convertScaleAbs(cv2.Sobel(soft, cv2.CV_16S, *order)) for order in ((1, 0), (0, 1)))
    return cv2.threshold(cv2.add(dx, dy), 40, 255, cv2.THRESH_BINARY)[1]


def assert_same(result, expected):
    np.testing.assert_array_equal(np.asarray(result), expected, strict=True)
