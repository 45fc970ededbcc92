"""HOG, cascades and the grouping of rectangles."""

import csv
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from programs import command, execute, report
from samples import DTYPES, ROOT, data_file, noise, opencv_sample
from scenes import overlaps, pedestrians, shapes

import cloom

parity = pytest.mark.parity


def cascade_file(name):
    path = Path("/usr/share/opencv4", f"{name.split('_')[0]}s", f"{name}.xml")
    if not path.exists():
        pytest.skip("opencv-data is not installed")
    return path


def assert_same_boxes(pairs, least_count):
    """95% of each side's boxes have one of the other's at an IoU of 0.8."""
    ours, theirs = [], []
    for found, expected in pairs:
        table = overlaps(np.asarray(found), np.reshape(expected, (-1, 4)))
        ours += list(table.max(axis=1, initial=0) >= 0.8)
        theirs += list(table.max(axis=0, initial=0) >= 0.8)
    print(f"{sum(theirs)} of OpenCV's {len(theirs)} boxes, and {sum(ours)} of cloom's {len(ours)}")
    assert len(theirs) >= least_count
    assert min(np.mean(ours), np.mean(theirs)) >= 0.95


@parity
@meets("hog", type="u8")
@pytest.mark.parametrize(
    ("channels", "window", "block", "step", "cell", "bins", "gamma", "signed", "stride", "padding"),
    [
        (3, (64, 128), 16, 8, 8, 9, True, False, 8, 0),
        (1, (64, 128), 16, 8, 8, 9, False, False, 4, 8),
        (1, (36, 24), 12, 6, 4, 18, True, True, 6, 0),
    ],
)
def test_descriptors(channels, window, block, step, cell, bins, gamma, signed, stride, padding):
    image = np.dstack([shapes((101, 150), seed) for seed in range(channels)]).squeeze()
    peer = cv2.HOGDescriptor(
        window, (block,) * 2, (step,) * 2, (cell,) * 2, bins, 1, -1, 0, 0.2, gamma, 64, signed
    )
    expected = peer.compute(image, (stride,) * 2, (padding,) * 2).reshape(-1, peer.getDescriptorSize())
    found = cloom.hog(image, stride, padding, window, block, step, cell, bins, gamma, signed)
    check("hog", found, expected)


@parity
@meets("hog_detect", type="u8")
def test_people():
    peer, weights = cv2.HOGDescriptor(), cv2.HOGDescriptor.getDefaultPeopleDetector()
    peer.setSVMDetector(weights)
    frames = [frame[100:420, 200:] for frame in pedestrians(8, 40)]
    assert_same_boxes(
        [(cloom.hog_detect(each, weights), peer.detectMultiScale(each)[0]) for each in frames], 10
    )
    expected = peer.detectMultiScale(frames[0], -0.5, (4, 4), (16, 16), 1.2, 0)[0]
    assert_same_boxes([(cloom.hog_detect(frames[0], weights, -0.5, 4, 16, 1.2, 0), expected)], 50)


@parity
@meets("detect_cascade", type="u8")
@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("haarcascade_frontalface_default", "messi5.jpg"),
        ("haarcascade_frontalface_alt2", "messi5.jpg"),  # Its trees have several nodes.
        ("haarcascade_upperbody", "messi5.jpg"),  # It has tilted features.
        ("haarcascade_licence_plate_rus_16stages", "imageTextN.png"),  # It has the old format.
        ("lbpcascade_frontalface", "messi5.jpg"),
    ],
)
def test_cascades(name, picture):
    path = str(cascade_file(name))
    images = [
        cv2.imread(str(each), 0) for each in (opencv_sample(picture), data_file("photos/astronaut.png"))
    ]
    peer = cv2.CascadeClassifier(path)
    assert_same_boxes(
        [
            (
                cloom.detect_cascade(image, path, factor, neighbours),
                peer.detectMultiScale(image, factor, neighbours),
            )
            for image in images
            for factor, neighbours in ((1.1, 3), (1.1, 0))
        ],
        2,
    )


@parity
def test_the_sizes_that_a_cascade_looks_for():
    path, image = (
        str(cascade_file("lbpcascade_frontalface")),
        cv2.imread(str(data_file("photos/astronaut.png")), 0),
    )
    expected = cv2.CascadeClassifier(path).detectMultiScale(image, 1.05, 0, 0, (90, 90), (110, 110))
    assert_same_boxes([(cloom.detect_cascade(image, path, 1.05, 0, 90, 110), expected)], 5)
    assert np.asarray(cloom.detect_cascade(image[:9], path)).shape == (0, 4)


