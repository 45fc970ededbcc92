"""Chains as people write them."""

from typing import Any

import cv2
import numpy
from rows import EDGES

from .points import SEPIA
from .row import Row

SQUARE = numpy.ones((3, 3), numpy.uint8)


def gray(cv: Any, image: Any) -> Any:
    return cv.cvtColor(image, cv2.COLOR_RGB2GRAY)


def above(cv: Any, image: Any, level: float) -> Any:
    return cv.threshold(image, level, 255, cv2.THRESH_BINARY)[1]


def edges(cv: Any, s: Any, x: Any) -> Any:
    soft = cv.GaussianBlur(gray(cv, s), (5, 5), 0)
    return above(
        cv, cv.add(*(cv.convertScaleAbs(cv.Sobel(soft, cv2.CV_16S, *d)) for d in ((1, 0), (0, 1)))), 40
    )


def guided_filter(cv: Any, s: Any, x: Any) -> Any:
    mean = cv.blur(s, (9, 9))
    variance = cv.subtract(cv.blur(cv.multiply(s, s), (9, 9)), cv.multiply(mean, mean))
    gain = cv.divide(variance, cv.add(variance, 0.01))
    offset = cv.subtract(mean, cv.multiply(gain, mean))
    return cv.add(cv.multiply(cv.blur(gain, (9, 9)), s), cv.blur(offset, (9, 9)))


def document(cv: Any, s: Any, x: Any) -> Any:
    page = gray(cv, s)
    paper = cv.blur(cv.dilate(page, numpy.ones((7, 7), numpy.uint8)), (21, 21))
    return above(cv, cv.divide(page, paper, scale=255), 200)


def letterbox(cv: Any, s: Any, x: Any) -> Any:
    boxed = cv.copyMakeBorder(cv.resize(s, (640, 360)), 140, 140, 0, 0, cv2.BORDER_CONSTANT, value=(114,) * 3)
    return cv.addWeighted(boxed, 1 / 255, boxed, 0, 0, dtype=cv2.CV_32F)


def local_contrast(cv: Any, s: Any, x: Any) -> Any:
    light, *colours = cv.split(cv.cvtColor(s, cv2.COLOR_RGB2Lab))
    return cv.cvtColor(cv.merge([cv.call(cv2.createCLAHE(2).apply, light), *colours]), cv2.COLOR_Lab2RGB)


def sketch(cv: Any, s: Any, x: Any) -> Any:
    shade = gray(cv, s)
    return cv.divide(shade, cv.GaussianBlur(shade, (21, 21), 0), scale=256)


def local_deviation(cv: Any, s: Any, x: Any) -> Any:
    mean = cv.blur(s, (7, 7))
    return cv.sqrt(cv.absdiff(cv.blur(cv.multiply(s, s), (7, 7)), cv.multiply(mean, mean)))


