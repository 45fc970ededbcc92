import glob
import os

import cv2
import pytest
from samples import WIDE

import cloom

# Storing a program makes PoCL compile it twice. The tests of the cache turn it on for themselves.
BASE_SWITCHES = os.environ.setdefault("CLOOM_DEBUG", "no_cache")

cv2.ipp.setUseIPP(False)
cv2.ocl.setUseOpenCL(False)


def pytest_report_header():
    return f"device: {cloom.Device().name}; OpenCV {cv2.__version__}"


@pytest.fixture
def force(monkeypatch, request):
    """Makes the planner use a schedule, whatever the device."""

    def use(schedule):
        # Optimising takes most of PoCL's time: for a GPU's kernel, up to 15 times a plain build.
        marks = {mark.name for mark in request.node.iter_markers()}
        hurries = schedule == "patch" or ("parity" in marks and "optimised" not in marks and not WIDE)
        plain = hurries and cloom.Device().platform == "Portable Computing Language"
        monkeypatch.setenv("CLOOM_DEBUG", f"{BASE_SWITCHES},{schedule or ''}{',no_optimiser' * plain}")

    return use


@pytest.fixture(autouse=True)
def forced_schedule(schedule, force):
    force(schedule)


@pytest.fixture
def schedule():
    """The device's own, unless a test has a parameter of this name."""
    return None


@pytest.fixture
def oclgrind(tmp_path, schedule):
    """The variables that select Oclgrind. It exits with 0 whatever it finds, so its log is checked."""
    drivers = glob.glob("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
    if not drivers:
        pytest.skip("Oclgrind is not installed")
    (tmp_path / "oclgrind.icd").write_text(drivers[0])
    log = tmp_path / "log"
    yield {
        "OCL_ICD_VENDORS": f"{tmp_path}/",
        "CLOOM_DEVICE": "",
        "OCLGRIND_LOG": log,
        "OCLGRIND_DATA_RACES": 1,
        "OCLGRIND_CHECK_API": 1,
    }
    assert log.read_text()[:3000] == ""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except cloom.UsageError as error:
        if item.get_closest_marker("parity") and "lacks cl_khr_fp64" in str(error):
            pytest.skip("the device has no f64")
        raise
