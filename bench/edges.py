"""Times the main job beside its fastest peer: NPP on an NVIDIA GPU, and OpenCV's Mat on any other device."""

import ctypes
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy
from numpy.typing import NDArray
from timing import Work, compare, fastest

import cloom

PIPELINE = "gray | gaussian_blur(5) | sobel_magnitude | threshold(40)"
Pixels = NDArray[Any]


@dataclass
class Peer:
    """Ways to do the job, with all images allocated beforehand, and a way to get the last result."""

    ways: dict[str, Work]
    result: Callable[[], Pixels]


def opencv(photo: Pixels) -> Peer:
    gray, soft, edges, across, down = (numpy.empty(photo.shape[:2], numpy.uint8) for _ in range(5))
    dx, dy = (numpy.empty(photo.shape[:2], numpy.int16) for _ in range(2))

    def job(gradients: Work) -> None:
        cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY, gray)
        cv2.GaussianBlur(gray, (5, 5), 0, soft)
        gradients()
        cv2.add(cv2.convertScaleAbs(dx, across), cv2.convertScaleAbs(dy, down), edges)
        cv2.threshold(edges, 40, 255, cv2.THRESH_BINARY, edges)

    def sobels() -> None:
        cv2.Sobel(soft, cv2.CV_16S, 1, 0, dx)
        cv2.Sobel(soft, cv2.CV_16S, 0, 1, dy)

    ways: dict[str, Work] = {
        "OpenCV Mat, Sobel": lambda: job(sobels),
        "OpenCV Mat, spatialGradient": lambda: job(lambda: cv2.spatialGradient(soft, dx, dy)),
    }
    return Peer(ways, edges.copy)


def nvidia(photo: Pixels) -> Peer:
    import cupy
    import npp

    rgb = cupy.asarray(photo)
    gray, soft, edges = (cupy.empty(photo.shape[:2], cupy.uint8) for _ in range(3))
    dx, dy = (cupy.empty(photo.shape[:2], cupy.int16) for _ in range(2))
    size = npp.Pair(photo.shape[1], photo.shape[0])
    whole, border, unused = (size, npp.Pair(0, 0)), npp.BORDER_REPLICATE, (None, 0)
    before = [
        npp.bind("cc", "RGBToGray_8u_C3C1R", rgb, gray, size),
        npp.bind("f", "FilterGaussBorder_8u_C1R", gray, *whole, soft, size, npp.MASK_5X5, border),
    ]
    in_one_call = npp.bind(
        "f",
        "GradientVectorSobelBorder_8u16s_C1R",
        soft,
        *whole,
        *unused,
        *unused,
        dx,
        *unused,
        size,
        npp.MASK_3X3,
        npp.NORM_L1,
        border,
    )
    in_parts = [
        npp.bind("f", "FilterSobelVertBorder_8u16s_C1R", soft, *whole, dx, size, npp.MASK_3X3, border),
        npp.bind("f", "FilterSobelHorizBorder_8u16s_C1R", soft, *whole, dy, size, npp.MASK_3X3, border),
        npp.bind("al", "Abs_16s_C1IR", dx, size),
        npp.bind("al", "Abs_16s_C1IR", dy, size),
        npp.bind("al", "Add_16s_C1IRSfs", dy, dx, size, 0),
    ]
    after = npp.bind("tc", "CompareC_16s_C1R", dx, ctypes.c_short(40), edges, size, npp.GREATER)
    ways: dict[str, Work] = {
        "NPP, GradientVectorSobel": npp.sequence(*before, in_one_call, after),
        "NPP, two Sobel filters": npp.sequence(*before, *in_parts, after),
    }
    return Peer(ways, edges.get)


def result_of(peer: Peer, way: str) -> Pixels:
    peer.ways[way]()
    return peer.result()


def main() -> None:
    device = cloom.Device()
    on_nvidia = device.type == "gpu" and "NVIDIA" in device.vendor
    width, height = (7680, 4320) if device.type == "gpu" else (3840, 2160)
    coarse = numpy.random.default_rng(0).integers(0, 256, (height // 12, width // 12, 3), numpy.uint8)
    photo = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    pipeline, image = cloom.Pipeline(PIPELINE), cloom.Image(photo)

    reference = opencv(photo)
    expected = result_of(reference, "OpenCV Mat, Sobel")
    if not numpy.array_equal(pipeline(image), expected):
        sys.exit("cloom's pixels are not OpenCV's")
    peer = nvidia(photo) if on_nvidia else reference
    way = fastest(peer.ways)
    agreement = numpy.mean(result_of(peer, way) == expected)

    times = compare(lambda: cloom.evaluate(pipeline(image)), peer.ways[way])
    print(f"{PIPELINE}, {width}x{height}, on {device.name} ({device.compute_units} compute units)")
    print(f"{times.ours_us:10.1f} us  cloom, equal to OpenCV {cv2.__version__}")
    print(f"{times.theirs_us:10.1f} us  {way}, equal on {agreement:.1%} of pixels")
    print(f"{times.ratio:10.2f} x")


if __name__ == "__main__":
    main()