def chain_rows() -> list[Row]:
    return [
        Row(EDGES, "c", edges, 10),
        Row(
            "soft = gaussian_blur(0, 2); add_weighted(soft, 1.5, -0.5)",
            "c",
            lambda cv, s, x: cv.addWeighted(s, 1.5, cv.GaussianBlur(s, (0, 0), 2), -0.5, 0),
            42,
        ),
        Row(
            "m = box_blur(9); mm = m | multiply(m); v = multiply(in) | box_blur(9) | subtract(mm); "
            "ve = v | add(0.01); a = v | divide(ve); am = a | multiply(m); "
            "b = m | subtract(am) | box_blur(9); a | box_blur(9) | multiply(in) | add(b)",
            "G",
            guided_filter,
            30,
        ),
        Row(
            "ink = gray; paper = ink | dilate(7) | box_blur(21); ink | divide(paper, 255) | threshold(200)",
            "c",
            document,
            7,
        ),
        Row(
            f"resize(640, 360) | copy_make_border(140, 140, 0, 0, value=114) | convert(f32, {1 / 255})",
            "c",
            letterbox,
        ),
        Row(
            f"transform({SEPIA}) | lut(table) | add_weighted(in, 0.7, 0.3)",
            "c",
            lambda cv, s, x: cv.addWeighted(
                cv.LUT(cv.transform(s, numpy.array(SEPIA)), x.table), 0.7, s, 0.3, 0
            ),
            9,
        ),
        Row(
            "l, a, b = cvt_color(rgb2lab) | split; l | clahe(2) | merge(a, b) | cvt_color(lab2rgb)",
            "c",
            local_contrast,
            24,
            2,
            is_alike=False,
        ),
        Row(
            "cvt_color(rgb2hsv) | in_range([20, 40, 40], [90, 255, 255]) | morphology_ex(open)",
            "c",
            lambda cv, s, x: cv.morphologyEx(
                cv.inRange(cv.cvtColor(s, cv2.COLOR_RGB2HSV), (20, 40, 40), (90, 255, 255)),
                cv2.MORPH_OPEN,
                SQUARE,
            ),
            13,
        ),
        Row(
            "absdiff(other) | gray | gaussian_blur(5) | threshold(25) | dilate",
            "c",
            lambda cv, s, x: cv.dilate(
                above(cv, cv.GaussianBlur(gray(cv, cv.absdiff(s, x.other)), (5, 5), 0), 25), SQUARE
            ),
            9,
        ),
        Row(
            "gray | gaussian_blur(5) | canny(50, 150)",
            "c",
            lambda cv, s, x: cv.Canny(cv.GaussianBlur(gray(cv, s), (5, 5), 0), 50, 150),
            14,
            2,
        ),
        Row(
            "gray | gaussian_blur(5) | threshold_otsu",
            "c",
            lambda cv, s, x: cv.threshold(cv.GaussianBlur(gray(cv, s), (5, 5), 0), 0, 255, cv2.THRESH_OTSU)[
                1
            ],
            7,
            2,
        ),
        Row(
            "wide = gaussian_blur(9); gaussian_blur(5) | subtract(wide)",
            "G",
            lambda cv, s, x: cv.subtract(cv.GaussianBlur(s, (5, 5), 0), cv.GaussianBlur(s, (9, 9), 0)),
            43,
        ),
        Row("shade = gray; soft = shade | gaussian_blur(21); shade | divide(soft, 256)", "c", sketch, 24),
        Row(
            "m = box_blur(7); mm = m | multiply(m); multiply(in) | box_blur(7) | absdiff(mm) | sqrt",
            "G",
            local_deviation,
            14,
        ),
        Row(
            "gray | laplacian(type=i16) | mean_std_dev",
            "c",
            lambda cv, s, x: cv.meanStdDev(cv.Laplacian(gray(cv, s), cv2.CV_16S)),
            5,
            is_alike=False,
        ),
        Row(
            "coarse = pyr_down | pyr_up; subtract(coarse)",
            "G",
            lambda cv, s, x: cv.subtract(s, cv.pyrUp(cv.pyrDown(s))),
            10,
        ),
        Row(
            "convert(f32, 0.00392) | pow(2.2) | multiply(1.3) | pow(0.4545) | convert(u8, 255)",
            "c",
            lambda cv, s, x: cv.convertScaleAbs(
                cv.pow(
                    cv.multiply(
                        cv.pow(cv.addWeighted(s, 0.00392, s, 0, 0, dtype=cv2.CV_32F), 2.2), (1.3,) * 4
                    ),
                    0.4545,
                ),
                alpha=255,
            ),
        ),
        Row(
            "from_yuv(nv12) | resize(1280, 720) | flip(1)",
            "y",
            lambda cv, s, x: cv.flip(cv.resize(cv.cvtColor(s, cv2.COLOR_YUV2RGB_NV12), (1280, 720)), 1),
            10,
        ),
        Row(
            "soft = box_blur(15); select(mask, soft)",
            "c",
            lambda cv, s, x: cv.call(cv2.copyTo, s, x.mask, cv.blur(s, (15, 15))),
            6,
        ),
        Row(
            "gray | median_blur(3) | morphology_ex(gradient) | normalize(0, 255, minmax)",
            "c",
            lambda cv, s, x: cv.normalize(
                g := cv.morphologyEx(cv.medianBlur(gray(cv, s), 3), cv2.MORPH_GRADIENT, SQUARE),
                cv.blank(g),
                0,
                255,
                cv2.NORM_MINMAX,
            ),
            12,
            2,
        ),
    ]
