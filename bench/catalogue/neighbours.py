"""Rows of operators that read other pixels: windows, resampling and changes of layout."""

import cv2
import numpy
from rows import Pixels

from .row import Row


def weights(side: int) -> Pixels:
    return numpy.random.default_rng(side).uniform(0, 2 / side**2, (side, side)).round(5)


def sized_rows(side: int, layouts: str) -> list[Row]:
    window = side, side
    square, disc = (cv2.getStructuringElement(shape, window) for shape in (cv2.MORPH_RECT, cv2.MORPH_ELLIPSE))
    return [
        Row(f"box_blur({side})", layouts, lambda cv, s, x: cv.blur(s, window), 5),
        Row(f"gaussian_blur({side})", layouts, lambda cv, s, x: cv.GaussianBlur(s, window, 0), 3 * side),
        Row(f"erode({side})", layouts, lambda cv, s, x: cv.erode(s, square), min(2 * side - 2, 6)),
        Row(f"dilate({side}, shape=ellipse)", "g", lambda cv, s, x: cv.dilate(s, disc), 2 * side),
        Row(f"median_blur({side})", "gc", lambda cv, s, x: cv.medianBlur(s, side), min(2 * side**2, 64)),
    ]


def dense_filter(side: int, layouts: str) -> Row:
    kernel = weights(side)
    return Row(
        f"filter_2d({kernel.tolist()})", layouts, lambda cv, s, x: cv.filter2D(s, -1, kernel), 2 * side**2
    )


def window_rows() -> list[Row]:
    line, square = numpy.array([0.1, 0.15, 0.5, 0.15, 0.1]), numpy.ones((5, 5), numpy.uint8)
    mean, binary = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY
    return [
        *sized_rows(3, "gcG"),
        *sized_rows(21, "gcG"),
        dense_filter(3, "gcG"),
        dense_filter(9, "gG"),
        Row("median_blur(5)", "wG", lambda cv, s, x: cv.medianBlur(s, 5), 50),
        Row("median_blur(9)", "g", lambda cv, s, x: cv.medianBlur(s, 9), 64),
        Row("median_blur(7)", "w", None, 98),
        Row("median_blur(9)", "w", None, 128),
        Row(
            "box_filter(7, normalize=false, type=f32)",
            "g",
            lambda cv, s, x: cv.boxFilter(s, cv2.CV_32F, (7, 7), normalize=False),
            4,
        ),
        Row(
            f"sep_filter_2d({line.tolist()}, {line.tolist()})",
            "cG",
            lambda cv, s, x: cv.sepFilter2D(s, -1, line, line),
            15,
        ),
        Row("sobel(1, 0, type=i16)", "gc", lambda cv, s, x: cv.Sobel(s, cv2.CV_16S, 1, 0), 4),
        Row("scharr(0, 1)", "G", lambda cv, s, x: cv.Scharr(s, -1, 0, 1), 5),
        Row("laplacian(3)", "gG", lambda cv, s, x: cv.Laplacian(s, -1, ksize=3), 6),
        Row(
            "sobel_magnitude",
            "g",
            lambda cv, s, x: cv.add(
                *(cv.convertScaleAbs(cv.Sobel(s, cv2.CV_16S, *d)) for d in ((1, 0), (0, 1)))
            ),
            11,
        ),
        Row("morphology_ex(open, 5)", "g", lambda cv, s, x: cv.morphologyEx(s, cv2.MORPH_OPEN, square), 12),
        Row("bilateral_filter(9, 30, 3)", "gc", lambda cv, s, x: cv.bilateralFilter(s, 9, 30, 3), 49 * 5),
        Row("bilateral_filter(5, 0.1, 3)", "G", lambda cv, s, x: cv.bilateralFilter(s, 5, 0.1, 3), 13 * 8),
        Row(
            "adaptive_threshold(255, mean, binary, 31, 5)",
            "g",
            lambda cv, s, x: cv.adaptiveThreshold(s, 255, mean, binary, 31, 5),
            7,
        ),
        Row("canny(50, 150)", "g", lambda cv, s, x: cv.Canny(s, 50, 150), 25, 2),
        Row("corner_harris(3, 3, 0.04)", "g", lambda cv, s, x: cv.cornerHarris(s, 3, 3, 0.04), 30),
        Row("corner_min_eigen_val(3)", "g", lambda cv, s, x: cv.cornerMinEigenVal(s, 3), 32),
        Row("demosaicing(rggb)", "g", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_BayerRGGB2RGB), 2),
        Row(
            "match_template(patch, ccoeff_normed)",
            "g",
            lambda cv, s, x: cv.matchTemplate(s, x.patch, cv2.TM_CCOEFF_NORMED),
            150,
        ),
        Row(
            "hough_lines(1, 0.0175, 300)", "e", lambda cv, s, x: cv.HoughLines(s, 1, 0.0175, 300), 1, 3, False
        ),
        Row(
            "hough_lines_p(1, 0.0175, 100, 50, 5)",
            "e",
            lambda cv, s, x: cv.HoughLinesP(s, 1, 0.0175, 100, minLineLength=50, maxLineGap=5),
            1,
            3,
            False,
        ),
    ]


