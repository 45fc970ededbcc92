"""Choosing among the rows of a list."""

import numpy as np
import pytest
from declarations import meets
from samples import DTYPES, noise
from scenes import shapes

import cloom

pytestmark = pytest.mark.parity


@meets("take", "compress")
@pytest.mark.parametrize("type", ["u8", "i32", "f32", "i64", "f64"])
def test_take_and_compress(type):
    rows, indices = noise((3, 700), type=type), np.random.default_rng(0).integers(-700, 700, (900, 2))
    assert rows.dtype == DTYPES[type]
    assert np.array_equal(cloom.take(rows, cloom.Image(indices), 1), rows[indices[:, 1]])
    assert np.array_equal(cloom.take(rows, [5, -1]), rows[[5, -1]])
    mask = noise((1, 700)) > 99
    assert np.array_equal(cloom.compress(rows, cloom.Image(mask)), rows[mask[:, 0]])
    assert cloom.compress(rows, np.zeros(700)).shape == cloom.take(rows, indices[:0]).shape == (0, 3)


def test_numbers_of_64_bits_become_the_nearest_f32():
    numbers = np.array([0, -0.0, 1 + 2**-24, 1 + 2**-24 + 2**-50, -1e-300, np.pi, 1e30, -7])
    moved = cloom.perspective_transform(np.stack([numbers, 0 * numbers], 1), np.eye(3))
    assert np.array_equal(np.asarray(moved)[:, 0], numbers.astype(np.float32))


@meets("match_indices", type="f32")
def test_matched_points_in_a_batch():
    frames = np.stack([shapes((140, 120), seed) for seed in range(2)])[..., None]
    points, descriptors = cloom.orb(frames, 30, levels=1)
    matches = cloom.match_descriptors(descriptors, descriptors)
    indices = np.asarray(cloom.match_indices(matches))
    assert indices.dtype == np.int32
    assert np.array_equal(indices, np.asarray(matches)[:, [0, 1, 3]])
    assert len(points) > 30
    assert np.array_equal(cloom.take(points, matches), points)
    assert np.array_equal(cloom.match_indices(np.float32([[1, 2, 0.5]])), [[1, 2]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rows: cloom.take(rows, [4]), "names no row"),
        (lambda rows: cloom.take(rows, [0.5]), "names no row"),
        (lambda rows: cloom.take(rows[:0], [0]), "names no row"),
        (lambda rows: cloom.compress(rows, [1, 0]), "as many rows"),
        (lambda rows: cloom.compress(rows, rows), "one column"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(call(np.ones((4, 2), np.float32)))
