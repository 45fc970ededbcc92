"""Optical flow, background subtraction and stereo."""

import itertools

import cv2
import numpy as np
import pytest
from bounds import bound_of, check
from declarations import meets
from samples import data_file, noise
from scenes import arrays, gray_file, moved, rubber_whale, shapes, street

import cloom

pytestmark = pytest.mark.parity


def turned_shapes(size=(331, 200)):
    image = shapes(size)
    return image, moved(image, 5.3, -2.6, 1)


@meets("optical_flow_pyr_lk", type="u8")
@pytest.mark.parametrize(
    ("pictures", "window", "levels"),
    [(rubber_whale, (21, 21), 3), (turned_shapes, (21, 21), 3), (turned_shapes, (9, 32), 1)],
)
def test_lucas_kanade(pictures, window, levels):
    first, second = pictures()
    corners = cv2.goodFeaturesToTrack(first, 1000, 0.005, 4).reshape(-1, 2)
    anywhere = np.random.default_rng(0).uniform(-30, np.add(first.shape[::-1], 30), (200, 2))
    points = np.vstack([corners, anywhere]).astype(np.float32)
    places, status, errors = arrays(cloom.optical_flow_pyr_lk(first, second, points, window, levels))

    def track(shift=(0, 0), gain=1):
        options = {"winSize": window, "maxLevel": levels, "minEigThreshold": 1e-4 * gain}
        return cv2.calcOpticalFlowPyrLK(first, second, points + np.float32(shift), None, **options)

    bound, theirs = bound_of("optical_flow_pyr_lk"), track()
    found, flipped = theirs[1].ravel() == 1, status.ravel() != theirs[1].ravel()
    apart = np.linalg.norm(places - theirs[0].reshape(-1, 2), axis=1)[found & ~flipped]
    assert np.count_nonzero(~(apart <= bound["within"])) + flipped.sum() <= bound["share"] * found.sum()
    assert apart.max() <= bound["farthest"]
    for x, y, gain in itertools.product((-bound["tie"], bound["tie"]), repeat=3) if flipped.any() else []:
        flipped &= status.ravel() != track((x, y), 1 + gain)[1].ravel()
    assert not flipped.any(), "these are lost or found on no tie"
    assert np.median(np.abs(errors.ravel() - theirs[2].ravel())[found]) < 0.01


@meets("optical_flow_farneback", type="u8")
@pytest.mark.parametrize(
    "options", [(0.5, 3, 15, 3, 5, 1.2), (0.8, 2, 8, 1, 7, 1.5), (0.5, 0, 21, 2, 5, 1.1)], ids=str
)
def test_farneback(options):
    for first, second in (turned_shapes(), turned_shapes((13, 11))):
        ours = np.asarray(cloom.optical_flow_farneback(first, second, *options))
        theirs = cv2.calcOpticalFlowFarneback(first, second, None, *options, 0)
        bound, apart = bound_of("optical_flow_farneback"), np.linalg.norm(ours - theirs, axis=2)
        assert np.mean(apart > bound["within"]) <= bound["share"]
        assert apart.max() <= bound["farthest"]


def test_farneback_on_rubber_whale():
    truth = cv2.readOpticalFlow(str(data_file("flow/rubberwhale_flow10.flo")))
    known = (np.abs(truth) < 1e9).all(axis=2)
    flow = np.asarray(cloom.optical_flow_farneback(*rubber_whale()))
    error = np.linalg.norm(flow[known] - truth[known], axis=1).mean()
    print(f"RubberWhale: a mean end-point error of {error:.3f} px")
    assert error <= 0.38


class Subtractor:
    """OpenCV's subtractor, beside copies of it that each have one threshold moved across a tie."""

    def __init__(self, *options):
        tie = bound_of("mog2")["tie"]
        self._all = [cv2.createBackgroundSubtractorMOG2(*options)]
        for name in ("VarThreshold", "VarThresholdGen", "BackgroundRatio", "ShadowThreshold"):
            for gain in (1 - tie, 1 + tie):
                self._all.append(each := cv2.createBackgroundSubtractorMOG2(*options))
                getattr(each, f"set{name}")(getattr(each, f"get{name}")() * gain)

    def check(self, mask, frame, rate=None):
        expected, *others = (each.apply(frame, learningRate=rate or -1) for each in self._all)
        check("mog2", mask, expected, across_ties=lambda _: others)


@meets("mog2", type="u8")
@pytest.mark.parametrize(
    ("channels", "options", "rate"),
    [(3, (500, 16, True), None), (1, (10, 9, True), None), (3, (500, 30, False), 0.2)],
)
def test_mog2(channels, options, rate):
    subtractor, model, levels = Subtractor(*options), None, set()
    for frame in street(channels):
        mask, model = cloom.mog2(frame, model, *options, rate)
        subtractor.check(mask, frame, rate)
        levels |= set(np.unique(mask))
    assert levels == ({0, 127, 255} if options[2] else {0, 255})


def test_mog2_over_a_stream():
    subtractor = Subtractor()
    masks = cloom.Pipeline("mask, previous = mog2(previous); mask").stream(street(3))
    for mask, frame in zip(masks, street(3), strict=True):
        subtractor.check(mask, frame)


@meets("stereo_bm", type="u8")
@pytest.mark.parametrize("schedule", [None, "other"])
@pytest.mark.parametrize(
    ("size", "disparities", "block", "texture", "uniqueness"),
    [((331, 200), 64, 21, 10, 15), ((131, 71), 16, 5, 300, 0), ((200, 90), 48, 41, 0, 40)],
)
def test_stereo(size, disparities, block, texture, uniqueness):
    left = shapes(size)
    right = cv2.add(moved(left, -9.4, 0), noise(size) // 32)
    matcher = cv2.StereoBM_create(disparities, block)
    matcher.setTextureThreshold(texture)
    matcher.setUniquenessRatio(uniqueness)
    check(
        "stereo_bm",
        cloom.stereo_bm(left, right, disparities, block, texture, uniqueness),
        matcher.compute(left, right),
    )


def test_stereo_on_motorcycle():
    left, right = (gray_file(f"stereo/motorcycle_{side}.png") for side in ("left", "right"))
    truth = cv2.imread(str(data_file("stereo/motorcycle_disp.pfm")), cv2.IMREAD_UNCHANGED)
    ours, theirs = (
        np.asarray(cloom.stereo_bm(left, right, 64, 15)),
        cv2.StereoBM_create(64, 15).compute(left, right),
    )
    check("stereo_bm", ours, theirs)
    share = np.mean(np.abs(ours / 16 - truth)[np.isfinite(truth)] <= 2)
    print(f"Motorcycle: {share:.1%} within 2 px")
    assert share >= 0.72
