"""From a detector's outputs to boxes in the picture."""

import cv2
import numpy as np
import pytest
from declarations import meets
from mock_driver import mock
from models import normal
from programs import command, in_a_process, report
from samples import DTYPES

import cloom

pytestmark = pytest.mark.parity


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def detections(boxes, scores, threshold):
    """From centres and sizes, with each box's best class."""
    rows = np.hstack(
        [
            boxes[:, :2] - boxes[:, 2:] / 2,
            boxes[:, :2] + boxes[:, 2:] / 2,
            scores.max(1)[:, None],
            scores.argmax(1)[:, None],
        ]
    )
    return rows[rows[:, 4] > threshold]


def joined(lists):
    return np.vstack([np.pad(rows, [(0, 0), (0, 1)], constant_values=i) for i, rows in enumerate(lists)])


def yolo_output(images, boxes=300, classes=7):
    rng = np.random.default_rng(images)
    return rng.uniform(
        [0, 0, 20, 20] + [0] * classes, [200, 200, 90, 90] + [1] * classes, (images, boxes, 4 + classes)
    ).astype(np.float32)


@meets("decode_yolo", layout=["v5", "v8"])
@pytest.mark.parametrize(("type", "images"), [("f32", 1), ("f16", 3)])
def test_decoded_yolo_layouts(type, images):
    output = yolo_output(images).astype(DTYPES[type])
    whole = joined if images > 1 else np.vstack
    expected = whole([detections(each[:, :4], each[:, 4:], 0.9) for each in np.float32(output)])
    assert np.allclose(cloom.decode_yolo(output.transpose(0, 2, 1), 0.9), expected)
    expected = whole(
        [detections(each[:, :4], each[:, 5:] * each[:, 4:5], 0.6) for each in np.float32(output)]
    )
    assert np.allclose(cloom.decode_yolo(output, 0.6, "v5"), expected)


@pytest.mark.parametrize("boxes", [1, 3, 7])
def test_a_few_boxes_side_by_side(boxes):
    output = np.float32(yolo_output(2)[:, :boxes])
    expected = joined([detections(each[:, :4], each[:, 4:], 0.1) for each in output])
    found = cloom.decode_yolo(output.transpose(0, 2, 1), 0.1)
    cloom.evaluate(found, check=True)
    assert len(expected) > 0
    assert np.allclose(found, expected)


