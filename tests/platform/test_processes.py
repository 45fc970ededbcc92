"""Programs that run long, fork, and share a cache."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from mock_driver import controls, mock
from programs import in_a_process, python
from reference import assert_same

import cloom

SMALL = np.ones((5, 5), np.uint8)


def fork_after_use():
    assert "OpenCL" not in Path("/proc/self/maps").read_text()
    image = cloom.Image(SMALL)
    lazy = cloom.negate(image)
    assert_same(cloom.negate(image), 255 - SMALL)
    if os.fork() == 0:
        for action in (
            lambda: cloom.Image(SMALL),
            lambda: cloom.negate(image),
            lambda: np.asarray(lazy),
            cloom.devices,
        ):
            with pytest.raises(cloom.Error, match="spawn"):
                action()
        return
    assert os.wait()[1] == 0
    assert_same(lazy, 255 - SMALL)


def test_a_forked_child_is_told_to_spawn():
    in_a_process(fork_after_use)


def print_pinned_cores():
    assert_same(cloom.negate(SMALL), 255 - SMALL)
    masks = [os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")]
    print(sorted(min(mask) for mask in masks if mask != os.sched_getaffinity(0)))


def test_each_of_pocls_workers_gets_a_core_of_its_own():
    device, cores = cloom.Device(), sorted(os.sched_getaffinity(0))
    if device.platform != "Portable Computing Language" or not 1 < len(cores) == device.compute_units:
        pytest.skip("needs PoCL with a thread for each of several cores")

    def pinned(**variables):
        return in_a_process(print_pinned_cores, **{"POCL_AFFINITY": "", **variables}).stdout.strip()

    # On a machine so busy that the workers do not meet, none is pinned.
    assert any(pinned() == str(cores) for _ in range(5))
    assert pinned(POCL_AFFINITY=0) == "[]"
    assert pinned(POCL_MAX_PTHREAD_COUNT=len(cores) - 1) == "[]"


def test_exit_with_a_kernel_still_queued():
    code = (
        "import cloom; x = cloom.median_blur(cloom.expr([[1.0]], 'v + {}'), 3); cloom.evaluate(x, wait=False)"
    )
    assert (
        python(code.replace("[[1.0]]", "cloom.convert([[1.0]], 'f32')").format(1), POCL_KERNEL_CACHE=0).stderr
        == ""
    )


def upload():
    cloom.Image(SMALL)


def start_a_thread():
    thread = threading.Thread(target=lambda: assert_same(cloom.negate(SMALL), 255 - SMALL))
    thread.start()
    thread.join()


def fail_to_build():
    with pytest.raises(cloom.UsageError, match="undeclared"):
        cloom.evaluate(cloom.expr(SMALL, "w"))


def repeat(name, rounds):
    driver = controls()
    levels = []
    for count in (3, rounds):
        for _ in range(count):
            globals()[name]()
        levels.append((driver.mock_live_objects(), driver.mock_live_bytes(), cloom.counters().buffers_in_use))
    assert levels[0] == levels[1]


@pytest.mark.parametrize(
    ("name", "rounds"), [("upload", 100_000), ("start_a_thread", 2000), ("fail_to_build", 20)]
)
def test_memory_levels_off(name, rounds):
    in_a_process(repeat, name, rounds, **mock("radeon"))


def built(cache, device="radeon", **variables):
    code = "import cloom, numpy; assert numpy.asarray(cloom.negate(numpy.uint8([1]))) == 254; "
    code += "print(cloom.counters().programs_built)"
    return int(python(code, **mock(device), CLOOM_DEBUG="", CLOOM_CACHE_DIR=cache, **variables).stdout)


def test_a_new_driver_and_a_flipped_byte_cause_a_build(tmp_path):
    assert [built(tmp_path), built(tmp_path)] == [1, 0]
    (entry,) = tmp_path.iterdir()
    content = bytearray(entry.read_bytes())
    content[-100] ^= 1
    entry.write_bytes(content)
    assert [built(tmp_path), built(tmp_path), built(tmp_path, "radeon,driver=2500.1")] == [1, 0, 1]


def test_processes_share_a_cache(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(built, [tmp_path / "new"] * 6)) >= 1
    assert (built(tmp_path / "new"), len(list((tmp_path / "new").iterdir()))) == (0, 1)


def test_a_home_that_cannot_be_written(tmp_path):
    assert built("", HOME="/proc", XDG_CACHE_HOME="", POCL_CACHE_DIR=tmp_path) == 1


def test_the_cache_drops_its_oldest_entries_and_no_other_file(tmp_path):
    names = [f"{age:016x}.program" for age in range(4)] + ["thesis.program"]
    for age, name in enumerate(names):
        with open(tmp_path / name, "wb") as file:
            file.truncate(100 * 2**20)
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    built(tmp_path)
    assert [(tmp_path / name).exists() for name in names] == [True, True, False, False, True]
