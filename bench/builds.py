"""Times cold builds: how much longer a first call takes than the second, with every cache empty."""

import argparse
import json
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy
from catalogue.row import LAYOUTS, Inputs, Row
from everything import PHOTO, as_list, rows_for
from rows import Pixels, Scene
from timing import ROOT

import cloom

LIMIT_SECONDS = 3


class Job(NamedTuple):
    title: str
    text: str
    first: Pixels
    named: dict[str, Pixels]


class Figures(NamedTuple):
    seconds: float
    programs: int
    title: str


def headline_jobs(photo: Pixels) -> Iterator[Job]:
    scene = Scene(photo.shape[1], photo.shape[0])
    for row in scene.rows():
        first, *others = scene.arrays(row)
        yield Job(row.title, row.text, first, dict(zip(list(row.inputs)[1:], others, strict=True)))


def heavy_rows() -> list[Row]:
    """Arguments and layouts that need more code than those of the catalogue's rows."""

    def weights(side: int) -> list[list[float]]:
        return [[(7 * x + 3 * y) % 100 / 100 for x in range(side)] for y in range(side)]

    layouts = {
        "match_template(patch, ccoeff_normed)": "cC",
        f"wiener_deconvolve({weights(3)})": "c",
        f"filter_2d({weights(31)}, method=dft)": "c",
        "crop(0, 0, 1919, 1079) | dft": "G",
        "warp_affine([1, 0.1, 0, 0, 1, 0], interpolation=lanczos4)": "aC",
        "morphology_ex(open, 21, shape=ellipse)": "gc",
        "canny(50, 150, 7)": "c",
        "corner_harris(7, 7, 0.04)": "g",
        "cvt_color(luv2rgb)": "cC",
    }
    layouts |= {f"gaussian_blur({side})": "gca" for side in (45, 63, 301)}
    layouts |= {f"median_blur({side})": "cC" for side in (7, 31)}
    layouts |= {f"filter_2d({weights(side)})": "cC" for side in (7, 11)}
    layouts |= {f"bilateral_filter({side}, 30, 3)": "gc" for side in (7, 11)}
    layouts |= {f"dilate({side}, shape=ellipse)": "gc" for side in (11, 31, 51)}
    layouts |= {f"{name}({side})": "a" for name in ("box_blur", "erode") for side in (65, 101)}
    return [Row(text, letters, None) for text, letters in layouts.items()]


def jobs_of(rows: list[Row], photo: Pixels) -> Iterator[Job]:
    inputs = {letter: Inputs(photo, layout) for letter, layout in LAYOUTS.items()}
    for row in rows:
        for each in (inputs[letter] for letter in row.layouts):
            yield Job(row.title(each), row.text, each.first, row.named(each))


def example_jobs(photo: Pixels) -> Iterator[Job]:
    """The manual's examples that need nothing but the photo."""
    examples = re.findall(
        r"^\w+: ([^<\n]*)$", (ROOT / "scripts/manual/examples.txt").read_text(), re.MULTILINE
    )
    for text in dict.fromkeys(examples):
        if not re.search(r"next|look|swap|scores|infer|yolo_output|^tensor_transform", text):
            yield Job(text, text, photo, {})


def measure(job: Job) -> Figures:
    """It must be the first use of OpenCL in its process."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"CLOOM_CACHE_DIR": folder, "POCL_CACHE_DIR": folder, "CUDA_CACHE_DISABLE": "1"}
        pipeline, first = cloom.Pipeline(job.text), cloom.Image(job.first)
        named = {name: cloom.Image(array) for name, array in job.named.items()}

        def call() -> float:
            start = time.perf_counter()
            cloom.evaluate(*as_list(pipeline(first, **named)))
            return time.perf_counter() - start

        return Figures(call() - call(), cloom.counters().programs_built, job.title)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "set", nargs="?", default="headline", choices=("headline", "operators", "heavy", "chains", "examples")
    )
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the titles")
    parser.add_argument("--processes", type=int, default=1, help="how many pipelines to build at once")
    parser.add_argument("--json", type=Path, help="also write the figures there")
    options = parser.parse_args()
    # OpenCV reads it, since a process that has used OpenCL cannot fork.
    decoded = numpy.asarray(cv2.imread(str(PHOTO), cv2.IMREAD_COLOR_RGB))
    photo = cv2.resize(decoded, (1920, 1080), interpolation=cv2.INTER_AREA)
    singles, chains = rows_for(1920, 1080)
    jobs = {
        "headline": headline_jobs(photo),
        "operators": jobs_of(singles, photo),
        "heavy": jobs_of(heavy_rows(), photo),
        "chains": jobs_of(chains, photo),
        "examples": example_jobs(photo),
    }[options.set]
    chosen = [job for job in jobs if re.search(options.pattern, job.title)]
    with multiprocessing.get_context("fork").Pool(options.processes, maxtasksperchild=1) as pool:
        rows = sorted(pool.imap_unordered(measure, chosen), reverse=True)
    slow = sum(row.seconds > LIMIT_SECONDS for row in rows)
    median = statistics.median(row.seconds for row in rows)
    print(f"{len(rows)} pipelines, on {cloom.Device().name}")
    print(f"The median takes {median:.2f} s, and {slow} take over {LIMIT_SECONDS} s")
    for row in rows[: slow + 8]:
        print(f"{row.seconds:6.1f} s  {row.programs:2} programs  {row.title}")
    if options.json:
        options.json.write_text(json.dumps([row._asdict() for row in rows]))


if __name__ == "__main__":
    main()
