"""Contours and their measures, against OpenCV."""

import cv2
import numpy as np
import pytest
from declarations import meets
from samples import DTYPES, noise, picture

import cloom

pytestmark = pytest.mark.parity
MODES = {"external": cv2.RETR_EXTERNAL, "list": cv2.RETR_LIST, "ccomp": cv2.RETR_CCOMP, "tree": cv2.RETR_TREE}
METHODS = {"none": cv2.CHAIN_APPROX_NONE, "simple": cv2.CHAIN_APPROX_SIMPLE}
POINT_TYPES = ["f32", "f64", "i32", "i64"]


def blobs(size=(150, 110), seed=0):
    return np.uint8(picture(size, seed=seed) > 130)


def masks():
    yield from (blobs(seed=seed) for seed in range(3))
    yield from (
        np.uint8(noise(size, seed=1) > level)
        for size in [(1, 1), (9, 1), (1, 9), (41, 37)]
        for level in (50, 128, 200)
    )
    yield np.uint8(np.abs(np.indices((41, 41)) - 20).max(0) % 3 == 0)
    yield np.ones((5, 30), np.uint8)
    yield np.zeros((5, 30), np.uint8)


def as_lists(contours):
    return [each.reshape(-1, 2).tolist() for each in contours]


def outlines(type):
    """Ours as two lists, and OpenCV's."""
    theirs = [
        each.reshape(-1, 2)
        for seed in range(3)
        for each in cv2.findContours(blobs(seed=seed), cv2.RETR_LIST, 2)[0]
    ]
    lengths = np.int32([len(each) for each in theirs])
    rows = np.stack([np.cumsum(lengths) - lengths, lengths], 1)
    return np.concatenate(theirs).astype(DTYPES[type]), rows, theirs


@meets("find_contours", type="u8")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("mode", MODES)
def test_find_contours(mode, method):
    for mask in masks():
        found = cloom.find_contours(mask, mode, method)
        expected, hierarchy = cv2.findContours(mask, MODES[mode], METHODS[method])
        assert as_lists(found.arrays()) == as_lists(expected)
        assert np.asarray(found.contours)[:, 2:].tolist() == (
            hierarchy.reshape(-1, 4).tolist() if expected else []
        )


def test_small_contours_can_be_left_out():
    found = cloom.find_contours(blobs(), "tree", min_area=30)
    expected = cv2.findContours(blobs(), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)[0]
    assert 0 < len(found.contours) < len(expected)
    assert as_lists(found.arrays()) == as_lists(each for each in expected if cv2.contourArea(each) >= 30)


@meets("contour_area", "arc_length", "bounding_rect")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_measures(type):
    points, rows, theirs = outlines(type)
    for flag in (False, True):
        areas, lengths = (np.ravel(op(points, flag, rows)) for op in (cloom.contour_area, cloom.arc_length))
        assert areas.tolist() == [cv2.contourArea(each, flag) for each in theirs]
        assert lengths == pytest.approx([cv2.arcLength(each, flag) for each in theirs], rel=1e-6)
    assert np.array_equal(cloom.bounding_rect(points, rows), [cv2.boundingRect(each) for each in theirs])


def test_fractions_and_a_lone_contour():
    points = np.random.default_rng(0).normal(0, 20, (50, 1, 2)).astype(np.float32)
    assert tuple(np.ravel(cloom.bounding_rect(points))) == cv2.boundingRect(points)
    assert float(cloom.contour_area(points)) == pytest.approx(cv2.contourArea(points), rel=1e-6)
    assert float(cloom.contour_area(np.zeros((0, 2)))) == 0


@meets("approx_poly_dp")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_approx_poly_dp(type):
    points, rows, theirs = outlines(type)
    for epsilon in (0, 0.7, 2, 6.5):
        for closed in (True, False):
            result = cloom.approx_poly_dp(points, epsilon, closed, contours=rows)
            assert result.points.dtype == points.dtype
            assert as_lists(result.arrays()) == as_lists(
                cv2.approxPolyDP(each, epsilon, closed) for each in theirs
            )
    assert as_lists(cloom.approx_poly_dp(theirs, 0.021, relative=True).arrays()) == as_lists(
        cv2.approxPolyDP(each, 0.021 * cv2.arcLength(each, True), True) for each in theirs
    )


@meets("convex_hull")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_convex_hull(type):
    def from_the_least(corners):
        return corners[corners.index(min(corners)) :] + corners[: corners.index(min(corners))]

    points, rows, theirs = outlines(type)
    for clockwise in (False, True):
        hulls = as_lists(cloom.convex_hull(points, clockwise, rows).arrays())
        expected = as_lists(cv2.convexHull(each, clockwise=clockwise) for each in theirs)
        assert list(map(from_the_least, hulls)) == list(map(from_the_least, expected))


@meets("min_area_rect")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_min_area_rect(type):
    points, rows, theirs = outlines(type)
    ours = np.asarray(cloom.min_area_rect(points, rows))
    expected = np.array([np.hstack(cv2.minAreaRect(each)) for each in theirs])
    # Where the rectangles differ, they tie.
    assert ours[:, 2] * ours[:, 3] == pytest.approx(expected[:, 2] * expected[:, 3], rel=1e-5)
    assert np.mean(np.abs(ours - expected).max(1) < 1e-3) > 0.85
    for corners, contour in zip(cloom.box_points(ours).arrays(), theirs, strict=True):
        assert min(cv2.pointPolygonTest(corners.copy(), point.tolist(), True) for point in contour) > -1e-3


@meets("box_points")
@pytest.mark.parametrize("type", ["f32", "f64"])
def test_box_points(type):
    rows = np.random.default_rng(0).uniform(-90, 90, (9, 5)).astype(DTYPES[type])
    expected = [cv2.boxPoints((row[:2], row[2:4], row[4])) for row in rows.tolist()]
    assert np.allclose(list(cloom.box_points(rows).arrays()), expected, atol=1e-4)


def test_a_batch():
    batch = np.stack([blobs(), 0 * blobs(), blobs(seed=1)])[..., None]
    found = cloom.find_contours(batch)
    singles = [cloom.find_contours(each) for each in batch]
    assert [each[:, :2].tolist() for each in found.arrays()] == [
        c for one in singles for c in as_lists(one.arrays())
    ]
    expected = [[area, i] for i, one in enumerate(singles) for area in np.ravel(cloom.contour_area(one))]
    assert np.asarray(cloom.contour_area(found)).tolist() == expected
    assert np.array_equal(
        cloom.draw_contours(batch, cloom.convex_hull(found))[2],
        cloom.draw_contours(batch[2], cloom.convex_hull(singles[2])),
    )


@pytest.mark.parametrize(
    ("points", "rows", "message"),
    [([[0, 0]], [[0, 2]], "2 points from the row 0 on"), ([[0, np.nan]], [[0, 1]], r"row 0 is \(0, nan\)")],
)
def test_refusals(points, rows, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(cloom.contour_area(np.float32(points), contours=np.int32(rows)))
