"""What the warm command adds to the driver's start-up, and how time and memory grow with the pixels."""

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy
from long_runs import peak_megabytes
from rows import EDGES
from timing import COMMAND, in_turn

import cloom


def run(image: cloom.Image) -> None:
    cloom.evaluate(cloom.Pipeline(EDGES)(image))


def start_up(folder: Path) -> None:
    numpy.save(folder / "in.npy", numpy.zeros((720, 1280, 3), numpy.uint8))
    lines: dict[str, list[str | Path]] = {
        "driver": [COMMAND.with_name("bench_start")],
        "command": [COMMAND, "run", EDGES, folder / "in.npy", "-o", folder / "out.npy"],
    }
    times = in_turn({name: partial(subprocess.run, line, check=True) for name, line in lines.items()})
    added = statistics.median(b - a for a, b in zip(*times.values(), strict=True))
    print(f"The driver starts in {statistics.median(times['driver']) / 1000:.0f} ms")
    print(f"The warm command on a 720p .npy file adds {added / 1000:.0f} ms")


def growth(folder: Path) -> None:
    tile = numpy.random.default_rng(0).integers(0, 256, (2160, 3840, 3), numpy.uint8)
    images, peaks = {}, {}
    for count in (1, 2, 5, 10):
        array = numpy.tile(tile, (count, 1, 1))
        numpy.save(folder / "in.npy", array)
        peaks[count] = peak_megabytes(EDGES, folder / "in.npy", "-o", folder / "out.npy")
        images[count] = cloom.Image(array)
    for count, times in in_turn({count: partial(run, image) for count, image in images.items()}).items():
        print(f"{count:2} x 4K: {statistics.median(times):7.0f} us, {peaks[count]:5.0f} MiB in the command")


def main() -> None:
    print(f"{EDGES}, on {cloom.Device().name}")
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        growth(Path(name))


if __name__ == "__main__":
    main()
