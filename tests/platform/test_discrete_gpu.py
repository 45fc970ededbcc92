"""What only a GPU with its own memory does, on a mock of one."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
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
