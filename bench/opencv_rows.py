"""The rows in OpenCV's calls, on `Mat` or `UMat`."""

from functools import partial
from typing import Any

import cv2
import numpy
from peer import Job, Peer
from rows import HARRIS_LEVEL, Pixels
from timing import Work


class Mat(Peer):
    name = "Mat"

    def new(self, channels: int = 1, dtype: Any = numpy.uint8, size: tuple[int, int] | None = None) -> Any:
        width, height = size or self.scene.size
        return self.put(numpy.zeros((height, width, channels), dtype).squeeze())

    def part(self, image: Any, x: int, y: int, width: int, height: int) -> Any:
        return image[y : y + height, x : x + width]

    def negate(self, src: Any) -> Job:
        out, white = self.new(4), self.put(numpy.full_like(self.scene.rgba, (255, 255, 255, 0)))
        return Job(out, [[partial(cv2.bitwise_xor, src, each, out)] for each in ((255, 255, 255, 0), white)])

    def add(self, a: Any, b: Any) -> Job:
        out = self.new(1, numpy.float32)
        return Job(out, [[partial(cv2.add, a, b, out)]])

    def box(self, src: Any) -> Job:
        out = self.new(3)
        return Job(out, [[partial(cv2.blur, src, (7, 7), out)]])

    def gaussian(self, src: Any, channels: int = 3) -> Job:
        out, bell = self.new(channels), numpy.array([1, 4, 6, 4, 1], numpy.float32) / 16
        return Job(
            out,
            [
                [partial(cv2.GaussianBlur, src, (5, 5), 0, out)],
                [partial(cv2.sepFilter2D, src, -1, bell, bell, out)],
            ],
        )

    def laplacian(self, src: Any) -> Job:
        out = self.new(4)
        return Job(out, [[partial(cv2.Laplacian, src, -1, out)]])

    def median(self, src: Any) -> Job:
        out = self.new()
        return Job(out, [[partial(cv2.medianBlur, src, 5, out)]])

    def erode(self, src: Any) -> Job:
        out = self.new()
        return Job(out, [[partial(cv2.erode, src, numpy.ones((5, 5), numpy.uint8), out)]])

    def resize(self, src: Any) -> Job:
        out = self.new(3, size=self.scene.smaller)
        return Job(out, [[partial(cv2.resize, src, self.scene.smaller, out)]])

    def rotate(self, src: Any) -> Job:
        out = self.new(3)
        return Job(out, [[partial(cv2.warpAffine, src, self.scene.rotation, self.scene.size, out)]])

    def equalize(self, src: Any) -> Job:
        out = self.new()
        return Job(out, [[partial(cv2.equalizeHist, src, out)]])

    def canny(self, src: Any) -> Job:
        out = self.new()
        return Job(out, [[partial(cv2.Canny, src, 50, 150, out)]])

    def sobel(self, src: Any) -> Job:
        out, across, down, dx, dy = self.new(), self.new(), self.new(), self.new(1, "i2"), self.new(1, "i2")
        apart: list[Work] = [
            partial(cv2.Sobel, src, cv2.CV_16S, 1, 0, dx),
            partial(cv2.Sobel, src, cv2.CV_16S, 0, 1, dy),
        ]
        rest: list[Work] = [
            partial(cv2.convertScaleAbs, dx, across),
            partial(cv2.convertScaleAbs, dy, down),
            partial(cv2.add, across, down, out),
        ]
        return Job(out, [[*apart, *rest], [partial(cv2.spatialGradient, src, dx, dy), *rest]])

    def edges(self, src: Any) -> Job:
        gray = self.new()
        soft = self.gaussian(gray, 1)
        slope = self.sobel(soft.output)
        first = partial(cv2.cvtColor, src, cv2.COLOR_RGB2GRAY, gray)
        last = partial(cv2.threshold, slope.output, 40, 255, cv2.THRESH_BINARY, slope.output)
        return Job(slope.output, [[first, *blur, *sobel, last] for blur in soft.ways for sobel in slope.ways])

    def unsharp(self, src: Any) -> Job:
        out, soft = self.new(3), self.gaussian(src)
        return Job(
            out,
            [[*blur, partial(cv2.addWeighted, src, 1.5, soft.output, -0.5, 0, out)] for blur in soft.ways],
        )

    def preview(self, src: Any) -> Job:
        rgba = self.new(4)
        job = self.laplacian(rgba)
        return Job(job.output, [[partial(cv2.cvtColor, src, cv2.COLOR_YUV2RGBA_NV21, rgba), *job.ways[0]]])

    def harris(self, src: Any) -> Job:
        gray, out = self.new(), self.new(1, numpy.float32)
        calls: list[Work] = [
            partial(cv2.cvtColor, src, cv2.COLOR_RGB2GRAY, gray),
            partial(cv2.cornerHarris, gray, 3, 3, 0.04, out),
            partial(cv2.threshold, out, HARRIS_LEVEL, 1, cv2.THRESH_BINARY, out),
        ]
        return Job(out, [calls])

    def to_floats(self, src: Any, out: Any) -> Work:
        return partial(cv2.addWeighted, src, 1 / 255, src, 0, 0, out, cv2.CV_32F)

    def tensor(self, src: Any) -> Job:
        rows = round(640 * self.scene.size[1] / self.scene.size[0])
        rgb, small, planes = self.new(3), self.new(3, size=(640, rows)), self.new(size=(640, 3 * 640))
        out = self.new(1, numpy.float32, (640, 3 * 640))
        parts = [self.part(planes, 0, 640 * c + (640 - rows) // 2, 640, rows) for c in range(3)]
        calls: list[Work] = [
            partial(cv2.cvtColor, src, cv2.COLOR_YUV2RGB_NV12, rgb),
            partial(cv2.resize, rgb, (640, rows), small),
            partial(cv2.split, small, parts),
            self.to_floats(planes, out),
        ]
        return Job(out, [calls])

    def crops(self, src: Any) -> Job:
        tall = 224, 224 * len(self.scene.boxes)
        small, out = self.new(3, size=tall), self.new(3, numpy.float32, tall)
        calls: list[Work] = [
            partial(cv2.resize, self.part(src, *box), (224, 224), self.part(small, 0, 224 * i, 224, 224))
            for i, box in enumerate(self.scene.boxes)
        ]
        return Job(out, [[*calls, self.to_floats(small, out)]])


class UMat(Mat):
    name = "UMat"

    def put(self, array: Pixels) -> Any:
        return cv2.UMat(array)  # type: ignore[call-overload]

    def refill(self, target: Any, array: Pixels) -> None:
        cv2.copyTo(array, None, target)  # type: ignore[call-overload]

    def get(self, array: Any, target: Pixels | None = None) -> Any:
        return array.get()

    def wait(self) -> None:
        cv2.ocl.finish()

    def part(self, image: Any, x: int, y: int, width: int, height: int) -> Any:
        return cv2.UMat(image, (y, y + height), (x, x + width))
