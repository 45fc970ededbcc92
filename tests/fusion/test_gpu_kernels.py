"""What a GPU computes by a method of its own has the bits of a CPU's method."""

import numpy as np
import pytest
from mock_driver import mock
from programs import in_a_process, python
from samples import WIDE, noise

import cloom

# The word that the kernel's source must have, the pipeline, and its input's size, channels and type.
JOBS = [
    ("fold_rows", "negate | reduce(1, sum, i32)", (257, 3), 3, "u8"),
    ("fold_rows", "reduce(1, avg)", (8209, 2), 1, "f32"),
    ("fold_rows", "reduce(1, min)", (4097, 2), 2, "i16"),
    ("turn_shared", "negate | rotate(clockwise)", (131, 67), 3, "u8"),
    ("turn_shared", "rotate(counterclockwise) | gray", (65, 70), 3, "f32"),
    ("lay_out_420", "negate | to_yuv(yv12)", (22, 6), 3, "u8"),
    ("lay_out_420", "to_yuv", (1032, 4), 4, "u8"),
    ("lay_out_420", "to_yuv(nv21, bt709, full)", (1030, 2), 3, "u8"),
    ("lay_out_420", "y, u, v = to_yuv_planes(yv12); u | hconcat(v) | vconcat(y)", (1046, 6), 3, "u8"),
    ("halve_runs", "gray | pyr_down | negate", (141, 37), 3, "u8"),
    ("halve_runs", "pyr_down(border=wrap)", (64, 18), 1, "f32"),
]
MORE = [
    ("fold_rows", "reduce(1, sum2)", (70000, 1), 4, "u16"),
    ("fold_rows", "reduce(1, max)", (300, 5), 1, "f64"),
    ("turn_shared", "transpose", (64, 97), 3, "u16"),
    ("lay_out_420", "to_yuv(nv12)", (2, 2), 1, "u8"),
    ("halve_runs", "pyr_down(border=replicate)", (70, 9), 3, "u8"),
    ("halve_runs", "pyr_down(border=reflect)", (3, 12), 2, "i16"),
    ("halve_runs", "pyr_down", (33, 20), 1, "f16"),
]


def batch_of(size, channels, type):
    return np.stack([noise(size, channels, type, seed) for seed in range(2)]).reshape(
        2, *size[::-1], channels
    )


@pytest.mark.parity
@pytest.mark.parametrize(
    ("word", "text", "size", "channels", "type"), JOBS + MORE * WIDE, ids=lambda value: str(value)[:24]
)
def test_a_cpus_method_gives_the_same_bits(word, text, size, channels, type, force):
    pipeline, batch = cloom.Pipeline(text), batch_of(size, channels, type)
    force("strip")
    expected = np.asarray(pipeline(batch))
    force("tile")
    own, checked = pipeline(batch), pipeline(batch)
    assert any(word in kernel.source for kernel in cloom.explain(own))
    cloom.evaluate(checked, check=True)
    for result in map(np.asarray, (own, checked)):
        assert (result.shape, result.tobytes()) == (expected.shape, expected.tobytes())


@pytest.mark.parity
@pytest.mark.parametrize("rtype", ["sum", "min", "max"])
def test_rows_of_nans_and_negative_zeros_fold_as_on_a_cpu(rtype, force):
    rows = np.full((4, 4096), -0.0, np.float32)
    rows[1, 0] = rows[2, 16] = rows[3, 299] = np.nan
    rows[2, 17] = 5
    results = []
    for schedule in ("strip", "tile"):
        force(schedule)
        folded = np.hstack([cloom.reduce(part, 1, rtype) for part in (rows, rows[:, :300])])
        results.append(np.where(np.isnan(folded), 1e9, folded).tobytes())
    assert results[0] == results[1]


@pytest.mark.parity
@pytest.mark.parametrize(
    ("size", "channels", "type"), [((8, 8), 3, "u8"), ((9, 7), 1, "u8"), ((7, 9), 3, "f32")]
)
def test_a_thumbnail_in_two_passes_has_the_bits_of_one(size, channels, type, force):
    picture = noise((320, 200), channels, type)
    force("strip")
    expected = np.asarray(cloom.resize(picture, size, interpolation="area"))
    force("tile")
    result = cloom.resize(picture, size, interpolation="area")
    assert len(cloom.explain(result)) == 2
    assert np.asarray(result).tobytes() == expected.tobytes()


def run_in_small_work_groups():
    picture = noise((301, 70), 3)
    assert np.array_equal(cloom.transpose(picture), picture.transpose(1, 0, 2))
    assert np.array_equal(cloom.reduce(picture, 1), picture.sum(1, keepdims=True))


def test_work_groups_of_an_odd_size():
    in_a_process(run_in_small_work_groups, **mock("tesla,kernel_group=48"))


@pytest.mark.parametrize("schedule", ["tile"])
def test_under_oclgrind(oclgrind):
    run = "cloom.evaluate(cloom.Pipeline(text)(samples.noise(size, channels, type)))"
    python(f"import cloom, samples\nfor _, text, size, channels, type in {JOBS}: {run}", **oclgrind)
