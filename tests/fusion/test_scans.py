"""Running sums and extremes along rows and columns."""

import hashlib

import numpy as np
import pytest
from mock_driver import mock
from programs import in_a_process, python
from reference import assert_same
from samples import SCHEDULES, cover, noise

import cloom

ACCUMULATE = {"sum": np.add, "min": np.minimum, "max": np.maximum}
# Past one tile along each axis, and a single pixel.
SIZES = [(1, 1), (531, 5), (19, 300)]


def scan(by, along, result="T"):
    return cloom.Operator.from_source(
        f"/// @scan return by={by} along={along}\nOP {result} running(T v) {{ return v; }}"
    )


def in_blocks(terms):
    """Float sums down the columns, in the order that the manual gives."""
    sums, before = np.empty_like(terms), np.zeros_like(terms[0])
    for first in range(0, len(terms), 16):
        inside = np.add.accumulate(terms[first : first + 16])
        sums[first : first + 16], before = before + inside, before + inside[-1]
    return sums


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize(("by", "along"), [("sum", "x"), ("sum", "y"), ("min", "x"), ("max", "y")])
def test_a_scan_fuses_with_the_points_around_it(by, along):
    running = scan(by, along, "int" if by == "sum" else "T")
    for size in SIZES:
        batch = np.stack([noise(size, 3, seed=seed) for seed in range(2)])
        negated = cloom.negate(batch)
        result = cloom.subtract(cloom.convert(running(negated), "i32"), cloom.convert(negated, "i32"))
        assert [kernel.schedule.split()[0] for kernel in cloom.explain(result)] == ["scan"]
        terms = 255 - batch.astype(np.int32)
        assert_same(result, ACCUMULATE[by].accumulate(terms, 2 if along == "x" else 1, np.int32) - terms)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_float_sum_has_one_order():
    across, down = scan("sum", "x"), scan("sum", "y")
    for size in SIZES:
        photo = noise(size, 1, "f32")
        assert_same(down(across(photo)), in_blocks(in_blocks(photo.T).T))


@cover()
def test_an_integral_is_two_kernels_and_wraps():
    photo = noise((70, 531), 2, "u16")
    result = cloom.integral(cloom.negate(photo), "i32", squares=True)
    assert len(cloom.explain(result)) == 2
    squares = np.pad((65535 - photo).astype(np.int64) ** 2, [(1, 0), (1, 0), (0, 0)])
    assert_same(result, squares.cumsum(0).cumsum(1).astype(np.int32))


def print_integral(banded):
    batch = np.random.default_rng(0).random((2, 301, 203, 1), np.float32)
    result = cloom.integral(batch, "f32")
    assert all(("in bands" in kernel.schedule) == banded for kernel in cloom.explain(result))
    print(hashlib.sha256(np.asarray(result)).hexdigest())


@pytest.mark.parametrize("device", ["radeon", "intel_cpu"])
def test_bands_change_no_bit_of_a_float_integral(device):
    whole = in_a_process(print_integral, False, **mock(device)).stdout
    assert in_a_process(print_integral, True, **mock(f"{device},allocation=70000")).stdout == whole


@pytest.mark.parametrize("schedule", ["patch"])
def test_a_work_group_has_no_race(oclgrind):
    code = """
import cloom, numpy as np
for along, shape in [("x", (2, 520)), ("y", (260, 2))]:
    header = f"/// @scan return by=sum along={along}\\n"
    count = cloom.Operator.from_source(header + "OP int count(T v) { return v; }")
    assert np.asarray(count(np.ones(shape, np.uint8)))[-1, -1] == max(shape)
"""
    python(code, **oclgrind)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("@scan return by=count along=x\nOP T f(T v)", "by=sum, by=min or by=max"),
        ("@scan return by=sum\nOP T f(T v)", "along=x or along=y"),
        ("@scan return by=sum along=x\nOP T f(T v)", "32 bits or more, but this one is u8"),
        ("@scan return by=max along=x\n/// @window v radius=1\nOP T f(Window v)", "takes no Window"),
        ("@scan return by=max along=x\n/// @reduce return by=max\nOP T f(T v)", "only one of"),
    ],
)
def test_refusals(source, words):
    with pytest.raises(cloom.UsageError, match=words):
        cloom.Operator.from_source(f"/// {source} {{ return 0; }}")(noise((9, 9)))


def test_no_overlap_serves_a_scan():
    array = pytest.importorskip("dask.array").from_array(noise((9, 9)), 4)
    with pytest.raises(cloom.UsageError, match="pixels before"):
        pytest.importorskip("cloom.dask").map_array(
            cloom.Pipeline("running", operators=[scan("max", "x")]), array
        )
