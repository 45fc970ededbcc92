"""The examples in examples/fourier, on the manual's picture and on a public photo."""

import sys

import cv2
import numpy as np
import pytest
from programs import BUILD, execute
from samples import DATA, ROOT

import cloom


def run(name, *arguments):
    return execute(
        sys.executable, ROOT / f"examples/fourier/{name}.py", *arguments, PYTHONPATH=BUILD / "python"
    ).stdout


def rms(image, truth):
    return np.sqrt(np.mean((np.float64(image) - truth) ** 2))


@pytest.fixture
def photo():
    """The public photo is a real one. Without it, the manual's drawing serves."""
    real = DATA / "photos/kodim05.png"
    return np.asarray(cloom.load(real if real.exists() else ROOT / "docs/before.jpg"))


def test_deblur(photo, tmp_path):
    blurred = cv2.filter2D(photo, -1, np.full((1, 15), 1 / 15))[20:-20, 20:-20]
    cloom.save(blurred, tmp_path / "blurred.png")
    run("deblur", tmp_path / "blurred.png", tmp_path / "sharp.png", 15, 0)
    truth = photo[20:-20, 20:-20]
    assert rms(cloom.load(tmp_path / "sharp.png"), truth) < 0.6 * rms(blurred, truth)


def test_remove_pattern(photo, tmp_path):
    truth = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) * 0.6 + 50
    y, x = np.indices(truth.shape)
    striped = np.rint(truth + 25 * np.sin(0.9 * x + 0.37 * y) + 20 * np.sin(1.3 * y - 0.5 * x)).astype(
        np.uint8
    )
    cloom.save(striped, tmp_path / "striped.png")
    run("remove_pattern", tmp_path / "striped.png", tmp_path / "clean.png")
    assert rms(cloom.load(tmp_path / "clean.png"), truth) < 0.25 * rms(striped, truth)


def test_align_to_a_tenth_of_a_pixel(photo, tmp_path):
    """Each view averages blocks of 4x4 pixels, as a sensor does, so a step is a quarter of a pixel."""
    height, width = (side // 4 - 12 for side in photo.shape[:2])

    def view(x, y):
        part = photo[24 - y :, 24 - x :][: 4 * height, : 4 * width]
        return cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA)

    cloom.save(view(0, 0), tmp_path / "first.png")
    for steps in [(13, -7), (-18, 3)]:
        cloom.save(view(*steps), tmp_path / "second.png")
        printed = run("align", *(tmp_path / f"{name}.png" for name in ("first", "second", "aligned")))
        assert np.abs(np.float64(printed.split()) - np.divide(steps, 4)).max() < 0.1
        aligned = np.asarray(cloom.load(tmp_path / "aligned.png"))
        assert rms(aligned[8:-8, 8:-8], view(0, 0)[8:-8, 8:-8]) < 0.4 * rms(view(*steps), view(0, 0))
