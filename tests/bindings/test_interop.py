"""Runs the C++ tests of raw OpenCL and of OpenCV, on the mock that counts calls and on the real driver."""

import pytest
from mock_driver import LIBRARY, mock
from programs import BUILD, execute


def program(name):
    if not (BUILD / "bin" / name).exists():
        pytest.skip("OpenCV's headers are not installed")
    return BUILD / "bin" / name


def passes(name, tests="*", **variables):
    done = execute(program(name), f"--gtest_filter={tests}", OPENCV_OPENCL_CACHE_ENABLE=0, **variables)
    return "[  PASSED  ]" in done.stdout


def counting(devices):
    return mock(devices) | {"CLOOM_MOCK_LIBRARY": LIBRARY}


def test_raw_opencl_on_a_mock_gpu():
    assert passes("opencl_tests", **counting("radeon"))


@pytest.mark.parity
def test_raw_opencl():
    assert passes("opencl_tests")


def test_opencv_bound_to_cloom():
    assert passes("opencv_tests", "-Join.*", **counting("radeon"))


def test_cloom_joined_to_opencv():
    assert passes("opencv_tests", "Join.*", **counting("radeon"))


def test_opencv_is_bound_to_a_vendors_device():
    done = execute(program("opencv_blur"), "amd", OPENCV_OPENCL_CACHE_ENABLE=0, **mock("tesla;radeon"))
    assert done.stdout == "Capeverde: 90\n"
