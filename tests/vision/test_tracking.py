"""KCF, motion templates and the background of nearest neighbours."""

import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from reference import assert_same
from scenes import arrays, overlaps, pedestrians, rgb_file, street

import cloom

pytestmark = pytest.mark.parity
TRACK = "found, previous = track_kcf(boxes, previous); found"


def wandering(count):
    """Two pieces of a photo that cross another one, and their true boxes."""
    ground, things = rgb_file("photos/kodim23.png")[:300, :400], rgb_file("photos/astronaut.png")
    for i in range(count):
        frame = ground.copy()
        boxes = [(40 + 2 * i, int(60 + 30 * np.sin(i / 9)), 64, 80), (300 - 2 * i, 200 + i // 4, 50, 50)]
        for (x, y, width, height), piece in zip(boxes, (things[80:, 195:], things[345:, 145:]), strict=True):
            frame[y : y + height, x : x + width] = piece[:height, :width]
        yield frame, boxes


def tracks(frames, boxes):
    """cloom's boxes in each frame, and OpenCV's."""
    peers, model, ours, theirs = [cv2.TrackerKCF.create() for _ in boxes], None, [], [boxes]
    for frame in frames:
        bgr = frame[..., ::-1].copy()
        if model is None:
            for peer, box in zip(peers, boxes, strict=True):
                peer.init(bgr, box)
        else:
            theirs.append([peer.update(bgr)[1] for peer in peers])
        found, model = cloom.track_kcf(frame, boxes, model)
        ours.append(np.asarray(found))
    return ours, theirs


def agreement(ours, theirs):
    """For each frame and target."""
    return np.array([overlaps(a, b).diagonal() for a, b in zip(ours, theirs, strict=True)])


@meets("track_kcf", type="u8")
def test_tracks_over_100_frames():
    frames, truth = zip(*wandering(100), strict=True)
    ours, theirs = tracks(frames, truth[0])
    assert agreement(ours, theirs).mean(axis=0).min() >= 0.8
    assert agreement(ours, truth).min() >= 0.8


def test_a_hidden_target_waits_where_it_was():
    frames, truth = zip(*wandering(5), strict=True)
    model = cloom.track_kcf(frames[0], truth[0])[1]
    hidden, model = cloom.track_kcf(frames[1] * 0, model=model)
    assert np.asarray(hidden)[:, :4].tolist() == np.array(truth[0]).tolist()
    assert agreement([cloom.track_kcf(frames[2], model=model)[0]], truth[2:3]).min() > 0.9


def test_a_track_in_a_stream():
    frames, truth = zip(*wandering(10), strict=True)
    text = TRACK.replace("boxes", str(np.array(truth[0]).tolist()))
    for found, expected in zip(cloom.Pipeline(text).stream(frames), tracks(frames, truth[0])[0], strict=True):
        assert_same(found, expected)


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ([[400, 10, 20, 20]], "lies outside the frame of 131x70"),
        ([[10, 10, 0, 20]], "is empty"),
        ([[10, 10, 20]], "left, top, width and height"),
        (None, "the first frame needs boxes"),
    ],
)
def test_boxes_that_cannot_be_followed(boxes, message):
    with pytest.raises(cloom.UsageError, match=message):
        cloom.track_kcf(next(street(3)), boxes)


@meets("update_motion_history", type="u8")
@meets("calc_motion_gradient", "calc_global_orientation", "segment_motion", type="f32")
@pytest.mark.parametrize("aperture", [3, 5])
def test_motion_templates(aperture):
    expected, history = np.zeros((90, 131), np.float32), None
    for i in range(1, 14):
        silhouette = cv2.circle(np.zeros((90, 131), np.uint8), (10 + 3 * i, 20 + i), 12, 255, -1)
        cv2.rectangle(silhouette, (100, 80 - 2 * i), (125, 88 - 2 * i), 1, -1)
        history = cloom.update_motion_history(silhouette, silhouette if i == 1 else history, i / 10, 0.75)
        assert_same(history, cv2.motempl.updateMotionHistory(silhouette, expected, i / 10, 0.75))
    mask, orientation = cloom.calc_motion_gradient(history, 0.05, 0.5, aperture)
    their_mask, their_orientation = cv2.motempl.calcMotionGradient(expected, 0.05, 0.5, apertureSize=aperture)
    assert_same(mask, their_mask)
    check("calc_motion_gradient", orientation, their_orientation, turn=360)
    angle = cv2.motempl.calcGlobalOrientation(their_orientation, their_mask, expected, 1.3, 0.75)
    found = cloom.calc_global_orientation(their_orientation, their_mask, history, 0.75)
    check("calc_global_orientation", found, np.float32([angle]), turn=360)
    labels, boxes = arrays(cloom.segment_motion(history, 1.3, 0.15))
    their_labels, their_boxes = cv2.motempl.segmentMotion(expected, 1.3, 0.15)
    assert_same(labels, their_labels)
    assert boxes.tolist() == np.asarray(their_boxes).tolist()
    assert len(boxes) == 2


@meets("background_subtractor_knn", type="u8")
@pytest.mark.parametrize(("is_gray", "options"), [(False, (500, 400, True)), (True, (50, 200, False))])
def test_nearest_neighbours(is_gray, options):
    frames = [frame[100:400, 200:600, 1 if is_gray else slice(3)].copy() for frame in pedestrians(60)]
    cv2.setRNGSeed(0)
    peers, model, masks = [cv2.createBackgroundSubtractorKNN(*options) for _ in range(2)], None, []
    for frame in frames:
        mask, model = cloom.background_subtractor_knn(frame, model, *options)
        masks.append([np.asarray(mask), *(peer.apply(frame) for peer in peers)])
        check("background_subtractor_knn", *masks[-1][:2])
    ours, theirs, again = np.moveaxis(masks[20:], 1, 0)
    assert set(np.unique(ours)) == set(np.unique(theirs))
    # OpenCV draws its moments at random too, so two runs of it show how near any two can be.
    assert np.mean(ours != theirs) < 2 * np.mean(again != theirs)
    text = f"mask, previous = background_subtractor_knn(previous, {str(options).lower()[1:]}; mask"
    assert_same([*cloom.Pipeline(text).stream(frames)][-1], mask)
