"""NPP's calls for the single operators that it has. It repeats its borders and rounds in its own way."""

import ctypes
import json
import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import cupy
import cv2
import numpy
from npp import (
    BORDER_REPLICATE,
    GREATER,
    INTERPOLATIONS,
    LINEAR,
    MASK_3X3,
    NORM_L1,
    SOBEL,
    MissingFunctionError,
    Pair,
    Rect,
    address,
    bind,
    on_host,
    scratch,
)
from rows import Pixels
from timing import Work

F = ctypes.c_float
DEPTHS = {"uint8": "8u", "uint16": "16u", "float32": "32f"}
# Operators that take arrays and a size alone. The "Sfs" of a name for integers takes a shift too.
PLAIN = {
    "absdiff": "AbsDiff_{depth}_C{channels}R",
    "add": "Add_{depth}_C{channels}R{sfs}",
    "subtract": "Sub_{depth}_C{channels}R{sfs}",
    "multiply": "Mul_{depth}_C{channels}R{sfs}",
    "divide": "Div_{depth}_C{channels}R{sfs}",
    "bitwise_and": "And_{depth}_C{channels}R",
    "bitwise_or": "Or_{depth}_C{channels}R",
    "bitwise_xor": "Xor_{depth}_C{channels}R",
    "bitwise_not": "Not_{depth}_C{channels}R",
    "negate": "Not_{depth}_C{channels}R",
    "convert": "Convert_8u32f_C{channels}R",
    "exp": "Exp_32f_C1R",
    "log": "Ln_32f_C1R",
    "sqrt": "Sqrt_32f_C1R",
    "pow(2)": "Sqr_{depth}_C1R{sfs}",
    "gray": "RGBToGray_{depth}_C3C1R",
    "premultiply": "AlphaPremul_8u_AC4R",
    "transpose": "Transpose_{depth}_C{channels}R",
    "cvt_color(gray2rgb)": "Dup_8u_C1C3R",
    "cvt_color(rgb2hsv)": "RGBToHSV_{depth}_C3R",
    "cvt_color(hsv2rgb)": "HSVToRGB_{depth}_C3R",
    "cvt_color(rgb2hls)": "RGBToHLS_{depth}_C3R",
    "cvt_color(rgb2ycrcb)": "RGBToYCbCr_{depth}_C3R",
    "cvt_color(rgb2xyz)": "RGBToXYZ_{depth}_C3R",
    "cvt_color(rgb2lab)": "BGRToLab_{depth}_C3R",
    "cvt_color(lab2rgb)": "LabToBGR_{depth}_C3R",
    "cvt_color(rgb2luv)": "RGBToLUV_{depth}_C3R",
    "accumulate_square": "AddSquare_8u32f_C1IR",
    "accumulate_product": "AddProduct_8u32f_C1IR",
}


def size_of(array: Any) -> Pair:
    return Pair(array.shape[1], array.shape[0])


def table_of(values: Any, dtype: str = "f4") -> ctypes.c_void_p:
    return address(cupy.array(values, dtype))


def argument(text: str) -> Any:
    return text if text[0].isalpha() else json.loads(text)


