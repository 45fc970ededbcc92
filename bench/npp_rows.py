"""The rows in NPP's calls. It repeats its borders and rounds in its own way, so its pixels are only near."""

import ctypes
from typing import Any

import cupy
import numpy
from npp import (
    BORDER_REPLICATE,
    GREATER,
    LINEAR,
    MASK_3X3,
    MASK_5X5,
    NORM_L1,
    SOBEL,
    Pair,
    Rect,
    address,
    bind,
    on_host,
    scratch,
)
from peer import Job, Peer
from rows import HARRIS_LEVEL, Pixels, Scene
from timing import Work

F = ctypes.c_float


class Npp(Peer):
    name = "NPP"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.size, self.all = Pair(*scene.size), Rect(0, 0, *scene.size)

    def put(self, array: Pixels) -> Any:
        return cupy.asarray(array)

    def refill(self, target: Any, array: Pixels) -> None:
        target.set(array)

    def get(self, array: Any, target: Pixels | None = None) -> Any:
        return array.get(out=target)

    def wait(self) -> None:
        cupy.cuda.runtime.deviceSynchronize()

    def new(self, channels: int = 1, dtype: Any = "u1", size: tuple[int, int] | None = None) -> Any:
        width, height = size or self.scene.size
        return cupy.zeros((height, width, channels), dtype)

    def window(self, name: str, src: Any, out: Any, *rest: Any) -> Work:
        return bind(name, src, self.size, Pair(0, 0), out, self.size, *rest)

    def negate(self, src: Any) -> Job:
        out, white = src.copy(), on_host(ctypes.c_uint8, [255, 255, 255, 0])
        return Job(
            out,
            [
                [bind("Not_8u_AC4R", src, out, self.size)],
                [bind("XorC_8u_C4R", src, white, out, self.size)],
            ],
        )

    def add(self, a: Any, b: Any) -> Job:
        out = self.new(1, "f4")
        return Job(out, [[bind("Add_32f_C1R", a, b, out, self.size)]])

    def box(self, src: Any) -> Job:
        out = self.new(3)
        return Job(
            out, [[self.window("FilterBoxBorder_8u_C3R", src, out, Pair(7, 7), Pair(3, 3), BORDER_REPLICATE)]]
        )

    def gaussian(self, src: Any, channels: int = 3) -> Job:
        out = self.new(channels)
        return Job(
            out, [[self.window(f"FilterGaussBorder_8u_C{channels}R", src, out, MASK_5X5, BORDER_REPLICATE)]]
        )

    def laplacian(self, src: Any) -> Job:
        out, cross = self.new(4), address(cupy.array([0, 1, 0, 1, -4, 1, 0, 1, 0], "i4"))
        exact = self.window(
            "FilterBorder_8u_C4R", src, out, cross, Pair(3, 3), Pair(1, 1), 1, BORDER_REPLICATE
        )
        # Its own Laplacian has other weights, and as much to do.
        return Job(
            out, [[exact], [self.window("FilterLaplaceBorder_8u_C4R", src, out, MASK_3X3, BORDER_REPLICATE)]]
        )

    def median(self, src: Any) -> Job:
        out, room = (
            self.new(),
            scratch(
                "FilterMedianBorderGetBufferSize_8u_C1R", self.size, Pair(5, 5), after=(BORDER_REPLICATE,)
            ),
        )
        return Job(
            out,
            [
                [
                    self.window(
                        "FilterMedianBorder_8u_C1R", src, out, Pair(5, 5), Pair(2, 2), room, BORDER_REPLICATE
                    )
                ]
            ],
        )

    def erode(self, src: Any) -> Job:
        out, mask = self.new(), (Pair(5, 5), Pair(2, 2), BORDER_REPLICATE)
        by_element = self.window("ErodeBorder_8u_C1R", src, out, address(cupy.ones(25, "u1")), *mask)
        return Job(out, [[by_element], [self.window("FilterMinBorder_8u_C1R", src, out, *mask)]])

    def scale(self, src: Any, out: Any, size: tuple[int, int]) -> Work:
        return bind("Resize_8u_C3R", src, self.size, self.all, out, Pair(*size), Rect(0, 0, *size), LINEAR)

    def resize(self, src: Any) -> Job:
        out = self.new(3, size=self.scene.smaller)
        return Job(out, [[self.scale(src, out, self.scene.smaller)]])

    def rotate(self, src: Any) -> Job:
        out, matrix = self.new(3), on_host(ctypes.c_double, self.scene.rotation.ravel())
        call = bind(
            "WarpAffine_8u_C3R",
            address(src),
            self.size,
            src.strides[0],
            self.all,
            out,
            self.all,
            matrix,
            LINEAR,
        )
        return Job(out, [[call]])

    def canny(self, src: Any) -> Job:
        out, room = self.new(), scratch("FilterCannyBorderGetBufferSize", self.size)
        levels = ctypes.c_short(50), ctypes.c_short(150)
        call = self.window(
            "FilterCannyBorder_8u_C1R", src, out, SOBEL, MASK_3X3, *levels, NORM_L1, BORDER_REPLICATE, room
        )
        return Job(out, [[call]])

    def slopes(self, src: Any) -> Job:
        dx, dy, unused, mask = self.new(1, "i2"), self.new(1, "i2"), (None, 0), (MASK_3X3, BORDER_REPLICATE)
        together = bind(
            "GradientVectorSobelBorder_8u16s_C1R",
            src,
            self.size,
            Pair(0, 0),
            *unused,
            *unused,
            dx,
            *unused,
            self.size,
            MASK_3X3,
            NORM_L1,
            BORDER_REPLICATE,
        )
        apart = [
            self.window("FilterSobelVertBorder_8u16s_C1R", src, dx, *mask),
            self.window("FilterSobelHorizBorder_8u16s_C1R", src, dy, *mask),
            bind("Abs_16s_C1IR", dx, self.size),
            bind("Abs_16s_C1IR", dy, self.size),
            bind("Add_16s_C1IRSfs", dy, dx, self.size, 0),
        ]
        return Job(dx, [[together], apart])

    def sobel(self, src: Any) -> Job:
        out, slope = self.new(), self.slopes(src)
        return Job(
            out,
            [[*way, bind("Convert_16s8u_C1R", slope.output, out, self.size)] for way in slope.ways],
        )

    def edges(self, src: Any) -> Job:
        gray, out = self.new(), self.new()
        soft = self.gaussian(gray, 1)
        slope = self.slopes(soft.output)
        first = bind("RGBToGray_8u_C3C1R", src, gray, self.size)
        last = bind("CompareC_16s_C1R", slope.output, ctypes.c_short(40), out, self.size, GREATER)
        return Job(out, [[first, *soft.ways[0], *way, last] for way in slope.ways])

    def unsharp(self, src: Any) -> Job:
        out, bell = self.new(3), (F(2), F(1.1))
        room = scratch("FilterUnsharpGetBufferSize_8u_C3R", *bell)
        in_one = bind(
            "FilterUnsharpBorder_8u_C3R",
            src,
            Pair(0, 0),
            out,
            self.size,
            *bell,
            F(0.5),
            F(0),
            BORDER_REPLICATE,
            room,
        )
        weights = -numpy.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1])
        weights[2, 2] += 768
        mask = address(cupy.array(weights, "i4")), Pair(5, 5), Pair(2, 2), 512, BORDER_REPLICATE
        return Job(out, [[in_one], [self.window("FilterBorder_8u_C3R", src, out, *mask)]])

    def from_yuv(self, name: str, src: Any, out: Any) -> Work:
        planes = on_host(ctypes.c_void_p, [src.data.ptr, src[self.size.y :].data.ptr])
        return bind(name, planes, src.strides[0], out, self.size)

    def preview(self, src: Any) -> Job:
        rgba = self.new(4)
        job = self.laplacian(rgba)
        return Job(job.output, [[self.from_yuv("NV21ToRGB_8u_P2C4R", src, rgba), *way] for way in job.ways])

    def harris(self, src: Any) -> Job:
        gray, out = self.new(), self.new(1, "f4")
        room = scratch("FilterHarrisCornersBorderGetBufferSize", self.size)
        # It does not scale its gradients.
        level = F(HARRIS_LEVEL * (12 * 255) ** 4)
        how = SOBEL, MASK_3X3, MASK_3X3, F(0.04), F(1), BORDER_REPLICATE, room
        calls = [
            bind("RGBToGray_8u_C3C1R", src, gray, self.size),
            self.window("FilterHarrisCornersBorder_8u32f_C1R", gray, out, *how),
            bind(
                "Threshold_LTValGTVal_32f_C1IR",
                out,
                self.size,
                level,
                F(0),
                level,
                F(1),
            ),
        ]
        return Job(out, [calls])

    def tensor(self, src: Any) -> Job:
        rows, tall = round(640 * self.size.y / self.size.x), (640, 3 * 640)
        rgb, small, planes, out = (
            self.new(3),
            self.new(3, size=(640, rows)),
            self.new(size=tall),
            self.new(1, "f4", tall),
        )
        parts = on_host(ctypes.c_void_p, (planes[640 * c + (640 - rows) // 2 :].data.ptr for c in range(3)))
        calls = [
            self.from_yuv("NV12ToRGB_8u_P2C3R", src, rgb),
            self.scale(rgb, small, (640, rows)),
            bind("Copy_8u_C3P3R", small, parts, 640, Pair(640, rows)),
            bind("Scale_8u32f_C1R", planes, out, Pair(*tall), F(0), F(1)),
        ]
        return Job(out, [calls])

    def crops(self, src: Any) -> Job:
        count = len(self.scene.boxes)
        small, out = (self.new(3, dtype, (224, 224 * count)) for dtype in ("u1", "f4"))

        def descriptors(images: list[Any]) -> ctypes.c_void_p:
            fields = [(each.data.ptr, each.strides[0], each.shape[1], each.shape[0], 0) for each in images]
            return address(cupy.array(numpy.array(fields, "u8,i4,i4,i4,i4").view("u1")))

        sources = descriptors([src[y : y + h, x : x + w] for x, y, w, h in self.scene.boxes])
        targets = descriptors([small[224 * i : 224 * (i + 1)] for i in range(count)])
        areas = address(cupy.array([[0, 0, w, h, 0, 0, 224, 224] for _, _, w, h in self.scene.boxes], "i4"))
        calls: list[Work] = [
            bind("ResizeBatch_8u_C3R_Advanced", 224, 224, sources, targets, areas, count, LINEAR),
            bind("Scale_8u32f_C3R", small, out, Pair(224, 224 * count), F(0), F(1)),
        ]
        return Job(out, [calls])
