"""The C++ tests."""

import re

import pytest
from programs import BUILD, execute
from samples import ROOT


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_cpp_tests():
    assert (
        "[  PASSED  ]"
        in execute(BUILD / "bin" / "cloom_tests", "--gtest_brief=1", "--gtest_filter=-Scale.*").stdout
    )


def test_cpp_tests_of_scale():
    assert "[  PASSED  ]" in execute(BUILD / "bin" / "cloom_tests", "--gtest_filter=Scale.*").stdout


def test_the_planner_and_the_emitter_name_no_operator():
    names = "|".join(path.stem for path in ROOT.glob("ops/**/*.c*") if "_" in path.stem)
    for path in (path for layer in ("plan", "lower") for path in ROOT.glob(f"src/{layer}/**/*.*")):
        assert not re.findall(rf'"({names})"|op(?:->|\.)name [=!]=', path.read_text()), path