@parity
@meets("group_rectangles")
@pytest.mark.parametrize(
    ("type", "threshold", "eps"), [("i32", 1, 0.2), ("f32", 3, 0.4), ("i64", 0, 0.2), ("f64", 2, 0.1)]
)
def test_grouping(type, threshold, eps):
    rng = np.random.default_rng(0)
    boxes = rng.integers(20, 200, (30, 4))[rng.integers(0, 30, 150)] + rng.integers(-5, 5, (150, 4))
    expected, members = cv2.groupRectangles(boxes.tolist(), threshold, eps)
    found = cloom.group_rectangles(boxes.astype(DTYPES[type]), threshold, eps)
    assert np.asarray(found).tolist() == np.column_stack([expected, members]).tolist()


def test_faces_in_a_folder_into_a_table(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in ("astronaut.png", "coffee.png"):
        shutil.copy(data_file(f"photos/{name}"), folder)
    job = f'detect_cascade("{cascade_file("haarcascade_frontalface_alt2")}", min_size=60)'
    command("run", job, folder, "-o", tmp_path / "faces.csv")
    (face,) = csv.DictReader((tmp_path / "faces.csv").read_text().splitlines())
    assert face["file"].endswith("astronaut.png")
    assert overlaps([[face[key] for key in ("left", "top", "width", "height")]], [[177, 66, 95, 95]]) > 0.8


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
    ids=["bom", "crlf", "utf-16"],
)
def test_a_cascade_as_an_editor_saves_it(tmp_path, saved):
    clean, image = cascade_file("lbpcascade_frontalface"), cloom.load(data_file("photos/astronaut.png"))
    (tmp_path / "façe.xml").write_bytes(saved(clean.read_text()))
    expected = np.asarray(cloom.detect_cascade(image, str(clean)))
    assert len(expected) > 0
    assert np.array_equal(cloom.detect_cascade(image, str(tmp_path / "façe.xml")), expected)


@pytest.mark.parametrize(
    ("spoilt", "message"),
    [
        (lambda text: text[:5000], "cut short"),
        (lambda text: "<html><body>Not found</body></html>", "<opencv_storage> is missing"),
        (lambda text: "<opencv_storage><a>1</a></opencv_storage>", "no <stages>"),
        (lambda text: text.replace(">LBP<", ">HOG<"), "its features are HOG"),
        (lambda text: text.replace("<width>24<", "<width>9<"), "leaves the window"),
        (lambda text: text.replace("0 -1 46 ", "0 -1 4600 "), "a node's feature is 4600"),
        (lambda text: text.replace("0 -1 46 ", "7 -1 46 "), "a tree's next node is 7"),
        (lambda text: text.replace("0 -1 46 ", "0 -1 x "), "holds 'x'"),
    ],
)
def test_a_file_that_is_no_cascade(tmp_path, spoilt, message):
    (tmp_path / "a.xml").write_text(spoilt(cascade_file("lbpcascade_frontalface").read_text()))
    with pytest.raises(cloom.Error, match=f"a.xml' is not a cascade that cloom reads: .*{message}"):
        cloom.detect_cascade(noise((40, 40)), str(tmp_path / "a.xml"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.hog(noise((40, 40))), "must hold a window of 64x128"),
        (lambda: cloom.hog(noise((70, 130)), cell_size=5), "cell_size must divide block_size"),
        (lambda: cloom.hog_detect(noise((70, 130)), np.zeros(100, np.float32)), "3780 numbers"),
        (lambda: cloom.detect_cascade(noise((40, 40)), "missing.xml"), "missing.xml"),
        (lambda: np.asarray(cloom.group_rectangles(np.float32([[np.nan, 0, 1, 1]]), 1)), "row 0 has nan"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.Error, match=message):
        call()


def test_trained_data_from_the_users_own_opencv(tmp_path):
    cascade_file("lbpcascade_frontalface")
    execute(sys.executable, ROOT / "scripts/export_from_opencv.py", tmp_path)
    assert (tmp_path / "lbpcascade_frontalface.xml").exists()
    cloom.save(pedestrians(1)[0], tmp_path / "street.png")
    weights = f"people={tmp_path / 'people.npy'}"
    assert len(report("run", "hog_detect(people)", tmp_path / "street.png", "--with", weights)) == 2

    image = shapes((400, 300))
    points, descriptors = map(np.asarray, cloom.orb(image, pattern=np.load(tmp_path / "orb_pattern.npy")))
    theirs, stored = cv2.ORB.create().detectAndCompute(image, None)
    matches = np.asarray(cloom.match_descriptors(descriptors, stored))
    apart = np.linalg.norm(points[:, :2] - np.array([theirs[int(i)].pt for i in matches[:, 1]]), axis=1)
    assert np.mean(apart < 0.01) >= 0.98
    assert matches[:, 2].mean() < 0.5
