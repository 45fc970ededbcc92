"""Writes the trained data of your own OpenCV into a folder, in the forms that cloom's operators read.

That is people.npy and people_48x96.npy for `hog_detect`, orb_pattern.npy for `orb`, and the cascades for
`detect_cascade`. OpenCV 5 has the first two only in its contrib package.
"""

import argparse
import itertools
import shutil
from pathlib import Path
from typing import Any

import cv2
import numpy
from numpy.typing import NDArray

Array = NDArray[Any]
# Where Debian's opencv-data and OpenCV's Python package keep cascades.
CASCADE_FOLDERS = [Path("/usr/share/opencv4"), Path(cv2.__file__).parent / "data"]
# A pair of ORB's lies within 15 pixels of its point, and the picture is blurred over 3 more.
REACH, BLUR = 15, 3
SIDE = 2 * (REACH + BLUR) + 1


def bits_for_a_dot(ground: int) -> Array:
    """For each of ORB's 256 bits, the places of one dot on this ground that set it."""
    tile = 2 * SIDE
    picture = numpy.full(((SIDE + 1) * tile,) * 2, ground, numpy.uint8)
    points = []
    for y, x in itertools.product(range(SIDE), repeat=2):
        picture[(y + 1) * tile + y - SIDE // 2, (x + 1) * tile + x - SIDE // 2] = 255 - ground
        points.append(cv2.KeyPoint((x + 1) * tile, (y + 1) * tile, 31, 0))
    descriptors: Array = cv2.ORB.create().compute(picture, points)[1]
    return numpy.unpackbits(descriptors, axis=1, bitorder="little").T.astype(bool)


def orb_pattern() -> Array:
    """OpenCV has no call that gives it. So each pair is the one that explains which dots set its bit."""
    offsets = numpy.array([(x, y) for y, x in itertools.product(range(-REACH, REACH + 1), repeat=2)])
    dots = numpy.zeros((len(offsets), SIDE, SIDE), numpy.uint8)
    dots[range(len(offsets)), offsets[:, 1] + SIDE // 2, offsets[:, 0] + SIDE // 2] = 255
    seen = numpy.array(
        [cv2.GaussianBlur(dot, (7, 7), 2, borderType=cv2.BORDER_CONSTANT).ravel() for dot in dots]
    )
    pairs = []
    for bright, dark in zip(bits_for_a_dot(0), bits_for_a_dot(255), strict=True):
        firsts, seconds = (numpy.flatnonzero((seen[:, bits] > 0).all(axis=1)) for bits in (dark, bright))
        first, second = seen[firsts, None], seen[None, seconds]
        misses = ((first < second) != bright).sum(axis=2) + ((first > second) != dark).sum(axis=2)
        i, j = numpy.unravel_index(misses.argmin(), misses.shape)
        pairs.append([*offsets[firsts[i]], *offsets[seconds[j]]])
    return numpy.array(pairs, numpy.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--source", type=Path, help="a folder to search for cascades, such as OpenCV's source"
    )
    options = parser.parse_args()
    if not hasattr(cv2, "HOGDescriptor"):
        parser.error("this OpenCV has no people detector; install opencv-contrib-python-headless")
    options.folder.mkdir(parents=True, exist_ok=True)
    numpy.save(options.folder / "people.npy", cv2.HOGDescriptor.getDefaultPeopleDetector())
    numpy.save(options.folder / "people_48x96.npy", cv2.HOGDescriptor.getDaimlerPeopleDetector())
    numpy.save(options.folder / "orb_pattern.npy", orb_pattern())
    folders = [options.source] if options.source else CASCADE_FOLDERS
    cascades = {
        path.name: path
        for folder in folders
        for path in folder.rglob("*cascade_*.xml")
        if "cuda" not in path.parent.name
    }
    for path in cascades.values():
        shutil.copy(path, options.folder)
    print(f"Wrote two people detectors, ORB's pattern and {len(cascades)} cascades to {options.folder}")


if __name__ == "__main__":
    main()
