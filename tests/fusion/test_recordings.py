"""What a repeated call costs the driver, and what builds hold up."""

import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from mock_driver import controls, mock
from programs import in_a_process
from reference import assert_same
from samples import noise

import cloom


def replay_a_call():
    driver = controls()
    photos = [noise((37, 23), seed=seed) for seed in range(3)]
    arguments = []
    for photo in photos:
        before = driver.mock_calls(b"clSetKernelArg")
        assert_same(cloom.threshold(photo, 99, 7), np.uint8(7 * (photo > 99)))
        arguments.append(driver.mock_calls(b"clSetKernelArg") - before)
    # Only the two buffers are set again.
    assert arguments[0] > 2 == arguments[1] == arguments[2]


def test_a_repeated_call_only_replays_its_recording():
    in_a_process(replay_a_call, **mock("radeon"))


def test_recordings_of_one_kernel_keep_their_own_arguments():
    for _ in range(2):
        for size, level in [((37, 23), 50), ((37, 23), 200), ((9, 40), 50)]:
            assert_same(cloom.threshold(noise(size), level, 7), np.uint8(7 * (noise(size) > level)))


def test_windows_of_one_size_keep_their_own_anchors():
    photo, ones = noise((37, 23)), np.ones((3, 3), np.uint8)
    for anchor in [(1, 1), (0, 0), (2, 1), (1, 1)]:
        assert_same(cloom.erode(photo, 3, anchor), cv2.erode(photo, ones, anchor=anchor))


def test_calls_that_differ_in_one_word_keep_their_own_kernels():
    photo = noise((37, 23))
    for word in ["gt", "lt", "eq", "gt"]:
        assert_same(cloom.compare(photo, 99, word), np.uint8(getattr(photo, f"__{word}__")(99)) * 255)


def test_a_repeated_chain_gives_the_pixels_and_the_steps_of_its_first_call():
    text = "convert(u8) | gray | resize(20, 11, cubic) | gaussian_blur(5) | rotate(clockwise) | convert(u8)"
    pipeline = cloom.Pipeline(text)
    for seed, size in enumerate([(37, 23)] * 4 + [(9, 40)] * 4 + [(37, 23)]):
        source = cloom.negate(noise(size, 3, seed=seed))
        repeated, first = pipeline(source), cloom.Pipeline(text)(source)
        names = [[kernel.name for kernel in cloom.explain(each, fuse=False)] for each in (repeated, first)]
        assert names[0] == names[1]
        assert_same(repeated, np.asarray(first))


def test_a_chain_that_is_fed_its_own_result_is_cut_before_it_grows_too_long():
    pipeline, picture = cloom.Pipeline("negate | flip(1)"), noise((37, 23))
    image = cloom.Image(picture)
    for _ in range(1000):
        image = pipeline(image)
    assert len(cloom.explain(image, fuse=False)) <= 260
    assert_same(image, picture)


def launch_beside_two_builds():
    driver = controls()
    photo = noise((37, 23))
    cloom.evaluate(cloom.negate(photo))
    driver.mock_hold_builds(1)
    with ThreadPoolExecutor() as threads:
        try:
            total = threads.submit(np.asarray, cloom.sum(cloom.sobel_magnitude(photo)))
            for _ in range(6000):
                if driver.mock_hold_builds(1) == 2:
                    break
                time.sleep(0.01)
            assert driver.mock_hold_builds(1) == 2
            assert_same(threads.submit(np.asarray, cloom.negate(photo)).result(60), 255 - photo)
        finally:
            driver.mock_hold_builds(0)
    assert total.result() == np.asarray(cloom.sobel_magnitude(photo)).sum()


def test_kernels_build_side_by_side_and_hold_up_no_other_thread():
    in_a_process(launch_beside_two_builds, **mock("radeon"))
