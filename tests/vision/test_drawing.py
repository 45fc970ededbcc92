"""Pictures of the vision operators' results."""

import cv2
import numpy as np
import pytest
from declarations import meets
from samples import noise

import cloom

pytestmark = pytest.mark.parity
BLACK = np.zeros((40, 60), np.uint8)


def marked(image):
    return np.asarray(image).any(axis=2).astype(np.uint8)


def are_near(ours, theirs):
    """Each has a pixel beside each of the other's."""
    grown = [cv2.dilate(each, np.ones((3, 3))) for each in (ours, theirs)]
    return theirs.any() and (ours <= grown[1]).all() and (theirs <= grown[0]).all()


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_points_leave_the_rest_and_the_input_alone(channels):
    pixels = noise((61, 40), channels)
    image = cloom.Image(pixels)
    points = np.array([[5, 7], [60, 39], [-9, 3], [1e30, 0], [np.nan, 1]])
    expected = np.dstack([pixels] * 3) if channels == 1 else pixels.copy()
    expected[[7, 39], [5, 60]] = [1, 2, 3, 255][: max(channels, 3)]
    assert np.array_equal(cloom.draw_points(image, points, [1, 2, 3], 0), expected)
    assert np.array_equal(image, pixels)


@meets("draw_points", "draw_lines", type="u8")
def test_circles_segments_and_lines():
    assert are_near(
        marked(cloom.draw_points(BLACK, np.int32([[50, 20]]), radius=15)),
        cv2.circle(BLACK.copy(), (50, 20), 15, 1),
    )
    segment = cloom.draw_lines(BLACK, np.int32([[-50, -20, 30, 33]]))
    assert are_near(marked(segment), cv2.line(BLACK.copy(), (-50, -20), (30, 33), 1))
    rows, columns = marked(cloom.draw_lines(BLACK, np.float32([[12, np.pi / 2, 99]]))).nonzero()
    assert (set(rows), list(columns)) == ({12}, list(range(60)))


@meets("draw_matches", type="u8")
def test_matches():
    first, second = np.float32([[1, 1], [10, 30]]), np.float32([[20, 5]])
    result = cloom.draw_matches(
        BLACK, first, np.zeros((20, 30, 3), np.uint8), second, np.float32([[1, 0, 9]])
    )
    expected = cv2.line(np.zeros((40, 90), np.uint8), (10, 30), (80, 5), 1)
    for centre in [(10, 30), (80, 5)]:
        cv2.circle(expected, centre, 3, 1)
    assert are_near(marked(result), expected)


@meets("color_flow", type="f32")
def test_flow():
    flow = np.float32([[[0, 0], [4, 0], [-4, 0], [2, 0], [np.nan, 0]]])
    colours = [[255, 255, 255], [255, 0, 0], [0, 255, 255], [255, 128, 128], [0, 0, 0]]
    assert np.abs(np.asarray(cloom.color_flow(flow))[0] - np.array(colours)).max() <= 1
    assert np.asarray(cloom.color_flow(flow, 2))[0, 3].tolist() == [255, 0, 0]
    assert (np.asarray(cloom.color_flow(flow[:, :1])) == 255).all()


@meets("color_disparity", type="i16")
def test_disparity():
    disparities = np.int16([[-16, 0, 80, 160]])
    colours = [[0, 0, 0], [0, 0, 128], [128, 255, 128], [128, 0, 0]]
    assert np.abs(np.asarray(cloom.color_disparity(disparities))[0] - np.array(colours)).max() <= 1
    assert np.asarray(cloom.color_disparity(disparities, 20))[0, 3].tolist() == [128, 255, 128]
