"""Times transforms and products: beside OpenCV, and OpenBLAS on a CPU or CuPy and CLBlast on a GPU."""

import functools
import os
import statistics
import sys
from collections.abc import Callable
from typing import Any

# OpenBLAS's threads would otherwise spin for a tenth of a second after each call, on cloom's cores.
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "20"

import cv2
import numpy
from clblast import Clblast
from rows import Pixels
from suite import CORES, need_opencv_on
from timing import Work, compare, microseconds

import cloom

IMAGES = [(1080, 1920), (2048, 2048), (2160, 3840), (1009, 1013)]
# Rows, depth and columns: layers of ResNet-50, MobileNet v2, ViT-B and BERT, at a batch of one.
LAYERS = [
    (12544, 147, 64),
    (3136, 576, 64),
    (3136, 64, 256),
    (784, 1152, 128),
    (196, 2304, 256),
    (49, 4608, 512),
    (1, 2048, 1000),
    (12544, 16, 96),
    (49, 320, 1280),
    (197, 768, 3072),
    (197, 3072, 768),
    (128, 768, 768),
]
FILTER = """convert(f32) | dft(output=half) | multiply(gains)
    | idft(scale=true, output=real, width=3840) | convert(u8)"""


def noise(*shape: int, dtype: Any = numpy.float32) -> Pixels:
    return numpy.random.default_rng(shape).standard_normal(shape).astype(dtype)


def row(
    title: str, ours: Callable[[], cloom.Image], theirs: Work, expected: Pixels, pairs: int = 31
) -> float:
    gap = numpy.abs(numpy.asarray(ours(), numpy.float64).ravel() - expected.ravel())
    if gap.max() > 0.005 * numpy.abs(expected).max():
        sys.exit(f"{title}: cloom gives a wrong result")
    times = compare(lambda: cloom.evaluate(ours()), theirs, pairs if microseconds(theirs) < 10000 else 5)
    print(f"| {title} | {times.ours_us:.0f} | {times.theirs_us:.0f} | {times.ratio:.2f} |", flush=True)
    return times.ratio


def summary(title: str, ratios: list[float]) -> None:
    print(f"| {title}, geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")


def in_cupy(function: Callable[..., Any], *arrays: Pixels) -> Work:
    import cupy

    held = [cupy.asarray(each) for each in arrays]
    return lambda: (function(cupy, *held), cupy.cuda.get_current_stream().synchronize())


def in_opencv(function: Callable[..., Any], is_cpu: bool, *arrays: Pixels) -> Work:
    held = [each if is_cpu else cv2.UMat(each) for each in arrays]  # type: ignore[call-overload]

    def work() -> None:
        function(*held)
        cv2.ocl.finish()

    return work


def time_transforms(is_cpu: bool) -> None:
    peers: dict[str, Callable[[Pixels], Work]] = {
        "OpenCV": lambda image: in_opencv(cv2.dft, is_cpu, image, image.copy())
    }
    if not is_cpu:
        peers["cuFFT"] = lambda image: in_cupy(lambda cupy, held: cupy.fft.rfft2(held), image)
    for name, peer in peers.items():
        ratios = []
        for height, width in IMAGES:
            image = noise(height, width)
            ours = functools.partial(cloom.dft, cloom.Image(image), output="half")
            expected = numpy.fft.rfft2(image).astype(numpy.complex64).view(numpy.float32)
            ratios.append(row(f"real `dft`, {width}x{height}, {name}", ours, peer(image), expected))
        summary(f"real `dft`, {name}", ratios)


def filtered(arrays: Any, image: Any, gains: Any) -> Any:
    result = arrays.fft.irfft2(arrays.fft.rfft2(image.astype(numpy.float32)) * gains)
    return arrays.rint(result).clip(0, 255).astype(numpy.uint8)


def time_filter_and_match(is_cpu: bool) -> None:
    photo = numpy.random.default_rng(0).integers(0, 256, (2160, 3840), numpy.uint8)
    gains, template = abs(noise(2160, 1921)), photo[:64, :64].copy()
    image, held = cloom.Image(photo), cloom.Image(gains)
    pipeline, expected = cloom.Pipeline(FILTER), filtered(numpy, photo, gains)
    if not is_cpu:
        row(
            "a frequency filter at 4K, CuPy",
            lambda: pipeline(image, gains=held),
            in_cupy(filtered, photo, gains),
            expected,
        )
    ours = functools.partial(cloom.match_template, image, cloom.Image(template), "ccoeff_normed")
    scores = cv2.matchTemplate(photo, template, cv2.TM_CCOEFF_NORMED)
    theirs = in_opencv(
        lambda a, b, out: cv2.matchTemplate(a, b, cv2.TM_CCOEFF_NORMED, out),
        is_cpu,
        photo,
        template,
        scores.copy(),
    )
    row("`match_template`, 64x64 at 4K, OpenCV", ours, theirs, scores)


def in_openblas(left: Pixels, right: Pixels, product: Pixels) -> Work:
    return functools.partial(numpy.matmul, left, right, product)


def in_cublas(*matrices: Pixels) -> Work:
    return in_cupy(lambda cupy, left, right, product: cupy.matmul(left, right, out=product), *matrices)


def time_product(
    shape: tuple[int, int, int], name: str, peer: Callable[..., Work], dtype: Any = numpy.float32
) -> float:
    m, k, n = shape
    a, b = noise(m, k, dtype=dtype), noise(k, n, dtype=dtype)
    expected = a.astype(numpy.float32) @ b.astype(numpy.float32)
    ours = functools.partial(cloom.matmul, cloom.Image(a), cloom.Image(b))
    return row(
        f"`matmul`, {m}x{k}x{n}, {a.dtype}, {name}", ours, peer(a, b, numpy.zeros((m, n), dtype)), expected
    )


def time_products(device: cloom.Device) -> None:
    peers: dict[str, Callable[..., Work]] = {"OpenBLAS": in_openblas}
    if device.type != "cpu":
        peers = {"cuBLAS": in_cublas, "CLBlast": Clblast(device.name).product}
        time_product((4096, 4096, 4096), "cuBLAS", in_cublas, numpy.float16)
    for name, peer in peers.items():
        time_product((4096, 4096, 4096), name, peer)
        summary(f"twelve layers, {name}", [time_product(shape, name, peer) for shape in LAYERS])


def main() -> None:
    device = cloom.Device()
    is_cpu = device.type == "cpu"
    need_opencv_on(device)
    cv2.setNumThreads(CORES)
    print(f"On {device.name}\n\n| Job and peer | cloom, us | Peer, us | Ratio |\n|---|--:|--:|--:|")
    time_transforms(is_cpu)
    time_filter_and_match(is_cpu)
    time_products(device)


if __name__ == "__main__":
    main()
