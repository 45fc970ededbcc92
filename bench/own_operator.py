"""Times the main job with a user's copy of a built-in window operator, beside the built-in."""

import sys
from pathlib import Path

import numpy
from timing import compare

import cloom

PIPELINE = "gray | gaussian_blur(5) | {} | threshold(40)"


def main() -> None:
    device = cloom.Device()
    width, height = (7680, 4320) if device.type == "gpu" else (3840, 2160)
    image = cloom.Image(numpy.random.default_rng(0).integers(0, 64, (height, width, 3), numpy.uint8))
    source = (Path(__file__).parent.parent / "ops/filter/sobel_magnitude.cl").read_text()
    copy = cloom.Operator.from_source(source.replace("sobel_magnitude", "my_edges"))
    own = cloom.Pipeline(PIPELINE.format("my_edges"), operators=[copy])
    built_in = cloom.Pipeline(PIPELINE.format("sobel_magnitude"))
    kernels = len(cloom.explain(own(image)))
    if not numpy.array_equal(own(image), built_in(image)):
        sys.exit("the copy's pixels are not the built-in's")

    times = compare(lambda: cloom.evaluate(built_in(image)), lambda: cloom.evaluate(own(image)))
    print(f"{PIPELINE.format('my_edges')}, {width}x{height}, on {device.name}")
    print(f"{times.ours_us:10.1f} us  with the built-in")
    print(f"{times.theirs_us:10.1f} us  with the copy, in {kernels} kernel")
    print(f"{times.ratio:10.3f} x")


if __name__ == "__main__":
    main()
