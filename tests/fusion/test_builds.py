"""When kernels are built."""

import numpy as np
import pytest
from programs import MAIN_JOB, report
from samples import noise

import cloom


def programs():
    counters = cloom.counters()
    return counters.programs_built + counters.programs_loaded


@pytest.mark.parametrize(
    "step",
    [
        lambda i: cloom.threshold(noise((9, 9)), i, 255 - i),
        lambda i: cloom.Pipeline(MAIN_JOB)(noise((1 + 7 * i, 101 - i), 3)),
        lambda i: cloom.resize(noise((50 + i, 40)), 1 + 3 * i, 110 - i),
        lambda i: cloom.gaussian_blur(noise((9, 9)), 5, 0.3 + i / 10),
        lambda i: cloom.box_blur(noise((9, 9)), 51 + i),
    ],
    ids=["threshold", "sizes", "resize", "sigma", "large box"],
)
def test_a_sweep_of_100_values_builds_a_handful(step):
    before = programs()
    for i in range(100):
        cloom.evaluate(step(i))
    assert programs() - before <= 3


def test_a_second_run_builds_nothing_and_damage_is_mended(tmp_path):
    np.save(tmp_path / "in.npy", noise((37, 23), 3))

    def built():
        figures = report(
            "bench",
            MAIN_JOB,
            tmp_path / "in.npy",
            "--repeats",
            1,
            CLOOM_DEBUG="",
            CLOOM_CACHE_DIR=tmp_path / "cache",
        )
        return figures["programs_built"]

    assert [built(), built()] == [1, 0]
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [built(), built()] == [1, 0]


def test_a_repeated_call_takes_its_new_images_and_sends_no_table_again():
    a, b = (cloom.Image(np.uint8([[value] * 9])) for value in (10, 30))
    pairs = [(a, a), (a, b), (b, a), (b, b)]
    assert [np.asarray(cloom.add_weighted(x, y, 1, 2))[0, 0] for x, y in pairs] == [30, 70, 50, 90]
    first = cloom.resize(a, 5, 2)
    before = cloom.counters().buffers_in_use
    second = cloom.resize(b, 5, 2)
    assert cloom.counters().buffers_in_use == before
    assert (np.asarray(first).max(), np.asarray(second).min()) == (10, 30)