@meets("decode_yolo", layout="v3")
def test_raw_yolo_heads():
    found, expected = None, [[], []]
    for stride, anchors in [(32, [[81, 82], [135, 169], [344, 319]]), (8, [[10, 14], [23, 27]])]:
        head = normal(2, len(anchors) * 9, 128 // stride, 192 // stride)
        found = cloom.decode_yolo(head, 0.1, "v3", anchors, stride, found)
        for image, each in enumerate(head):
            rows = each.reshape(len(anchors), 9, -1).transpose(0, 2, 1)
            cells = np.indices(each.shape[1:])[::-1].reshape(2, -1).T
            boxes = np.dstack(
                [
                    (sigmoid(rows[..., :2]) + cells) * stride,
                    np.exp(rows[..., 2:4]) * np.array(anchors)[:, None],
                ]
            )
            scores = sigmoid(rows[..., 5:]) * sigmoid(rows[..., 4:5])
            expected[image].append(detections(boxes.reshape(-1, 4), scores.reshape(-1, 4), 0.1))
    assert np.allclose(found, joined(map(np.vstack, expected)), atol=1e-3)


def test_prior_boxes():
    priors = np.asarray(cloom.prior_boxes((3, 2), (300, 100), 20, 45, [4]))
    sizes = np.array([[20, 20], [30, 30], [40, 10], [10, 40]])
    centres = np.array([[x, y] for y in (25, 75) for x in (50, 150, 250)])[:, None]
    assert np.array_equal(priors, np.dstack([centres - sizes / 2, centres + sizes / 2]).reshape(-1, 4))
    assert np.asarray(cloom.prior_boxes(1, 10, 12, step=8, clip=True)).tolist() == [[0, 0, 10, 10]]


@meets("decode_ssd")
@pytest.mark.parametrize("type", ["f16", "f32"])
def test_decode_ssd(type):
    priors = np.asarray(cloom.prior_boxes(5, 100, 20, 45, [2]))
    offsets, scores = normal(1, 100, 4, dtype=DTYPES[type]), sigmoid(normal(1, 100, 5)).astype(DTYPES[type])
    sizes = priors[:, 2:] - priors[:, :2]
    centres = (priors[:, :2] + priors[:, 2:]) / 2 + 0.1 * np.float32(offsets[0, :, :2]) * sizes
    sizes *= np.exp(0.2 * np.float32(offsets[0, :, 2:]))
    expected = [
        [*(centres[box] - sizes[box] / 2), *(centres[box] + sizes[box] / 2), scores[0, box, kind], kind]
        for box, kind in np.argwhere(scores[0] > 0.75)
        if kind > 0
    ]
    assert np.allclose(cloom.decode_ssd(offsets, scores, priors, 0.75), expected, atol=1e-4)


def suppressed(rows, per_class):
    boxes = np.hstack([rows[:, :2], rows[:, 2:4] - rows[:, :2]]).tolist()
    return rows[cv2.dnn.NMSBoxesBatched(boxes, rows[:, 4].tolist(), np.int32(rows[:, 5]) * per_class, 0, 0.4)]


@meets("nms_detections", type="f32")
def test_suppression_and_the_way_back_to_the_picture():
    output, frames = yolo_output(2), np.zeros((2, 300, 400, 3), np.uint8)
    candidates = cloom.decode_yolo(output.transpose(0, 2, 1), 0.8)
    each = [detections(rows[:, :4], rows[:, 4:], 0.8) for rows in output]
    for per_class in (True, False):
        expected = joined(suppressed(rows, per_class) for rows in each)
        assert np.allclose(cloom.nms_detections(candidates, 0.4, per_class=per_class), expected)
    expected = joined(suppressed(rows, True)[:9] for rows in each)
    expected[:, :4] = (expected[:, :4] - [0, 25, 0, 25]) * 2
    assert np.allclose(
        cloom.nms_detections(candidates, 0.4, cloom.tensor_transform(frames, 200), max_detections=9),
        expected,
        atol=1e-4,
    )
    assert cloom.nms_detections(cloom.decode_yolo(output[:1], 1, "v5")).shape == (0, 6)


def detect_everything():
    test_decode_ssd("f32")
    test_raw_yolo_heads()
    test_suppression_and_the_way_back_to_the_picture()


def test_under_oclgrind(oclgrind):
    in_a_process(detect_everything, **oclgrind)


def test_on_a_phones_limits():
    in_a_process(test_suppression_and_the_way_back_to_the_picture, **mock("mali_t628"))


def test_the_command_names_the_classes(tmp_path):
    np.save(tmp_path / "a.npy", np.float32([[[10, 20, 4, 6, 1, 0.25, 0.75]]]))
    (tmp_path / "names.txt").write_text("cat\n=dog, wet\n")
    words = (
        "run",
        "decode_yolo(layout=v5) | nms_detections",
        tmp_path / "a.npy",
        "--labels",
        tmp_path / "names.txt",
    )
    assert command(*words).stdout == "=dog, wet 8 17 12 23 0.75\n"
    assert report(*words) == [[8, 17, 12, 23, 0.75, "=dog, wet"]]
    command(*words, "-o", tmp_path / "a.csv")
    assert (
        tmp_path / "a.csv"
    ).read_text() == f'file,x1,y1,x2,y2,score,class\n"{tmp_path}/a.npy",8,17,12,23,0.75,"\'=dog, wet"\n'


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.decode_yolo(normal(1, 4, 9)), "does not suit this layout"),
        (lambda: cloom.decode_yolo(normal(1, 18, 9, 9), layout="v3"), "needs a stride and anchors"),
        (lambda: cloom.decode_ssd(normal(1, 9, 4), normal(1, 9, 3), normal(8, 4)), r"\(8, 4\)"),
        (lambda: cloom.nms_detections(normal(9, 6), transform=normal(2, 4)), "for each of 1 images"),
        (lambda: cloom.nms_detections(normal(65537, 6)), "65,536 detections"),
        (lambda: cloom.prior_boxes(1, 1, 1, aspect_ratios=[0]), "each over 0"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(call())
