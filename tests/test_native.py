"""The C++ tests, and the installed library."""

import re

import cv2
import pytest
from programs import BUILD, execute
from reference import assert_same
from samples import ROOT, noise


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_cpp_tests():
    assert (
        "[  PASSED  ]"
        in execute(BUILD / "bin" / "cloom_tests", "--gtest_brief=1", "--gtest_filter=-Scale.*").stdout
    )


def test_cpp_tests_of_scale():
    assert "[  PASSED  ]" in execute(BUILD / "bin" / "cloom_tests", "--gtest_filter=Scale.*").stdout


def test_a_program_builds_on_the_installed_package(tmp_path):
    execute("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    execute(
        "cmake",
        "-S",
        ROOT / "examples",
        "-B",
        tmp_path,
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}",
    )
    execute("cmake", "--build", tmp_path, "--target", "soft_negative")
    photo = noise((37, 23), 3).copy()
    cv2.imwrite(str(tmp_path / "in.png"), photo)
    execute(tmp_path / "soft_negative", tmp_path / "in.png", tmp_path / "out.png")
    assert_same(cv2.imread(str(tmp_path / "out.png")), 255 - cv2.GaussianBlur(photo, (5, 5), 0))


def test_the_planner_and_the_emitter_name_no_operator():
    names = "|".join(path.stem for path in ROOT.glob("ops/*/*.c*") if "_" in path.stem)
    for path in [*ROOT.glob("src/plan/*"), *ROOT.glob("src/emit/*")]:
        assert not re.findall(rf'"({names})"|op(?:->|\.)name [=!]=', path.read_text()), path