def resized(size: tuple[int, int], method: str, layouts: str, operations: float) -> Row:
    flag = getattr(cv2, f"INTER_{method.upper()}")
    return Row(
        f"resize({size[0]}, {size[1]}, {method})",
        layouts,
        lambda cv, s, x: cv.resize(s, size, interpolation=flag),
        operations,
    )


def geometry_rows(width: int, height: int) -> list[Row]:
    size, centre = (width, height), (width / 2, height / 2)
    half, smaller, larger = ((int(width * scale), int(height * scale)) for scale in (0.5, 0.4, 1.5))
    turn = cv2.getRotationMatrix2D(centre, 20, 1).round(6)
    tilt = numpy.array([[1, 0.1, 5], [0.05, 1.1, -9], [0.1 / width, 0.05 / height, 1]]).round(9)
    small = 320, 320 * height // width
    return [
        resized(half, "area", "gc", 1),
        resized(smaller, "area", "cG", 3),
        resized(smaller, "linear", "gcG", 1),
        resized(smaller, "nearest", "c", 0),
        resized(larger, "linear", "gc", 5),
        resized(larger, "cubic", "gc", 12),
        resized(smaller, "lanczos4", "c", 9),
        Row("thumbnail(320)", "c", lambda cv, s, x: cv.resize(s, small, interpolation=cv2.INTER_AREA), 1),
        Row("pyr_down", "gcG", lambda cv, s, x: cv.pyrDown(s), 5),
        Row("pyr_up", "gcG", lambda cv, s, x: cv.pyrUp(s), 4),
        Row(f"warp_affine({turn.tolist()})", "gcG", lambda cv, s, x: cv.warpAffine(s, turn, size), 12),
        Row(
            f"warp_perspective({tilt.tolist()})", "gc", lambda cv, s, x: cv.warpPerspective(s, tilt, size), 15
        ),
        Row("remap(lens)", "gc", lambda cv, s, x: cv.remap(s, x.lens, None, cv2.INTER_LINEAR), 10),
        Row(
            f"warp_polar({list(centre)}, {height // 2}, {list(size)})",
            "g",
            lambda cv, s, x: cv.warpPolar(
                s, size, centre, height // 2, cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
            ),
            12,
        ),
        Row(
            "to_tensor(640, letterbox=false)",
            "c",
            lambda cv, s, x: cv.call(cv2.dnn.blobFromImage, cv.on_host(s), 1 / 255, (640, 640)),
            1,
        ),
    ]


def layout_rows() -> list[Row]:
    return [
        Row("flip(0)", "c", lambda cv, s, x: cv.flip(s, 0), 0),
        Row("flip(1)", "gcG", lambda cv, s, x: cv.flip(s, 1), 0),
        Row("transpose", "gcG", lambda cv, s, x: cv.transpose(s), 0),
        Row("rotate(clockwise)", "gc", lambda cv, s, x: cv.rotate(s, cv2.ROTATE_90_CLOCKWISE), 0),
        Row("crop(9, 9, 1200, 700)", "c", lambda cv, s, x: cv.copyTo(cv.part(s, 9, 9, 1200, 700), None), 0),
        Row(
            "copy_make_border(9, 9, 9, 9, reflect101)",
            "gc",
            lambda cv, s, x: cv.copyMakeBorder(s, 9, 9, 9, 9, cv2.BORDER_REFLECT_101),
            0,
        ),
        Row("paste(patch, 100, 50)", "c", None, 0),
        Row(
            "resize(224, 224, linear, antialias=true)",
            "c",
            lambda cv, s, x: cv.resize(s, (224, 224), interpolation=cv2.INTER_AREA),
            5,
            is_alike=False,
        ),
        Row("hconcat(other)", "c", lambda cv, s, x: cv.hconcat([s, x.other]), 0),
        Row("vconcat(other)", "c", lambda cv, s, x: cv.vconcat([s, x.other]), 0),
        Row("repeat(2, 2)", "g", lambda cv, s, x: cv.repeat(s, 2, 2), 0),
        Row("extract_channel(1)", "c", lambda cv, s, x: cv.extractChannel(s, 1), 0),
        Row("split", "c", lambda cv, s, x: cv.split(s), 0),
        Row("merge(other, mask)", "g", lambda cv, s, x: cv.merge([s, x.other, x.mask]), 0),
        Row("reorder_channels([2, 1, 0, 3])", "a", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_RGBA2BGRA), 0),
    ]


def drawing_rows() -> list[Row]:
    """OpenCV draws one shape a call, so from Python it is no fair peer."""
    return [
        Row("draw_points(points)", "c", None, 0, 2),
        Row("draw_lines(points)", "c", None, 0, 2),
        Row("draw_matches(points, other, points, points)", "c", None, 0, 2),
        Row("merge(other) | color_flow(2)", "G", None, 10),
        Row("convert(i16) | color_disparity(16)", "g", None, 3),
        Row("tensor_transform(640)", "c", None, 0),
    ]
