"""Runs the pipelines, examples and lists that tests/released keeps, and sums their results up."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

import cloom

from .command import output_of
from .pictures import Pixels, mirrored_grain, photo, picture
from .surface import Facts

RECORD = Path(__file__).resolve().parents[2] / "tests" / "released"
KEPT_SAMPLES = 32
# `other` is the input as seen from so many pixels to the right, and so is each further frame of a video.
SHIFT = 5
PRINTED_LISTS = ["gray | fast(60)", "gray | min_max_loc"]


@dataclass(frozen=True)
class Case:
    """A line of a file in pipelines/."""

    group: str
    is_exact: bool
    form: str
    text: str

    @property
    def key(self) -> str:
        return f"{self.form} {self.text}"

    def pipeline(self) -> cloom.Pipeline:
        files = [file for file in RECORD.glob("operators/*.cl") if re.search(rf"\b{file.stem}\b", self.text)]
        return cloom.Pipeline(self.text, operators=[cloom.Operator.from_file(file) for file in files])

    def results(self) -> list[Any]:
        """They are lazy, but for those of a video."""
        if re.search(r"\b(previous|frame)\b", self.text):
            *_, results = self.pipeline().stream(picture(self.form, SHIFT * i) for i in range(3))
        else:
            results = self.pipeline()(picture(self.form), other=picture(self.form, SHIFT))
        return list(results) if isinstance(results, tuple) else [results]


def cases() -> list[Case]:
    return [
        Case(file.stem, accuracy == "exact", form, text)
        for file in sorted(RECORD.glob("pipelines/*.txt"))
        for accuracy, form, text in re.findall(r"^(exact|near) +(\w+) +(.*)", file.read_text(), re.MULTILINE)
    ]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def summary(result: Any, is_exact: bool) -> Facts:
    """A digest where every device gives the same bits, and otherwise a mean and scattered samples."""
    array = numpy.asarray(result)
    facts: Facts = {"shape": list(array.shape), "type": array.dtype.name}
    if is_exact:
        return facts | {"digest": digest(array.tobytes())}
    facts["mean"] = float(f"{array.mean(dtype=numpy.float64):.6g}")
    golden_steps = numpy.arange(1, KEPT_SAMPLES + 1) * 0.6180339887 % 1
    samples = array.ravel()[numpy.unique((golden_steps * array.size).astype(int))]
    return facts | {
        "samples": [float(f"{each:.6g}") if array.dtype.kind == "f" else int(each) for each in samples]
    }


def example_results(program: Path, source: Path) -> Facts:
    """What the example prints, and the pictures that it writes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(source.parent, Path(name) / "example"))
        cloom.save(picture("rgba"), folder / "photo.png")
        done = subprocess.run(
            [program, *(["photo.png", "edges.png"] if source.stem == "edges" else [])],
            input=b"".join(numpy.tile(photo(i), (2, 2, 1))[:240, :320].tobytes() for i in range(2)),
            cwd=folder,
            capture_output=True,
            check=True,
        )
        files = sorted(set(folder.glob("*.png")) - {folder / "photo.png"})
        return {"prints": digest(done.stdout)} | {
            file.name: summary(cloom.load(file), True) for file in files
        }


def examples() -> list[Path]:
    """The one for OpenCV is only compiled, since it prints the name of a device."""
    return [file for file in sorted(RECORD.glob("examples/**/*.cpp")) if file.parent.name != "opencv"]


def printed_list(build: Path, text: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        numpy.save(f"{folder}/photo.npy", photo())
        return json.loads(output_of(build, "run", text, f"{folder}/photo.npy", "--json"))


def orb_features(image: Pixels, count: int, levels: int) -> dict[str, str]:
    """The descriptor of each point, by its x, y and level."""
    points, descriptors = map(numpy.asarray, cloom.orb(image, count, levels=levels))
    return {
        f"{x:.0f} {y:.0f} {level:.0f}": descriptor.tobytes().hex()
        for (x, y, *_, level), descriptor in zip(points, descriptors, strict=True)
    }


def upright_features() -> dict[str, str]:
    return {
        key: bits for key, bits in orb_features(mirrored_grain(), 10**6, 1).items() if key.split()[1] == "48"
    }


def turned_features() -> dict[str, str]:
    return orb_features(picture("gray"), 40, 3)
