"""The command's peak memory over many files and frames, and its frame rate on pipes."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import numpy
from timing import COMMAND

import cloom


def peak_megabytes(*words: object) -> float:
    timed = ["/usr/bin/time", "--format=%M", str(COMMAND), "run", *map(str, words)]
    return (
        int(
            subprocess.run(
                timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            ).stderr.split()[-1]
        )
        / 1024
    )


def files(folder: Path, count: int) -> float:
    rng = random.Random(0)
    (folder / "in").mkdir(parents=True)
    for i in range(count):
        cloom.save(
            numpy.zeros((rng.randint(300, 900), rng.randint(300, 900), 3), numpy.uint8),
            folder / f"in/{i}.jpg",
        )
    return peak_megabytes("gaussian_blur(5)", folder / "in", "-o", folder / "out")


def frames(path: Path, count: int) -> float:
    path.touch()
    os.truncate(path, count * 640 * 360 * 3 // 2)
    return peak_megabytes(
        "add_weighted(previous, 0.5, 0.5)", path, "--raw", "i420", "--size", "640x360", "-o", "-"
    )


def frames_a_second() -> float:
    """From a pipe to a pipe, after the first frames."""
    frame, count = bytearray(3840 * 2160 * 3 // 2), 200
    words = [COMMAND, "run", "laplacian", "-", "--raw", "nv12", "--size", "3840x2160", "-o", "-"]
    with (
        subprocess.Popen(
            ["head", "-c", str(len(frame) * (count + 10)), "/dev/zero"], stdout=subprocess.PIPE
        ) as source,
        subprocess.Popen(
            [str(word) for word in words], stdin=source.stdout, stdout=subprocess.PIPE
        ) as process,
    ):
        stamps = []
        while process.stdout is not None and process.stdout.readinto(frame):  # type: ignore[attr-defined]
            stamps.append(time.perf_counter())
    return count / (stamps[-1] - stamps[-1 - count])


def main() -> None:
    print(f"On {cloom.Device().name}")
    with tempfile.TemporaryDirectory() as name:
        # The first of each builds the kernels, which takes memory of its own.
        for i, count in enumerate((10, 100, 1000)):
            peaks = files(Path(name, str(i)), count), frames(Path(name, "frames.yuv"), 10 * count)
            if i > 0:
                print(f"{peaks[0]:6.0f} MiB for {count} files, {peaks[1]:6.0f} MiB for {10 * count} frames")
    print(f"{frames_a_second():6.0f} fps of 4K NV12 through pipes")


if __name__ == "__main__":
    main()
