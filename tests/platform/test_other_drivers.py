"""Devices with less than this one, and Oclgrind, which checks every access."""

import pytest
from programs import BUILD, execute, python
from samples import WIDE

RANDOM_GRAPHS = """
import cloom, graphs
assert cloom.Device().name == "Oclgrind Simulator"
for seed in {seeds}:
    graph = graphs.random_graph(seed)
    for size in [(1, 1), (3, 2), (37, 11)]:
        assert graph.run(size, True) == graph.run(size, False), graph.text
"""


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_random_graphs_under_oclgrind(oclgrind):
    python(RANDOM_GRAPHS.format(seeds=range(40 if WIDE else 4)), **oclgrind)


@pytest.mark.parametrize("schedule", ["patch", "strip"])
def test_shared_memory_under_oclgrind(oclgrind):
    execute(BUILD / "bin" / "cloom_tests", "--gtest_filter=*SharedPitch*", **oclgrind)


def test_large_windows_and_scatters_under_oclgrind(oclgrind):
    texts = [
        "box_blur([33, 12])",
        "erode([12, 33])",
        "median_blur(9)",
        "gray | median_blur(33)",
        "canny(300, 900)",
        "gray | clahe(2, 2)",
        "integral",
        "m = mean; in | subtract(m)",
    ]
    run = "cloom.evaluate(cloom.Pipeline(text)(samples.noise((61, 5), 3)))"
    code = f"import cloom, samples\nfor text in {texts}: {run}"
    python(code, **oclgrind)


def test_a_float_sum_on_a_device_with_no_doubles():
    code = """
import math, numpy as np, pytest, cloom
noise = np.random.default_rng(0).uniform(-1, 3, 100_003)
for values in [noise, -noise, [1, -2.0**-30], [-4, 2.0**-40], [0], [np.inf, 1], [2.0**-100]]:
    values = np.float32(values)
    assert np.asarray(cloom.sum(values)).tolist() == pytest.approx([math.fsum(values)], rel=1e-12, abs=0)
values = np.float32([-3, 0.5, 1])
assert np.asarray(cloom.subtract(values, cloom.mean(values))).tolist() == [-2.5, 1, 1.5]
with pytest.raises(cloom.UsageError, match="lacks cl_khr_fp64"):
    cloom.convert(values, "f64")
with pytest.raises(cloom.UsageError, match="lacks cl_khr_fp64"):
    cloom.top_k(np.float64(values), 1)
"""
    python(code, CLOOM_DEBUG="no_cache,no_f64")
