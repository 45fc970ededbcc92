"""Rows of operators that work on each pixel by itself, and of statistics."""

import cv2
import numpy

from .row import Row, Theirs

SEPIA = [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]]


def conversion(code: str, layouts: str, operations: float) -> Row:
    theirs = next(getattr(cv2, name) for name in dir(cv2) if name.lower() == f"color_{code}")
    return Row(f"cvt_color({code})", layouts, lambda cv, s, x: cv.cvtColor(s, theirs), operations)


def point_rows() -> list[Row]:
    return [
        Row("absdiff(other)", "cG", lambda cv, s, x: cv.absdiff(s, x.other)),
        Row("add(other)", "gcG", lambda cv, s, x: cv.add(s, x.other)),
        Row("subtract(other)", "cG", lambda cv, s, x: cv.subtract(s, x.other)),
        Row("multiply(other, 0.004)", "cG", lambda cv, s, x: cv.multiply(s, x.other, scale=0.004), 2),
        Row("divide(other, 100)", "cG", lambda cv, s, x: cv.divide(s, x.other, scale=100), 2),
        Row(
            "add_weighted(other, 0.3, 0.7)", "cG", lambda cv, s, x: cv.addWeighted(s, 0.3, x.other, 0.7, 0), 3
        ),
        Row("scale_add(0.3, other)", "G", lambda cv, s, x: cv.scaleAdd(s, 0.3, x.other), 2),
        Row("min(other)", "cG", lambda cv, s, x: cv.min(s, x.other)),
        Row("max(other)", "cG", lambda cv, s, x: cv.max(s, x.other)),
        Row("bitwise_and(other)", "c", lambda cv, s, x: cv.bitwise_and(s, x.other)),
        Row("bitwise_or(other)", "g", lambda cv, s, x: cv.bitwise_or(s, x.other)),
        Row("bitwise_xor(other)", "g", lambda cv, s, x: cv.bitwise_xor(s, x.other)),
        Row("bitwise_not", "c", lambda cv, s, x: cv.bitwise_not(s)),
        Row("negate", "gc", lambda cv, s, x: cv.bitwise_not(s)),
        Row('expr("255 - v")', "c", lambda cv, s, x: cv.bitwise_not(s)),
        Row("compare(other, gt)", "gG", lambda cv, s, x: cv.compare(s, x.other, cv2.CMP_GT)),
        Row(
            "in_range([20, 40, 60], [200, 180, 160])",
            "c",
            lambda cv, s, x: cv.inRange(s, (20, 40, 60), (200, 180, 160)),
            3,
        ),
        Row("select(mask)", "gc", lambda cv, s, x: cv.copyTo(s, x.mask)),
        Row("threshold(100)", "g", lambda cv, s, x: cv.threshold(s, 100, 255, cv2.THRESH_BINARY)[1]),
        Row("convert(f32, 0.5)", "gc", lambda cv, s, x: cv.addWeighted(s, 0.5, s, 0, 0, dtype=cv2.CV_32F)),
        Row("convert_scale_abs(200, 3)", "GC", lambda cv, s, x: cv.convertScaleAbs(s, alpha=200, beta=3), 3),
        Row("accumulate(total)", "gc", lambda cv, s, x: cv.accumulate(s, x.total)),
        Row("accumulate_square(total)", "g", lambda cv, s, x: cv.accumulateSquare(s, x.total), 2),
        Row(
            "accumulate_product(other, total)",
            "g",
            lambda cv, s, x: cv.accumulateProduct(s, x.other, x.total),
            2,
        ),
        Row(
            "accumulate_weighted(total, 0.1)", "c", lambda cv, s, x: cv.accumulateWeighted(s, x.total, 0.1), 3
        ),
        Row(
            "blend_linear(other, weights, weights)",
            "cG",
            lambda cv, s, x: cv.blendLinear(s, x.other, x.weights, x.weights),
            5,
        ),
        Row("patch_nans", "G", lambda cv, s, x: cv.patchNaNs(s)),
        Row("exp", "G", lambda cv, s, x: cv.exp(s), 12),
        Row("log", "G", lambda cv, s, x: cv.log(s), 14),
        Row("sqrt", "G", lambda cv, s, x: cv.sqrt(s)),
        Row("pow(2)", "gG", lambda cv, s, x: cv.pow(s, 2)),
        Row("pow(0.45)", "GC", lambda cv, s, x: cv.pow(s, 0.45), 27),
        Row("magnitude(other)", "G", lambda cv, s, x: cv.magnitude(s, x.other), 4),
        Row("phase(other)", "G", lambda cv, s, x: cv.phase(s, x.other), 14),
        Row("cart_to_polar(other)", "G", lambda cv, s, x: cv.cartToPolar(s, x.other), 18),
        Row("polar_to_cart(other)", "G", lambda cv, s, x: cv.polarToCart(s, x.other), 20),
        Row("lut(table)", "gc", lambda cv, s, x: cv.LUT(s, x.table)),
        Row(
            "apply_color_map(viridis)",
            "g",
            lambda cv, s, x: cv.applyColorMap(s, cv2.COLORMAP_VIRIDIS),
            is_alike=False,
        ),
        Row("lut_3d(cube)", "c", None, 12),
        Row("gray", "cC", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_RGB2GRAY), 2),
        conversion("rgb2bgr", "c", 0),
        conversion("rgb2rgba", "c", 0),
        conversion("gray2rgb", "g", 0),
        conversion("rgb2hsv", "cC", 7),
        conversion("hsv2rgb", "c", 7),
        conversion("rgb2hls", "c", 7),
        conversion("rgb2ycrcb", "c", 4),
        conversion("rgb2xyz", "c", 5),
        conversion("rgb2lab", "cC", 10),
        conversion("lab2rgb", "c", 10),
        conversion("rgb2luv", "c", 10),
        Row(f"transform({SEPIA})", "cC", lambda cv, s, x: cv.transform(s, numpy.array(SEPIA)), 5),
        Row("premultiply", "a", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_RGBA2mRGBA), 2),
        Row("unpremultiply", "a", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_mRGBA2RGBA), 2),
        Row("porter_duff(other)", "a", None, 6),
        Row("from_yuv(nv12)", "y", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_YUV2RGB_NV12), 4),
        Row("from_yuv_planes(chroma, chroma)", "g", None, 4),
        Row("to_yuv", "c", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_RGB2YUV_I420), 3),
        Row("to_yuv_planes", "c", lambda cv, s, x: cv.cvtColor(s, cv2.COLOR_RGB2YUV_I420), 3, is_alike=False),
    ]


