"""Draws the manual's pictures with cloom: one for each operator, and those that the lessons show."""

import re
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy

import cloom

from .inputs import ROOT, moved, views_of, write_inputs
from .lessons import PAGES, run_page

WIDTH, HEIGHT = 240, 160


def examples() -> dict[str, tuple[str, str]]:
    """For each operator, a pipeline that uses it, and one that gives the picture to show before that."""
    lines = (Path(__file__).parent / "examples.txt").read_text().splitlines()
    parts = [line.split(": ", 1) for line in lines if not line.startswith("#")]
    return {name: (text.partition(" <- ")[0], text.partition(" <- ")[2] or "in") for name, text in parts}


def named_inputs(photo: Any, portrait: Any) -> dict[str, Any]:
    small = numpy.asarray(cloom.resize(photo, WIDTH, HEIGHT, "area"))
    detections = numpy.array(
        [[66, 20, 160, 118, 0.6, 41], [70, 24, 168, 122, 0.9, 41], [125, 30, 185, 135, 0.7, 44]], "f4"
    )
    left, right, _ = views_of(photo)
    return {
        "in": small,
        "next": moved(small, -4, 0, 2),
        "noisy": (small + numpy.random.default_rng(0).normal(0, 20, small.shape)).clip(0, 255).astype("u1"),
        "portrait": portrait,
        "left": left,
        "right": right,
        "look": numpy.indices((2, 2, 2), "f4").T.reshape(4, 2, 3) * numpy.float32(0.7),
        "swap": numpy.eye(3, dtype="f4")[[1, 2, 0]],
        "detections": detections,
        "yolo_output": numpy.tile(numpy.array([[[110], [70], [90], [100], [0.1], [0.9]]], "f4"), 8)
        * numpy.linspace(1, 0.1, 8, dtype="f4"),
        "offsets": numpy.zeros((1, 4, 4), "f4"),
        "class_scores": numpy.array([[[0.9, 0.1], [0.2, 0.8], [1, 0], [1, 0]]], "f4"),
        "boxes": detections[:, :4],
        "scores": detections[:, 4],
    }


def results_of(text: str, inputs: dict[str, Any]) -> list[cloom.Image]:
    own = set(re.findall(r"(\w+)(?=(?:, \w+)* = )", text))
    others = {name: value for name, value in inputs.items() if name != "in" and name not in own}
    results = cloom.Pipeline(text, inputs=list(others))(inputs["in"], **others)
    return list(results) if isinstance(results, tuple) else [results]


def tile(results: list[cloom.Image]) -> Any:
    """A picture on white, shrunk if it does not fit. Any other result is shown by its first numbers."""
    first, canvas = numpy.asarray(results[0]), numpy.full((HEIGHT, WIDTH, 3), 255, numpy.uint8)
    if first.dtype != numpy.uint8 or first.size <= 4:
        with numpy.printoptions(precision=2, suppress=True, threshold=12, edgeitems=2, linewidth=38):
            text = "\n".join(str(numpy.asarray(each)) for each in results)
        return numpy.asarray(cloom.draw_text(canvas, text, (4, 14), (0, 0, 0), 11))
    small = cloom.thumbnail(first[0] if first.ndim == 4 else first, (WIDTH, HEIGHT))
    picture = numpy.atleast_3d(small)[..., :3]
    canvas[: picture.shape[0], : picture.shape[1]] = picture
    return canvas


def draw_operators(photo: Path, portrait: Path, wanted: list[str]) -> None:
    folder = ROOT / "docs/pictures/operators"
    folder.mkdir(parents=True, exist_ok=True)
    inputs = named_inputs(*(numpy.asarray(cloom.load(path)) for path in (photo, portrait)))
    gap = numpy.full((HEIGHT, 16, 3), 255, numpy.uint8)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_inputs(Path(scratch), photo)
        for name, (text, before) in examples().items():
            if name in wanted or not (folder / f"{name}.webp").exists():
                pair = [tile(results_of(before, inputs)), gap, tile(results_of(text, inputs))]
                cloom.save(numpy.hstack(pair), folder / f"{name}.webp", quality=65)


def draw_lessons(photo: Path, portrait: Path, wanted: list[str]) -> None:
    """pictures/PAGE/NAME.webp shows the file NAME that the page uses; of a video, its last frame."""
    for page in PAGES:
        targets = [
            page.parent / link for link in re.findall(r"\]\(([^)]*pictures/[^)]*\.webp)\)", page.read_text())
        ]
        if page.stem not in wanted and all(target.exists() for target in targets):
            continue
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_inputs(folder, portrait if page.stem == "faces" else photo)
            run_page(page, folder, ROOT / "build")
            for target in targets:
                source = max(folder.rglob(target.stem), key=lambda path: len(path.parts))
                image = (
                    [*cloom.VideoReader(source)][-1].image if source.suffix == ".mp4" else cloom.load(source)
                )
                target.parent.mkdir(parents=True, exist_ok=True)
                cloom.save(cloom.thumbnail(image, (640, 280)), target, quality=75)
