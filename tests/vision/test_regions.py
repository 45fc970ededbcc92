"""Distances, floods, holes, circles and clusters."""

import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from mock_driver import mock
from programs import in_a_process
from samples import DTYPES, noise, opencv_sample, picture, skip_on_llvmpipe

import cloom

pytestmark = pytest.mark.parity
DISTANCES = {"l1": cv2.DIST_L1, "l2": cv2.DIST_L2, "c": cv2.DIST_C}
MASKS = {"precise": cv2.DIST_MASK_PRECISE, "three": 3, "five": 5}


def sample(name):
    return cv2.imread(str(opencv_sample(name)))


@meets("distance_transform", type="u8")
@pytest.mark.parametrize(
    ("distance", "mask_size"),
    [("l2", "precise"), ("l2", "three"), ("l2", "five"), ("l1", "three"), ("c", "three")],
)
def test_distance_transform(distance, mask_size):
    masks = [
        np.uint8(picture((131, 70)) > 60),
        np.uint8(noise((300, 200)) != 7) | np.uint8(noise((300, 200), seed=1) > 30),
    ]
    for size in [(1, 1), (33, 1), (1, 70), (200, 150)]:
        masks.append(np.full(size[::-1], 9, np.uint8))
        masks[-1][-1, 0] = 0
    for mask in masks:
        expected = cv2.distanceTransform(mask, DISTANCES[distance], MASKS[mask_size])
        check("distance_transform", cloom.distance_transform(mask, distance, mask_size), expected)
    assert np.asarray(cloom.distance_transform(np.ones((40, 20), np.uint8), distance, mask_size)).min() > 1e19


@meets("watershed", type="u8")
def test_watershed():
    image, rng = sample("smarties.png"), np.random.default_rng(0)
    markers = np.zeros(image.shape[:2], np.int32)
    for label in range(1, 40):
        cv2.circle(markers, rng.integers(0, 350, 2).tolist(), 3, label, -1)
    assert np.array_equal(cloom.watershed(image, markers), cv2.watershed(image, markers.copy()))
    gray = image[..., 1]
    assert np.array_equal(
        cloom.watershed(gray, markers), cv2.watershed(np.dstack([gray] * 3), markers.copy())
    )
    assert np.asarray(cloom.watershed(gray[:2, :1], markers[:2, :1])).tolist() == [[-1], [-1]]


@meets("flood_fill")
@pytest.mark.parametrize(("type", "channels"), [("u8", 1), ("u8", 3), ("i32", 1), ("f32", 3)])
def test_flood_fill(type, channels):
    image, paint = picture((90, 70), channels).astype(DTYPES[type]), [9, 200, 30][:channels]
    for connectivity in (4, 8):
        for fixed, below, above in [(False, 0, 0), (False, 6 * channels, 9 * channels), (True, 70, 90)]:
            flags = connectivity | 255 << 8 | cv2.FLOODFILL_FIXED_RANGE * fixed
            _, expected, mask, _ = cv2.floodFill(
                image.copy(), np.zeros((72, 92), np.uint8), (40, 30), paint, [below] * 3, [above] * 3, flags
            )
            filled, region = cloom.flood_fill(image, (40, 30), paint, below, above, connectivity, fixed)
            assert np.array_equal(region, mask[1:-1, 1:-1])
            assert np.array_equal(filled, expected)


@meets("inpaint", type="u8")
@pytest.mark.parametrize("name", ["fruits.jpg", "building.jpg", "messi5.jpg"])
def test_inpaint_is_as_near_to_the_truth_as_opencv(name):
    image, rng = sample(name), np.random.default_rng(0)
    for thickness in (2, 7, 21):
        mask = np.zeros(image.shape[:2], np.uint8)
        cv2.polylines(mask, list(rng.integers(-20, 500, (12, 2, 2))), False, 255, thickness)
        damaged = np.where(mask[..., None], 255, image).astype(np.uint8)
        ours, theirs = (
            np.asarray(cloom.inpaint(damaged, mask)),
            cv2.inpaint(damaged, mask, 3, cv2.INPAINT_TELEA),
        )
        assert np.array_equal(ours[mask == 0], image[mask == 0])
        assert cv2.norm(ours, image) <= 1.05 * cv2.norm(theirs, image)


def discs(seed):
    rng = np.random.default_rng(seed)
    truth = np.array([(x, y, 0) for x in (60, 170, 280) for y in (60, 170)]) + rng.uniform(
        [-8, -8, 15], [8, 8, 42], (6, 3)
    )
    y, x = np.indices((230, 340))
    image = 60 + sum(130 * np.clip(r + 0.5 - np.hypot(x - cx, y - cy), 0, 1) for cx, cy, r in truth)
    return cv2.GaussianBlur(np.uint8(image + rng.normal(0, 4, image.shape)), (5, 5), 0), truth