def statistics_rows() -> list[Row]:
    def statistic(text: str, layouts: str, theirs: Theirs, operations: float = 1) -> Row:
        return Row(text, layouts, theirs, operations, is_alike=False)

    return [
        statistic("sum", "gcG", lambda cv, s, x: cv.sumElems(s)),
        statistic("mean(mask)", "gc", lambda cv, s, x: cv.mean(s, x.mask), 2),
        statistic("mean_std_dev", "gcG", lambda cv, s, x: cv.meanStdDev(s), 3),
        statistic("min_max", "gG", lambda cv, s, x: cv.minMaxLoc(s), 2),
        statistic("min_max_loc", "gG", lambda cv, s, x: cv.minMaxLoc(s), 2),
        statistic("count_non_zero", "gG", lambda cv, s, x: cv.countNonZero(s), 2),
        statistic("norm", "cG", lambda cv, s, x: cv.norm(s), 2),
        statistic("moments", "g", lambda cv, s, x: cv.moments(s), 7),
        statistic(
            "reduce(0, sum, i32)", "g", lambda cv, s, x: cv.reduce(s, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
        ),
        statistic(
            "reduce(1, sum, i32)", "g", lambda cv, s, x: cv.reduce(s, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
        ),
        statistic("histogram", "g", lambda cv, s, x: cv.calcHist([s], [0], None, [256], [0, 256])),
        statistic("histogram(64, 0, 1)", "G", lambda cv, s, x: cv.calcHist([s], [0], None, [64], [0, 1]), 3),
        statistic("threshold_level", "g", lambda cv, s, x: cv.calcHist([s], [0], None, [256], [0, 256])),
        statistic("back_project(table)", "g", lambda cv, s, x: cv.LUT(s, x.table)),
        Row("threshold_otsu", "g", lambda cv, s, x: cv.threshold(s, 0, 255, cv2.THRESH_OTSU)[1], 2, 2),
        Row("equalize_hist", "g", lambda cv, s, x: cv.equalizeHist(s), 2, 2),
        Row("clahe(2)", "g", lambda cv, s, x: cv.call(cv2.createCLAHE(2).apply, s), 12, 2),
        Row(
            "normalize(0, 255, minmax)",
            "gG",
            lambda cv, s, x: cv.normalize(s, cv.blank(s), 0, 255, cv2.NORM_MINMAX),
            4,
            2,
        ),
        Row("integral", "gc", lambda cv, s, x: cv.integral(s), 2),
    ]
