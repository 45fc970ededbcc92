"""Dense inverse search, dual TV-L1 and the patch collider, against the true flow."""

import cv2
import numpy as np
import pytest
from declarations import meets
from samples import data_file
from scenes import gray_file, rubber_whale

import cloom

pytestmark = pytest.mark.parity


def whale_and_truth():
    return *rubber_whale(), cv2.readOpticalFlow(str(data_file("flow/rubberwhale_flow10.flo")))


def waves_and_truth(size=(400, 300)):
    """A photo that sways by up to 9 pixels, with a patch that moves on its own."""
    second = gray_file("photos/kodim05.png")[: size[1], : size[0]]
    x, y = np.meshgrid(*map(np.arange, size))
    truth = np.dstack([6 * np.sin(y / 70) + 3, 4 * np.cos(x / 90)]).astype(np.float32)
    truth[100:200, 150:280] = -4, 2
    first = cv2.remap(
        second, truth + np.dstack([x, y]).astype(np.float32), None, cv2.INTER_CUBIC, borderMode=1
    )
    return first, second, truth


def assert_as_true(ours, theirs, truth):
    known = (np.abs(truth) < 1e9).all(axis=2)
    own, other = (np.linalg.norm(np.asarray(flow) - truth, axis=2)[known].mean() for flow in (ours, theirs))
    print(f"a mean end-point error of {own:.3f} px, and of {other:.3f} for OpenCV")
    assert own <= 1.05 * other


@meets("optical_flow_dis", type="u8")
@pytest.mark.parametrize("scene", [whale_and_truth, waves_and_truth])
@pytest.mark.parametrize("preset", ["ultrafast", "fast", "medium"])
def test_dense_inverse_search(scene, preset):
    first, second, truth = scene()
    peer = cv2.DISOpticalFlow.create(getattr(cv2, f"DISOPTICAL_FLOW_PRESET_{preset.upper()}"))
    assert_as_true(
        cloom.optical_flow_dis(first, second, preset), peer.calc(first, second.copy(), None), truth
    )


@meets("optical_flow_tvl1", type="u8")
@pytest.mark.parametrize("scene", [whale_and_truth, waves_and_truth])
def test_dual_tvl1(scene):
    first, second, truth = scene()
    expected = cv2.optflow.DualTVL1OpticalFlow.create().calc(first, second, None)
    assert_as_true(cloom.optical_flow_tvl1(first, second), expected, truth)


@pytest.mark.parametrize("size", [(8, 8), (9, 70), (70, 9)])
def test_what_is_flat_does_not_move(size):
    flat = np.full(size, 9, np.uint8)
    for flow in (cloom.optical_flow_dis, cloom.optical_flow_tvl1):
        assert np.abs(np.asarray(flow(flat, flat))).max() < 1e-3


@meets("gpc_train", "gpc_match", type="u8")
def test_a_forest_matches_pictures_that_it_was_not_trained_on(contrib):
    first, second, truth = whale_and_truth()

    def errors_of(pairs):
        motions = truth[pairs[:, 1], pairs[:, 0]]
        errors = np.linalg.norm(pairs[:, 2:] - pairs[:, :2] - motions, axis=1)[
            (np.abs(motions) < 1e9).all(axis=1)
        ]
        print(f"{len(errors)} matches, with a mean end-point error of {errors.mean():.3f} px")
        return errors

    ours = errors_of(
        np.asarray(cloom.gpc_match(first, second, cloom.gpc_train(*waves_and_truth((200, 150)))))
    )
    theirs = errors_of(contrib.match(contrib.train(*waves_and_truth((200, 150))), first, second))
    assert len(ours) >= len(theirs) > 100
    assert ours.mean() <= 1.05 * theirs.mean()