class NppCalls:
    """It has a method for each operator that is not plain, which takes the arguments in the row's text."""

    def __init__(self, first: Pixels, named: dict[str, Pixels], result: Pixels) -> None:
        self.src, self.out = cupy.asarray(first), cupy.zeros(result.shape, result.dtype)
        self.named = SimpleNamespace(**{name: cupy.asarray(array) for name, array in named.items()})
        self.size, self.all = size_of(first), Rect(0, 0, first.shape[1], first.shape[0])
        self.depth, self.channels = DEPTHS[first.dtype.name], first[0, 0].size
        self.kind = f"{self.depth}_C{self.channels}"
        # Statistics stay on the device, as cloom's do.
        self.room, self.answer = (address(cupy.zeros(size, "u1")) for size in (1 << 24, 1 << 12))

    def of(self, text: str) -> list[Work]:
        """No calls where NPP lacks the function."""
        if not (call := re.fullmatch(r"(\w+)(?:\(([^|]*)\))?", text)):
            return []
        arguments = map(argument, re.findall(r"\[\[.*\]\]|\[.*?\]|[^, ]+", call[2] or ""))
        method: Callable[..., list[Work]] | None = getattr(self, call[1], None)
        try:
            if name := PLAIN.get(text, PLAIN.get(call[1])):
                return self._plain(name)
            return method(*arguments) if method else []
        except MissingFunctionError:
            return []

    def _plain(self, pattern: str) -> list[Work]:
        name = pattern.format(depth=self.depth, channels=self.channels, sfs="Sfs" * (self.depth != "32f"))
        other = [self.named.other] if hasattr(self.named, "other") else []
        return [bind(name, *other, self.src, self.out, self.size, *[0] * name.endswith("Sfs"))]

    def _point(self, name: str, *rest: Any) -> list[Work]:
        return [bind(name, self.src, self.out, self.size, *rest)]

    def _statistic(self, name: str, *rest: Any) -> list[Work]:
        return [bind(f"{name}_{self.kind}R", self.src, self.size, *rest)]

    def _window(self, name: str, *rest: Any, src: Any = None, out: Any = None) -> list[Work]:
        src, out = self.src if src is None else src, self.out if out is None else out
        name = name if "_" in name else f"{name}_{self.kind}R"
        return [bind(name, src, self.size, Pair(0, 0), out, size_of(out), *rest)]

    def _square(self, side: int) -> tuple[Pair, Pair]:
        return Pair(side, side), Pair(side // 2, side // 2)

    def _with_floats(self, name: str) -> str:
        return name if self.depth == "32f" else f"{name}32f"

    def _planes(self, array: Any, *starts: int) -> Any:
        return on_host(ctypes.c_void_p, [array.data.ptr + start for start in starts], array)

    def min(self, _: str) -> list[Work]:
        return [bind(f"MinEvery_{self.kind}IR", self.src, self.named.other, self.size)]

    def max(self, _: str) -> list[Work]:
        return [bind(f"MaxEvery_{self.kind}IR", self.src, self.named.other, self.size)]

    def compare(self, *_: str) -> list[Work]:
        return [bind(f"Compare_{self.kind}R", self.src, self.named.other, self.out, self.size, GREATER)]

    def select(self, _: str) -> list[Work]:
        return self._point(f"Copy_{self.kind}MR", self.named.mask)

    def threshold(self, level: int) -> list[Work]:
        return [bind("CompareC_8u_C1R", self.src, level, self.out, self.size, GREATER)]

    def convert_scale_abs(self, *_: int) -> list[Work]:
        return self._point(f"Scale_32f8u_C{self.channels}R", F(0), F(1))

    def lut(self, _: str) -> list[Work]:
        table = self.named.table
        tables = address(table) if self.channels == 1 else self._planes(table, 0, 0, 0)
        return self._point(f"LUTPalette_{self.kind}R", tables, 8)

    def cvt_color(self, code: str) -> list[Work]:
        if code == "rgb2bgr":
            return self.reorder_channels([2, 1, 0])
        return self._point("SwapChannels_8u_C3C4R", on_host(ctypes.c_int, [0, 1, 2, 3]), 255)

    def reorder_channels(self, order: list[int]) -> list[Work]:
        return self._point(f"SwapChannels_{self.kind}R", on_host(ctypes.c_int, order))

    def transform(self, rows: list[list[float]]) -> list[Work]:
        twist = on_host(F, [each for row in rows for each in [*row, 0]])
        return self._point(f"{self._with_floats('ColorTwist')}_{self.kind}R", twist)

    def porter_duff(self, _: str) -> list[Work]:
        return [bind("AlphaComp_8u_AC4R", self.src, self.named.other, self.out, self.size, 0)]

    def from_yuv(self, _: str) -> list[Work]:
        planes = self._planes(self.src, 0, self.out.size // 3)
        return [bind("NV12ToRGB_8u_P2C3R", planes, self.size.x, self.out, size_of(self.out))]

    def to_yuv(self) -> list[Work]:
        luma, width = self.src.size // 3, self.size.x
        planes, steps = self._planes(self.out, 0, luma, luma * 5 // 4), [width, width // 2, width // 2]
        return [bind("RGBToYCbCr420_8u_C3P3R", self.src, planes, on_host(ctypes.c_int, steps), self.size)]

    def sum(self) -> list[Work]:
        return self._statistic("Sum", self.room, self.answer)

    def mean(self, _: str) -> list[Work]:
        return [bind(f"Mean_{self.kind}MR", self.src, self.named.mask, self.size, self.room, self.answer)]

    def mean_std_dev(self) -> list[Work]:
        return self._statistic("Mean_StdDev", self.room, self.answer, self.answer)

    def min_max(self) -> list[Work]:
        return self._statistic("MinMax", self.answer, self.answer, self.room)

    def min_max_loc(self) -> list[Work]:
        return self._statistic("MinMaxIndx", *[self.answer] * 4, self.room)

    def count_non_zero(self) -> list[Work]:
        bounds = (F(1e-30), F(1e30)) if self.depth == "32f" else (1, 255)
        return self._statistic("CountInRange", self.answer, *bounds, self.room)

    def norm(self) -> list[Work]:
        return self._statistic("Norm_L2", self.answer, self.room)

    def histogram(self, bins: int = 256, *_: int) -> list[Work]:
        return self._statistic("HistogramEven", self.answer, bins + 1, 0, 256, self.room)

    def integral(self) -> list[Work]:
        return self._point(f"Integral_8u32s_C{self.channels}R", 0)

    def box_blur(self, side: int) -> list[Work]:
        return self._window("FilterBoxBorder", *self._square(side), BORDER_REPLICATE)

    def gaussian_blur(self, side: int) -> list[Work]:
        if side == 3:
            return self._window("FilterGaussBorder", MASK_3X3, BORDER_REPLICATE)
        bell = table_of(cv2.getGaussianKernel(side, 0))
        return self._window("FilterGaussAdvancedBorder", side, bell, BORDER_REPLICATE)

    def erode(self, side: int) -> list[Work]:
        return self._window("FilterMinBorder", *self._square(side), BORDER_REPLICATE)

    def dilate(self, side: int, _: str) -> list[Work]:
        disc = table_of(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)), "u1")
        return self._window("DilateBorder", disc, *self._square(side), BORDER_REPLICATE)

    def morphology_ex(self, _: str, side: int) -> list[Work]:
        between, rest = cupy.zeros_like(self.src), (*self._square(side), BORDER_REPLICATE)
        eroded = self._window("FilterMinBorder", *rest, out=between)
        return eroded + self._window("FilterMaxBorder", *rest, src=between)

    def median_blur(self, side: int) -> list[Work]:
        # With a window of 21, NPP accessed memory outside the buffer that it had asked for.
        if side > 9:
            return []
        name = f"FilterMedianBorderGetBufferSize_{self.kind}R"
        room = scratch(name, self.size, Pair(side, side), after=(BORDER_REPLICATE,))
        return self._window("FilterMedianBorder", *self._square(side), room, BORDER_REPLICATE)

    def filter_2d(self, rows: list[list[float]]) -> list[Work]:
        square = self._square(len(rows))
        return self._window(self._with_floats("FilterBorder"), table_of(rows), *square, BORDER_REPLICATE)

    def sep_filter_2d(self, *_: Any) -> list[Work]:
        return self.gaussian_blur(5)

    def sobel(self, *_: Any) -> list[Work]:
        return self._window(f"FilterSobelVertBorder_8u16s_C{self.channels}R", MASK_3X3, BORDER_REPLICATE)

    def scharr(self, *_: int) -> list[Work]:
        return self._window("FilterScharrHorizBorder", BORDER_REPLICATE)

    def laplacian(self, _: int) -> list[Work]:
        return self._window("FilterLaplaceBorder", MASK_3X3, BORDER_REPLICATE)

    def bilateral_filter(self, side: int, colour: float, space: float) -> list[Work]:
        spreads = F(colour**2), F(space**2)
        return self._window("FilterBilateralGaussBorder", side // 2, 1, *spreads, BORDER_REPLICATE)

    def adaptive_threshold(self, top: int, _: str, __: str, side: int, delta: int) -> list[Work]:
        levels = F(delta), top, 0
        return self._window("FilterThresholdAdaptiveBoxBorder", Pair(side, side), *levels, BORDER_REPLICATE)

    def canny(self, low: int, high: int) -> list[Work]:
        room = scratch("FilterCannyBorderGetBufferSize", self.size)
        return self._window("FilterCannyBorder", SOBEL, MASK_3X3, low, high, NORM_L1, BORDER_REPLICATE, room)

    def corner_harris(self, _: int, __: int, k: float) -> list[Work]:
        room = scratch("FilterHarrisCornersBorderGetBufferSize", self.size)
        how = SOBEL, MASK_3X3, MASK_3X3, F(k), F(1), BORDER_REPLICATE, room
        return self._window("FilterHarrisCornersBorder_8u32f_C1R", *how)

    def demosaicing(self, _: str) -> list[Work]:
        return [bind("CFAToRGB_8u_C1C3R", self.src, self.size, self.all, self.out, 1, 0)]

    def resize(self, width: int, height: int, method: str, antialias: str = "") -> list[Work]:
        target = self.out, Pair(width, height), Rect(0, 0, width, height)
        flag = INTERPOLATIONS["area" if antialias else method]
        return [bind(f"Resize_{self.kind}R", self.src, self.size, self.all, *target, flag)]

    def thumbnail(self, _: int) -> list[Work]:
        return self.resize(self.out.shape[1], self.out.shape[0], "area")

    def pyr_down(self) -> list[Work]:
        bell = table_of(numpy.array([1, 4, 6, 4, 1]) / 16)
        return self._window("FilterGaussPyramidLayerDownBorder", F(2), 5, bell, BORDER_REPLICATE)

    def pyr_up(self) -> list[Work]:
        bell = table_of(numpy.array([1, 4, 6, 4, 1]) / 16)
        return self._window("FilterGaussPyramidLayerUpBorder", F(2), 5, bell, BORDER_REPLICATE)

    def _warp(self, name: str, *rest: Any) -> list[Work]:
        source = address(self.src), self.size, self.src.strides[0], self.all
        return [bind(f"{name}_{self.kind}R", *source, *rest, LINEAR)]

    def warp_affine(self, rows: list[list[float]]) -> list[Work]:
        return self._warp("WarpAffine", self.out, self.all, on_host(ctypes.c_double, numpy.ravel(rows)))

    def warp_perspective(self, rows: list[list[float]]) -> list[Work]:
        return self._warp("WarpPerspective", self.out, self.all, on_host(ctypes.c_double, numpy.ravel(rows)))

    def remap(self, _: str) -> list[Work]:
        xs, ys = (self.named.lens[..., axis].copy() for axis in (0, 1))
        return self._warp("Remap", xs, ys, self.out, self.size)

    def flip(self, axis: int) -> list[Work]:
        return self._point(f"Mirror_{self.kind}R", axis)

    def crop(self, left: int, top: int, width: int, height: int) -> list[Work]:
        return [bind(f"Copy_{self.kind}R", self.src[top:, left:], self.out, Pair(width, height))]

    def copy_make_border(self, top: int, _: int, left: int, *__: Any) -> list[Work]:
        target = self.out, size_of(self.out), top, left
        return [bind(f"CopyReplicateBorder_{self.kind}R", self.src, self.size, *target)]

    def extract_channel(self, index: int) -> list[Work]:
        return [bind("Copy_8u_C3C1R", self.src[..., index], self.out, self.size)]

    def split(self) -> list[Work]:
        planes = self._planes(cupy.zeros_like(self.src), *range(0, self.src.size, self.out.size))
        return [bind("Copy_8u_C3P3R", self.src, planes, self.size.x, self.size)]

    def merge(self, *_: str) -> list[Work]:
        planes = self._planes(cupy.zeros_like(self.out), *range(0, self.out.size, self.src.size))
        return [bind("Copy_8u_P3C3R", planes, self.size.x, self.out, self.size)]
