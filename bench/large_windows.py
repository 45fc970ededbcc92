"""Times windows of size 101 beside size 7, and the largest Gaussian and median."""

import functools
import sys

import cv2
import numpy
from timing import compare, microseconds

import cloom


def run(pipeline: cloom.Pipeline, image: cloom.Image) -> None:
    cloom.evaluate(pipeline(image))


def main() -> None:
    device = cloom.Device()
    width, height = (7680, 4320) if device.type == "gpu" else (3840, 2160)
    print(f"{width}x{height}, u8, on {device.name}")
    for channels in (1, 3):
        photo = numpy.random.default_rng(0).integers(0, 256, (height, width, channels), numpy.uint8).squeeze()
        image = cloom.Image(photo)
        square = numpy.ones((101, 101), numpy.uint8)
        for name, expected in [
            ("box_blur", cv2.blur(photo, (101, 101))),
            ("erode", cv2.erode(photo, square)),
        ]:
            small, large = (cloom.Pipeline(f"{name}({size})") for size in (7, 101))
            if not numpy.array_equal(large(image), expected):
                sys.exit(f"the pixels of {name} are not OpenCV's")
            times = compare(functools.partial(run, small, image), functools.partial(run, large, image))
            kernels = " + ".join(f"{each.microseconds:.0f}" for each in cloom.profile(large(image)))
            print(
                f"{name:9} {channels} channels: size 7 {times.ours_us:7.0f} us, "
                f"size 101 {times.theirs_us:7.0f} us ({kernels}) {times.ratio:5.2f} x"
            )
    gray = cloom.Image(numpy.ascontiguousarray(photo[..., 0]))
    for text in ("gaussian_blur(0, 50)", "median_blur(31)"):
        took = microseconds(functools.partial(run, cloom.Pipeline(text), gray))
        print(f"{text}, 1 channel, one run: {took / 1000:.1f} ms")


if __name__ == "__main__":
    main()
