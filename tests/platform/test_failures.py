"""A driver that fails, and memory that runs short."""

import multiprocessing
import os

import numpy as np
import pytest
from mock_driver import controls, mock
from programs import MAIN_JOB, in_a_process, python
from reference import assert_same, main_job
from samples import noise

import cloom


def fail_one_call(calls, folder, expected):
    """Runs the main job with one failure, then without. Gives the outcome, and the driver's live objects."""
    driver = controls()

    def job():
        cloom.save(cloom.Pipeline(MAIN_JOB)(cloom.load(f"{folder}/in.npy")), f"{folder}/out.npy")
        assert_same(np.load(f"{folder}/out.npy"), expected)
        os.remove(f"{folder}/out.npy")

    driver.mock_fail_after(calls)
    try:
        job()
        outcome = "right"
    except cloom.Error as error:
        outcome = str(error)
    if driver.mock_fail_after(-1) >= 0:
        outcome = "no failure"
    job()
    assert cloom.counters().buffers_in_use == 0
    return outcome, driver.mock_live_objects()


def fail_each_call(folder):
    photo = noise((37, 23), 3).copy() // 4
    np.save(f"{folder}/in.npy", photo)

    def in_a_child(calls):
        # This process has only imported cloom, so its children can start the driver.
        with multiprocessing.get_context("fork").Pool(1) as pool:
            return pool.apply_async(fail_one_call, (calls, folder, main_job(photo))).get(timeout=200)

    outcomes = [in_a_child(10**6)]
    while len(outcomes) == 1 or outcomes[-1][0] != "no failure":
        outcomes.append(in_a_child(len(outcomes) - 1))
    assert len(outcomes) > 50
    for outcome, live in outcomes:
        assert outcome in ("right", "no failure") or ("OpenCL failed to" in outcome and "CL_" in outcome), (
            outcome
        )
        assert live == outcomes[0][1], outcome


@pytest.mark.parametrize(("device", "switches"), [("radeon", "no_cache"), ("intel_cpu", "")])
def test_each_call_of_the_main_job_may_fail(tmp_path, device, switches):
    in_a_process(
        fail_each_call, str(tmp_path), **mock(device), CLOOM_DEBUG=switches, CLOOM_CACHE_DIR=tmp_path
    )


def run_short():
    driver = controls()
    for rows in range(100, 900, 40):
        cloom.Image(np.zeros((rows, 1024), np.uint8))
        assert driver.mock_live_bytes() <= 2**20
    photo = np.ones((1900, 1024), np.uint8)
    assert_same(cloom.negate(photo), 255 - photo)
    held = cloom.Image(photo)
    with pytest.raises(cloom.Error, match="CL_MEM_OBJECT_ALLOCATION_FAILURE"):
        cloom.evaluate(cloom.convert(held, "u16"))
    assert_same(cloom.negate(held), 255 - photo)


@pytest.mark.parametrize("device", ["radeon", "tesla"])
def test_the_pool_is_bounded_and_gives_memory_back_before_it_fails(device):
    in_a_process(run_short, **mock(f"{device},memory={2**22}"))


def test_a_library_that_cannot_be_opened():
    code = "import cloom, pytest; print(pytest.raises(cloom.Error, cloom.Image, [1.0]).value)"
    assert (
        "cannot open the OpenCL library (absent.so" in python(code, CLOOM_OPENCL_LIBRARY="absent.so").stdout
    )
