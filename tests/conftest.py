import os

import cv2
import pytest

import cloom

# Storing a program makes PoCL compile it twice. The tests of the cache turn it on for themselves.
BASE_SWITCHES = os.environ.setdefault("CLOOM_DEBUG", "no_cache")

cv2.ipp.setUseIPP(False)
cv2.ocl.setUseOpenCL(False)


def pytest_report_header():
    return f"device: {cloom.Device().name}; OpenCV {cv2.__version__}"


@pytest.fixture
def force(monkeypatch):
    """Makes the planner use a schedule, whatever the device."""

    def use(schedule):
        # PoCL takes up to 15 times as long to optimise a GPU's kernel as to build it plain.
        plain = schedule == "patch" and cloom.Device().platform == "Portable Computing Language"
        monkeypatch.setenv("CLOOM_DEBUG", f"{BASE_SWITCHES},{schedule}{',no_optimiser' * plain}")

    return use


@pytest.fixture(autouse=True)
def forced_schedule(schedule, force):
    if schedule:
        force(schedule)


@pytest.fixture
def schedule():
    """The device's own, unless a test has a parameter of this name."""
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except cloom.UsageError as error:
        if item.get_closest_marker("parity") and "lacks cl_khr_fp64" in str(error):
            pytest.skip("the device has no f64")
        raise
