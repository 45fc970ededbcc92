"""Times windows of size 101 beside size 7, and then large filters and medians at 4K."""

import functools
import statistics
import sys

import cv2
import numpy
from timing import compare, in_turn, microseconds

import cloom


def run(pipeline: cloom.Pipeline, image: cloom.Image) -> None:
    cloom.evaluate(pipeline(image))


def time_filters() -> None:
    rng = numpy.random.default_rng(0)
    rgb = rng.integers(0, 256, (2160, 3840, 3), numpy.uint8)
    gray = rgb[..., 0].copy()
    small, large = (f"filter_2d({(rng.random((side, side)) * 2 / side**2).tolist()})" for side in (9, 31))
    for title, text, array in [
        ("filter_2d 9x9", small, gray),
        ("filter_2d 31x31, f32", large, gray.astype(numpy.float32)),
        ("gaussian_blur(21), RGB", "gaussian_blur(21)", rgb),
        *(
            (text, text, gray)
            for text in (
                "gaussian_blur(61, 10)",
                "gaussian_blur(0, 50)",
                "median_blur(15)",
                "median_blur(31)",
            )
        ),
    ]:
        work = functools.partial(run, cloom.Pipeline(text), cloom.Image(array))
        times = in_turn({0: work}, 31 if microseconds(work) < 10000 else 5)[0]
        print(f"{title:24} at 3840x2160: {statistics.median(times):9.0f} us")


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
    time_filters()


if __name__ == "__main__":
    main()
