"""Times examples/jobs at 1080p beside OpenCV on all cores. Each starts and ends in host memory."""

import argparse
import importlib.util
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import job_inputs
import jobs_in_opencv
import numpy
from jobs_in_opencv import cv
from rows import Pixels
from suite import CORES, print_table
from timing import ROOT, Work, compare, microseconds
from vision_rows import Street

import cloom

sys.path.append(str(ROOT / "examples/jobs"))
align_views, annotate, count, loader, scan, track = map(
    importlib.import_module, ("align_views", "annotate", "count", "loader", "scan", "track")
)
SIZE = 1920, 1080


def in_torchvision(photos: list[Pixels], boxes: Pixels, flips: Pixels) -> Work | None:
    """Only with a GPU. The batch stays there, as cloom's does in this row."""
    if not importlib.util.find_spec("torchvision"):
        return None
    import torch
    from torchvision.transforms.v2 import functional

    def work() -> None:
        crops = []
        for photo, (x, y, width, height), flip in zip(photos, boxes.tolist(), flips, strict=True):
            part = torch.from_numpy(photo[y : y + height, x : x + width]).cuda(non_blocking=True)
            crop = functional.resize(part.permute(2, 0, 1), [224, 224], antialias=True)
            crops.append(functional.horizontal_flip(crop) if flip else crop)
        functional.normalize(torch.stack(crops) / 255, loader.MEAN, loader.STD)
        torch.cuda.synchronize()

    return work if torch.cuda.is_available() else None


def jobs(folder: Path) -> Iterator[tuple[str, Work, Work]]:
    def read(image: Any) -> Any:
        return numpy.asarray(image)

    page, coins = (
        job_inputs.photographed(job_inputs.printed_page(), *SIZE),
        job_inputs.touching_coins(*SIZE)[0],
    )
    yield "scan", lambda: read(scan.scan(cloom.Image(page))), lambda: jobs_in_opencv.scan(page)
    yield "count", lambda: read(count.count(cloom.Image(coins))[0]), lambda: jobs_in_opencv.count(coins)
    street = Street(*SIZE).rgb
    views = street, cv.warpAffine(street, cv.getRotationMatrix2D((900, 500), 8, 0.95), SIZE)
    yield (
        "align",
        lambda: read(align_views.align(*map(cloom.Image, views))[0]),
        lambda: jobs_in_opencv.align(*views),
    )
    frames = [numpy.roll(street, 3 * i, 1) for i in range(10)]
    yield (
        "track, 10 frames",
        lambda: [read(each) for each in track.with_trails(map(cloom.Image, frames))],
        lambda: list(jobs_in_opencv.with_trails(frames)),
    )
    model, names = job_inputs.detector(folder), ["red", "green"]
    ours, theirs = cloom.Network(model), cv.dnn.readNet(model)

    def annotated() -> Any:
        frame = cloom.Image(street)
        return read(cloom.draw_detections(frame, annotate.detect(frame, ours), names=names))

    yield (
        "annotate",
        annotated,
        lambda: jobs_in_opencv.annotated(street, jobs_in_opencv.detect(street, theirs), names),
    )
    lens = (
        numpy.array([[1500.0, 0, 960], [0, 1500, 540], [0, 0, 1]]),
        numpy.array([-0.27, -0.04, 0.002, 0, 0.24]),
    )
    maps = cv.initUndistortRectifyMap(*lens, None, lens[0], SIZE, cv.CV_32FC1)
    yield (
        "undistort",
        lambda: read(cloom.undistort(street, *lens)),
        lambda: cv.remap(street, *maps, cv.INTER_LINEAR),
    )
    rng = numpy.random.default_rng(0)
    photos = [street[:height, :width].copy() for width, height in rng.integers(300, SIZE, (32, 2))]
    crops = loader.random_crops(photos, rng)
    yield (
        "loader, 32 photos",
        lambda: read(loader.batch_of(photos, *crops)),
        lambda: jobs_in_opencv.batch_of(photos, *crops),
    )
    if peer := in_torchvision(photos, *crops):
        yield "loader, beside torchvision", lambda: cloom.evaluate(loader.batch_of(photos, *crops)), peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="such as scan; all unless you say")
    wanted, lines, ratios = parser.parse_args().rows, [], []
    cv.setNumThreads(CORES)
    print(f"\n1920x1080, on {cloom.Device().name}, beside OpenCV {cv.__version__}\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for title, ours, theirs in jobs(Path(folder)):
            if wanted and title.split(",")[0] not in wanted:
                continue
            times = compare(ours, theirs, 31 if microseconds(theirs) < 50000 else 5)
            ratios += [times.ratio] * ("beside" not in title)
            lines.append(
                [title, f"{times.ours_us / 1000:.2f}", f"{times.theirs_us / 1000:.2f}", f"{times.ratio:.2f}"]
            )
    print_table(["ms", "cloom", "Peer", "Ratio"], lines)
    print(f"Geometric mean beside OpenCV: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
