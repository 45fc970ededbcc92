"""Checks each vision operator against OpenCV at 1080p, then times it beside `UMat`, or `Mat` on a CPU."""

import argparse
import statistics
import sys
from functools import partial

import cv2
import numpy
from opencv_rows import Mat, UMat
from peer import Peer
from suite import CORES, need_opencv_on, print_table
from timing import Work, compare
from vision_rows import Street, VisionRow

import cloom


def ours(row: VisionRow) -> Work:
    """A list ends on the host, as OpenCV's does."""
    images = [cloom.Image(array) for array in row.arrays]
    return lambda: (numpy.asarray if row.is_list else cloom.evaluate)(row.ours(*images))


def theirs(row: VisionRow, peer: Peer) -> Work:
    return peer.work([partial(row.theirs(peer), *map(peer.put, row.arrays))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="such as orb; all unless you say")

    options, device, street = parser.parse_args(), cloom.Device(), Street(1920, 1080)
    cv2.setNumThreads(CORES)
    need_opencv_on(device)
    peer = (Mat if device.type == "cpu" else UMat)(street)
    print(f"\n1920x1080, on {device.name}, beside OpenCV {cv2.__version__}\n", flush=True)
    lines, ratios = [], []
    for row in street.vision_rows():
        if options.rows and row.title.split(",")[0] not in options.rows:
            continue
        result = numpy.asarray(row.ours(*map(cloom.Image, row.arrays)))
        if (share := row.agreement(result, row.theirs(Mat(street))(*row.arrays))) < row.least:
            sys.exit(f"{row.title}: only {share:.1%} of cloom's result is OpenCV's")
        times = compare(ours(row), theirs(row, peer), 31)
        ratios.append(times.ratio)
        cells = [f"{times.ours_us:.0f}", f"{times.theirs_us:.0f}", f"{times.ratio:.2f}"]
        lines.append([row.title, str(len(result)) * row.is_list, *cells])
    print_table(["us", "Entries", "cloom", peer.name, "Ratio"], lines)
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
