"""Lines and connected components."""

import cv2
import numpy as np
import pytest
from bounds import bound_of
from declarations import meets
from samples import SIZES, noise, picture
from scenes import arrays, shapes, share_in_common

import cloom

pytestmark = pytest.mark.parity
DEGREE = np.pi / 180


@meets("hough_lines", type="u8")
@pytest.mark.parametrize(
    ("rho", "theta", "threshold", "first", "last"),
    [(1, DEGREE, 50, 0, np.pi), (2.5, 0.05, 10, 0, np.pi), (0.02, 3 * DEGREE, 2, 0.5, 2)],
)
def test_hough_lines(rho, theta, threshold, first, last):
    edges = cv2.Canny(shapes((331, 200)), 100, 300)
    ours = np.asarray(cloom.hough_lines(edges, rho, theta, threshold, first, last))
    theirs = cv2.HoughLinesWithAccumulator(edges, rho, theta, threshold, min_theta=first, max_theta=last)
    steps = [np.rint((each.reshape(-1, 3) - [0, first, 0]) / [rho, theta, 1]) for each in (ours, theirs)]
    bound = bound_of("hough_lines")
    assert share_in_common(*steps) >= 1 - bound["share"]
    y, x = edges.nonzero()
    # OpenCV adds its angles up in f32. A peak depends on the votes of its cell and of the four beside it.
    angles = np.cumsum(np.float32([first] + [theta] * round(np.pi / theta + 1)), dtype=np.float32).astype(
        float
    )
    for column, row, _ in set(map(tuple, steps[0])) ^ set(map(tuple, steps[1])):
        near = angles[max(int(row) - 1, 0) : int(row) + 2, None]
        votes = (x * np.cos(near) + y * np.sin(near)) / rho - column
        to_an_edge = np.abs(votes[..., None] - [-1.5, -0.5, 0.5, 1.5]).min() * rho
        assert to_an_edge <= bound["tie"], f"the line in cell {column}, {row} lies on no tie"
    assert (np.diff(ours[:, 2]) <= 0).all()


def drawn(segments, size):
    canvas = np.zeros(size[::-1], np.uint8)
    for x1, y1, x2, y2 in np.reshape(segments, (-1, 4)).tolist():
        cv2.line(canvas, (x1, y1), (x2, y2), 255)
    return canvas


@meets("hough_lines_p", type="u8")
@pytest.mark.parametrize("seed", range(3))
def test_hough_segments(seed):
    size, bound = (640, 401), bound_of("hough_lines_p")
    truth = np.random.default_rng(seed).integers(0, size * 2, (20, 4))
    edges = drawn(truth, size) | (noise(size, seed=seed) == 7) * np.uint8(255)
    ours = np.asarray(cloom.hough_lines_p(edges, 1, DEGREE, 30, 30, 5))
    theirs = cv2.HoughLinesP(edges, 1, DEGREE, 30, minLineLength=30, maxLineGap=5)

    for these, those in ((theirs, ours), (ours, truth)):
        distances = cv2.distanceTransform(~drawn(those, size), cv2.DIST_C, 3)[drawn(these, size) != 0]
        assert np.mean(distances > bound["within"]) <= bound["share"]
        assert distances.max() <= bound["farthest"]
    assert len(ours) <= 1.5 * len(theirs.reshape(-1, 4))
    assert (np.diff(np.linalg.norm(ours[:, :2] - ours[:, 2:], axis=1)) <= 0).all()


def test_hough_segments_respect_gaps_and_lengths():
    edges = drawn([[10, 20, 60, 20], [65, 20, 90, 20], [5, 30, 5, 70]], (100, 80))

    def segments(*limits):
        return np.asarray(cloom.hough_lines_p(edges, 1, DEGREE, 20, *limits)).tolist()

    assert segments(20, 4) == [[10, 20, 90, 20], [5, 30, 5, 70]]
    assert segments(20, 3) == [[10, 20, 60, 20], [5, 30, 5, 70], [65, 20, 90, 20]]
    assert segments(41, 3) == [[10, 20, 60, 20]]


def snake(size):
    """One component, as long as a picture allows."""
    image = np.zeros(size[::-1], np.uint8)
    image[:, ::2] = image[0, 1::4] = image[-1, 3::4] = 1
    return image


@meets("connected_components", type="u8")
@pytest.mark.parametrize("schedule", [None, "other"])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_components(connectivity):
    images = [noise(size) > 120 for size in SIZES] + [picture((700, 301)) > 128, snake((401, 300))]
    images += [np.indices((400, 400)).sum(0) % 2, np.ones((40, 70)), np.zeros((40, 70))]
    for image in (each.astype(np.uint8) for each in images):
        labels, stats, centroids = arrays(cloom.connected_components(image, connectivity))
        count, theirs, their_stats, their_centroids = cv2.connectedComponentsWithStats(
            image, connectivity=connectivity
        )
        present, firsts = np.unique(labels, return_index=True)
        order = np.zeros(len(stats), int)
        order[present] = theirs.flat[firsts]
        assert len(stats) == len(set(order)) == count
        assert np.array_equal(order[labels], theirs)
        assert (np.diff(firsts[present > 0]) > 0).all()
        assert np.array_equal(stats[present], their_stats[order[present]])
        np.testing.assert_allclose(centroids, their_centroids[order], rtol=1e-12)
