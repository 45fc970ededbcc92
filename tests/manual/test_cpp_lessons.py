"""Each lesson runs, and gives what it says."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest
from programs import BUILD, execute
from reference import assert_same, sharpened
from samples import ROOT, noise

LESSONS = ROOT / "examples" / "tutorial"


@pytest.fixture
def photo(tmp_path, monkeypatch):
    shutil.copytree(LESSONS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    pixels = noise((37, 23), 4).copy()
    cv2.imwrite("photo.png", pixels)
    return pixels


def lesson(name):
    return execute(BUILD / "bin" / name).stdout


def picture(name):
    return cv2.imread(name, cv2.IMREAD_UNCHANGED)


@pytest.mark.parametrize(("name", "most"), [("1_vector_addition", 15), ("2_png_negative", 10)])
def test_the_first_programs_are_short(name, most):
    assert len((LESSONS / f"{name}.cpp").read_text().splitlines()) <= most


def test_vector_addition():
    assert lesson("1_vector_addition") == "11\n22\n33\n"


def test_png_negative(photo):
    lesson("2_png_negative")
    assert_same(picture("negative.png"), photo ^ np.uint8([255, 255, 255, 0]))


def test_window(photo):
    lesson("3_window")
    assert_same(picture("sharp.png"), sharpened(photo, 2, "replicate"))


def test_position(photo):
    lesson("4_position")
    y, x = np.mgrid[:32, :48]
    quarter = ((x * x + y * y) // 64 % 2 * 255).astype(np.uint8)
    assert_same(picture("rings.png"), np.pad(quarter, [(0, 32), (0, 48)], "symmetric"))


def test_reduction(photo):
    gray = cv2.cvtColor(photo, cv2.COLOR_BGRA2GRAY)
    assert lesson("5_reduction") == f"{np.array([0, 1, 10, 100])[gray // 64].sum()} {gray.max()}\n"


def test_whole_kernel(photo):
    lesson("6_whole_kernel")
    assert_same(picture("transposed.png"), cv2.cvtColor(photo, cv2.COLOR_BGRA2GRAY).T)


def test_camera_filter(photo):
    frames = np.stack([noise((320, 240), 3, seed=seed) for seed in range(3)])
    done = subprocess.run(
        BUILD / "bin" / "7_camera_filter", input=frames.tobytes(), capture_output=True, check=True
    )
    assert done.stderr == b"kernels: 3, plans: 1\n"
    for count, result in enumerate(np.frombuffer(done.stdout, np.uint8).reshape(frames.shape)):
        sharp = sharpened(cv2.GaussianBlur(frames[count], (3, 3), 0), 2, "reflect101")
        warm = sharp + sharp[..., 2:] * (count / 128) * [1, 0, -1]
        assert_same(result, np.rint(warm).clip(0, 255).astype(np.uint8))
