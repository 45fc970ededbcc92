"""Times the rows of algorithm_rows.py at 1080p, beside the faster of OpenCV's `Mat` and, on a GPU, `UMat`."""

import argparse
import os
import re
import statistics
import sys
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy
from algorithm_rows import Algorithms
from opencv_contrib import Contrib
from opencv_rows import Mat, UMat
from peer import Peer
from rows import Scene
from suite import CORES, need_opencv_on
from timing import ROOT, Work, compare, microseconds
from vision_rows import VisionRow

import cloom


def their_work(row: VisionRow, peer: Peer) -> Work:
    """Some of OpenCV's calls go to the device by themselves, so `Mat` turns that off."""
    call = partial(row.theirs(peer), *(peer.put(array.copy()) for array in row.arrays))

    def work() -> Any:
        cv2.ocl.setUseOpenCL(peer.name == "UMat")
        result = call()
        peer.wait()
        return result

    return work


def ratio_of(row: VisionRow, peers: list[Peer]) -> float:
    images = [cloom.Image(array) for array in row.arrays]

    def ours() -> Any:
        result = row.ours(*images)
        results = result if isinstance(result, list) else [result]
        cloom.evaluate(*results)
        return numpy.asarray(result) if row.is_list else result

    works = {peer.name: their_work(row, peer) for peer in peers}
    results = [work() for work in works.values()]
    if (share := row.agreement(numpy.asarray(ours()), results[0])) < row.least:
        sys.exit(f"{row.title}: only {share:.1%} of cloom's result is OpenCV's")
    first = {name: microseconds(work, wakes=False) for name, work in works.items()}
    name = min(first, key=lambda each: first[each])
    times = compare(ours, works[name], 31 if first[name] < 50_000 else 5)
    cells = f"{times.ours_us / 1000:.2f} | {name} | {times.theirs_us / 1000:.1f} | {times.ratio:.2f}"
    print(f"| {row.title} | {cells} |", flush=True)
    return times.ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression for their titles")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("CLOOM_TEST_DATA", ROOT.parent / "shared/data")
    )
    parser.add_argument("--cascades", type=Path, default="/usr/share/opencv4")
    options, device, scene = parser.parse_args(), cloom.Device(), Scene(64, 64)
    cv2.setNumThreads(CORES)
    need_opencv_on(device)
    is_cpu = device.type == "cpu"
    peers: list[Peer] = [Mat(scene)] if is_cpu else [Mat(scene), UMat(scene)]
    rows = Algorithms(options.data, options.cascades, Contrib(ROOT / "build") if is_cpu else None).rows()
    print(f"\n1920x1080, on {device.name}, beside OpenCV {cv2.__version__}\n")
    print("| Job | cloom, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")
    ratios = [ratio_of(row, peers) for row in rows if re.search(options.rows, row.title)]
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
