"""What only a GPU with its own memory does, on a mock of one."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import pytest
from mock_driver import mock
from programs import in_a_process
from samples import noise

import cloom


def move_large_images():
    def round_trip(seed):
        # Under one piece, over several, and twice round the ring. Their rows have gaps.
        arrays = [noise(size, 3, seed=seed) for size in [(701, 300), (1501, 1100), (4001, 2900)]]
        images = [cloom.Image(array) for array in arrays]
        return all(np.array_equal(image, array) for image, array in zip(images, arrays, strict=True))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(round_trip, range(2))) == [True, True]


def test_staged_transfers_change_no_byte():
    in_a_process(move_large_images, **mock("tesla"))


def reduce_in_work_groups():
    batch = np.stack([noise((517, 131), 3, seed=seed) for seed in range(2)])
    assert np.array_equal(cloom.sum(batch), batch.sum((1, 2)))
    gray = cloom.gray(batch[0])
    extremes = cloom.min_max(gray)
    cloom.evaluate(gray, *extremes)
    expected = cv2.cvtColor(batch[0], cv2.COLOR_RGB2GRAY)
    assert np.array_equal(gray, expected)
    assert [each.item() for each in extremes] == [expected.min(), expected.max()]
    # Its 16,384 counts are more than local memory holds.
    assert np.array_equal(cloom.clahe(expected, 2), cv2.createCLAHE(2).apply(expected))


def test_reductions_in_work_groups_of_an_odd_size():
    in_a_process(reduce_in_work_groups, **mock("tesla,kernel_group=48"))


def erode_by_a_large_square():
    image = cv2.resize(noise((3, 3), 4), (150, 140))
    eroded = cloom.erode(image, 61)
    assert "= pick_bytes(words" in cloom.explain(eroded)[0].source
    assert np.array_equal(eroded, cv2.erode(image, np.ones((61, 61), np.uint8)))


def test_a_tile_unpacks_many_bytes_with_no_hints():
    in_a_process(erode_by_a_large_square, **mock("h100"))


def launches_of(work):
    before = cloom.counters().kernels_launched
    return np.asarray(work()), cloom.counters().kernels_launched - before


def reduce_in_one_launch():
    reduce_in_work_groups()
    # Each turn finds the counters as the last one has left them.
    for seed, size in enumerate([(517, 131), (300, 40), (1031, 200)]):
        batch = np.stack([noise(size, 3, seed=2 * seed + k) for k in range(2)])
        sums, launches = launches_of(partial(cloom.sum, batch))
        assert (sums.tolist(), launches) == (batch.sum((1, 2)).tolist(), 1)
        expected = [[np.bincount(image[..., c].ravel(), minlength=256) for c in range(3)] for image in batch]
        counts = np.asarray(cloom.histogram(batch)).reshape(2, 256, 3)
        assert np.array_equal(counts.transpose(0, 2, 1), expected)
    # The counts of so many images are more than the device's zeros hold.
    many = noise((40, 3 * 300), 1).reshape(300, 3, 40, 1)
    expected = [np.bincount(image.ravel(), minlength=256) for image in many]
    assert np.array_equal(np.asarray(cloom.histogram(many)).reshape(300, 256), expected)


@pytest.mark.parametrize("group", [48, 1024])
def test_the_last_work_group_completes_a_reduction(group):
    in_a_process(reduce_in_one_launch, **mock(f"h100,kernel_group={group}"))