@meets("hough_circles", type="u8")
@pytest.mark.parametrize("dp", [1, 1.5, 2])
def test_hough_circles_finds_known_circles_as_well_as_opencv(dp):
    errors = np.zeros(2)
    for seed in range(4):
        image, truth = discs(seed)
        ours = np.asarray(cloom.hough_circles(image, dp, 40, 100, 20, 10, 50))
        theirs = cv2.HoughCircles(image, cv2.HOUGH_GRADIENT, dp, 40, None, 100, 20, 10, 50).reshape(-1, 3)
        assert len(ours) == len(truth)
        assert (np.diff(ours[:, 3]) <= 0).all()
        errors += [np.linalg.norm(each[:, None, :3] - truth, axis=2).min(0).sum() for each in (ours, theirs)]
    assert errors[0] <= 1.05 * errors[1]


def test_hough_circles_on_sweets():
    gray = cv2.medianBlur(cv2.cvtColor(sample("smarties.png"), cv2.COLOR_BGR2GRAY), 5)
    theirs = cv2.HoughCircles(gray, cv2.HOUGH_GRADIENT, 1, 22, None, 100, 30, 1, 30).reshape(-1, 3)
    ours = np.asarray(cloom.hough_circles(gray, 1, 22, 100, 30, 1, 30))
    assert abs(len(ours) - len(theirs)) <= 1
    assert np.sum(np.linalg.norm(ours[:, None, :3] - theirs, axis=2).min(0) > 4) <= 1
    assert cloom.hough_circles(0 * gray, 1, 22).shape == (0, 4)


@meets("kmeans")
@pytest.mark.parametrize(
    ("type", "samples", "k"), [("u8", "pixels", 8), ("f32", "rows", 2), ("f32", "rows", 30)]
)
def test_kmeans_is_as_compact_as_opencv(type, samples, k):
    if k > 8:
        skip_on_llvmpipe("ends the loop that seeds so many centres early")
    image = sample("fruits.jpg")[::4, ::4].astype(DTYPES[type])
    rows = np.float32(image).reshape(-1, 3)
    given = image if samples == "pixels" else rows
    labels, centres, compactness = map(np.asarray, cloom.kmeans(given, k, samples=samples))
    assert labels.shape == (image.shape[:2] if samples == "pixels" else (len(rows), 1))
    distances = np.square(rows[:, None] - centres).sum(2, dtype=float)
    assert np.take_along_axis(distances, labels.reshape(-1, 1), 1)[:, 0] == pytest.approx(
        distances.min(1), abs=0.01
    )
    assert compactness == pytest.approx(distances.min(1).sum(), rel=1e-5)
    cv2.setRNGSeed(0)
    assert (
        compactness
        <= 1.05 * cv2.kmeans(rows, k, None, (cv2.TERM_CRITERIA_MAX_ITER, 20, 0), 3, cv2.KMEANS_PP_CENTERS)[0]
    )
    assert np.array_equal(cloom.kmeans(given, k, samples=samples)[1], centres)


def test_kmeans_in_a_phones_small_work_groups():
    in_a_process(test_kmeans_is_as_compact_as_opencv, "u8", "pixels", 8, **mock("mali_t628"))


def test_kmeans_with_fewer_distinct_samples_than_clusters():
    _, centres, compactness = cloom.kmeans(np.float32([[1, 2, 3]] * 5 + [[4, 5, 6]]), 4)
    assert float(compactness) == 0
    assert {tuple(row) for row in centres} == {(1, 2, 3), (4, 5, 6)}


def test_a_batch_gives_what_each_picture_would():
    batch = np.stack([discs(seed)[0] for seed in range(2)])[..., None]
    assert np.array_equal(
        cloom.distance_transform(batch // 128)[1, ..., 0], cloom.distance_transform(batch[1, ..., 0] // 128)
    )
    circles = np.asarray(cloom.hough_circles(batch, 1, 40, 100, 20, 10, 50))
    assert np.array_equal(
        circles[circles[:, 4] == 1, :4], cloom.hough_circles(batch[1], 1, 40, 100, 20, 10, 50)
    )
    centres = cloom.kmeans(batch, 2, samples="pixels")[1]
    assert np.array_equal(
        np.reshape(centres, (2, 2))[1], np.ravel(cloom.kmeans(batch[1], 2, samples="pixels")[1])
    )


GRAY = np.zeros((9, 9), np.uint8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.watershed(GRAY, np.int32(GRAY[1:])), "the picture's size"),
        (lambda: cloom.flood_fill(GRAY, (9, 0), 1)[0], "outside the picture"),
        (lambda: cloom.flood_fill(GRAY, 0, 1, -1)[0], "from 0 on"),
        (lambda: cloom.inpaint(GRAY, GRAY + 1), "covers the whole picture"),
        (lambda: cloom.hough_circles(GRAY, 1, 1, min_radius=9, max_radius=3), "at least min_radius"),
        (lambda: cloom.kmeans(GRAY, 10)[0], "only 9 samples"),
        (lambda: cloom.kmeans(np.float32([[1, 2, 3], [np.nan, 0, 0]]), 2)[0], "must be finite"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(call())
