import glob
import os
from pathlib import Path

import cv2
import pytest
from declarations import declared, watch_calls
from samples import skip_on_llvmpipe

import cloom

# Storing a program makes PoCL compile it twice. The tests of the cache turn it on for themselves.
BASE_SWITCHES = os.environ.setdefault("CLOOM_DEBUG", "no_cache")

cv2.ipp.setUseIPP(False)
cv2.ocl.setUseOpenCL(False)


def pytest_report_header():
    return f"device: {cloom.Device().name}; OpenCV {cv2.__version__}"


def pytest_addoption(parser):
    parser.addoption(
        "--write-declared", type=Path, help="list the types and words that the parity tests meet"
    )


def pytest_collection_finish(session):
    def counts(item):
        marks = {mark.name for mark in item.iter_markers()}
        is_forced = hasattr(item, "callspec") and item.callspec.params.get("schedule")
        return "parity" in marks and not marks & {"skip", "skipif", "xfail"} and not is_forced

    if file := session.config.getoption("--write-declared"):
        file.write_text(
            "\n".join(entry for item in filter(counts, session.items) for entry in declared(item))
        )


@pytest.fixture
def force(monkeypatch):
    """Makes the planner use a schedule, whatever the device. "other" is the one that it would not use."""

    def use(schedule):
        if schedule == "other":
            schedule = "patch" if cloom.Device().type == "cpu" else "strip"
        if schedule == "strip":
            skip_on_llvmpipe("never gets a CPU's kernels, and ends their long loops early")
        # PoCL takes up to 15 times as long to optimise a GPU's kernel, which no user gives it.
        plain = schedule in ("patch", "tile") and cloom.Device().platform == "Portable Computing Language"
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
        with pytest.MonkeyPatch.context() as monkeypatch:
            called = watch_calls(monkeypatch) if item.get_closest_marker("meets") else set()
            outcome = yield
    except cloom.UsageError as error:
        if item.get_closest_marker("parity") and "lacks cl_khr_fp64" in str(error):
            pytest.skip("the device has no f64")
        raise
    if uncalled := declared(item) - called:
        pytest.fail(f"the test declares calls that it does not make: {sorted(uncalled)}")
    return outcome
