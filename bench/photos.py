"""Times 200 JPEG photos, resized and sharpened, beside libvips. Usage: photos.py PHOTO"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy
from timing import COMMAND, compare

import cloom

COUNT, SIDE, QUALITY = 200, 800, 85
SHARPEN = [[-1, -1, -1], [-1, 32, -1], [-1, -1, -1]]
PIPELINE = f"thumbnail({SIDE}) | filter_2d({(numpy.array(SHARPEN) / 24).tolist()})"


def with_libvips(source: Path, target: Path) -> None:
    """Its thumbnail shrinks on load. A photo for each core is faster than all cores on one."""
    os.environ["VIPS_CONCURRENCY"] = "1"
    import pyvips

    pyvips.cache_set_max(0)
    mask = pyvips.Image.new_from_array(SHARPEN, scale=24)

    def one(path: Path) -> None:
        small = pyvips.Image.thumbnail(str(path), SIDE)
        small.conv(mask, precision="integer").jpegsave(str(target / path.name), Q=QUALITY)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(one, source.iterdir()))


def main() -> None:
    photo = cloom.load(sys.argv[1])
    with tempfile.TemporaryDirectory() as name:
        source, ours, theirs = (Path(name, each) for each in ("in", "cloom", "libvips"))
        source.mkdir()
        theirs.mkdir()
        for i in range(COUNT):
            shutil.copy(sys.argv[1], source / f"{i}.jpg")
        words = [
            COMMAND,
            "run",
            PIPELINE,
            source,
            "-o",
            ours,
            "--overwrite",
            "--quality",
            QUALITY,
            "--shrink-to",
            2 * SIDE,
        ]
        times = compare(
            lambda: subprocess.run([str(word) for word in words], check=True),
            lambda: with_libvips(source, theirs),
            pairs=30,
        )
        mine, other = (numpy.asarray(cloom.load(folder / "0.jpg")) for folder in (ours, theirs))
        likeness = cv2.PSNR(mine, other)
    print(f"{COUNT} photos of {photo.shape[1]}x{photo.shape[0]} to {SIDE} wide, on {photo.device.name}")
    print(f"{times.ours_us / 1e6:8.2f} s  cloom")
    print(f"{times.theirs_us / 1e6:8.2f} s  libvips, at {likeness:.0f} dB from cloom")
    print(f"{times.ratio:8.2f} x")


if __name__ == "__main__":
    main()
