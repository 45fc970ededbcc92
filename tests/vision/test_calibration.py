"""Matrices from points, and lenses."""

import cv2
import numpy as np
import pytest
from bounds import bound_of, check
from declarations import meets
from samples import DTYPES, opencv_sample, picture

import cloom

pytestmark = pytest.mark.parity
POINT_TYPES = ["f32", "f64", "i32", "i64"]
TRUTHS = {
    "find_homography": np.array([[0.9, 0.2, 30], [-0.1, 1.1, -20], [2e-4, -1e-4, 1]]),
    "estimate_affine_2d": np.array([[0.9, 0.2, 30], [-0.1, 1.1, -20], [0, 0, 1]]),
    "estimate_affine_partial_2d": np.array([[0.9, 0.2, 30], [-0.2, 0.9, -20], [0, 0, 1]]),
}
THEIRS = {
    "find_homography": lambda a, b: cv2.findHomography(a, b, cv2.RANSAC),
    "estimate_affine_2d": cv2.estimateAffine2D,
    "estimate_affine_partial_2d": cv2.estimateAffinePartial2D,
}
CAMERA = np.array([[150.0, 0, 80], [0, 140, 55], [0, 0, 1]])
COEFFICIENTS = np.array(
    [-0.3, 0.1, 0.002, -0.003, 0.05, 0.02, -0.01, 0.03, 0.004, 0.001, -0.002, 0.003, 0.02, -0.03]
)


def through(matrix, points):
    return cv2.perspectiveTransform(np.float64(points)[None], np.vstack([matrix, [0, 0, 1]])[:3])[0]


def pairs(truth, seed, false_share=0.0, count=200):
    rng = np.random.default_rng(seed)
    points = np.rint(rng.uniform(0, 900, (count, 2)))
    targets = through(truth, points) + rng.normal(0, 0.7, points.shape)
    false = rng.random(count) < false_share
    targets[false] = rng.uniform(0, 900, (false.sum(), 2))
    return points, targets, ~false


def miss(matrix, truth, points):
    return np.linalg.norm(through(np.asarray(matrix), points) - through(truth, points), axis=1).mean()


def test_get_rotation_matrix_2d():
    assert np.allclose(
        cloom.get_rotation_matrix_2d((30.5, 7), 33, 1.2), cv2.getRotationMatrix2D((30.5, 7), 33, 1.2), 1e-14
    )


@meets("get_affine_transform", "get_perspective_transform", "order_corners")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_exact_maps(type):
    corners, to = (
        np.float32([[70, 40], [900, 90], [820, 700], [30, 610]]),
        np.float32([[0, 0], [599, 0], [599, 799], [0, 799]]),
    )
    given = corners.astype(DTYPES[type])
    assert np.allclose(
        cloom.get_affine_transform(given[:3], to[:3]), cv2.getAffineTransform(corners[:3], to[:3]), 1e-9
    )
    assert np.allclose(
        cloom.get_perspective_transform(given, to), cv2.getPerspectiveTransform(corners, to), 1e-7
    )
    for order in ([2, 0, 3, 1], [3, 2, 1, 0]):
        assert np.array_equal(cloom.order_corners(given[order]), corners)


@pytest.mark.parametrize("type", POINT_TYPES)
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=meets(name, method=["ransac", "least_squares"])) for name in TRUTHS]
)
def test_fits_are_as_good_as_opencvs(name, type):
    fit, truth = getattr(cloom, name), TRUTHS[name]
    ours = theirs = 0
    for seed in range(10):
        points, targets, true = pairs(truth, seed, 0.5)
        matrix, inliers = fit(points.astype(DTYPES[type]), targets, "ransac")
        assert np.mean(np.ravel(inliers) == true) > 0.98
        ours += miss(matrix, truth, points)
        theirs += miss(THEIRS[name](points, targets)[0], truth, points)
    assert ours <= 1.05 * theirs
    assert np.array_equal(fit(points, targets, "ransac")[0], matrix)
    assert miss(fit(points[true], targets[true], "least_squares")[0], truth, points) < 0.4


def test_least_squares_gives_opencvs_homography():
    points, targets, _ = pairs(TRUTHS["find_homography"], 0)
    assert (
        miss(cloom.find_homography(points, targets)[0], cv2.findHomography(points, targets)[0], points) < 1e-3
    )


@meets("perspective_transform")
@pytest.mark.parametrize("type", POINT_TYPES)
def test_perspective_transform(type):
    points = pairs(np.eye(3), 0)[0] - 300
    for matrix in (TRUTHS["find_homography"], cloom.Image(TRUTHS["estimate_affine_2d"][:2])):
        expected = through(np.asarray(matrix), points).astype(np.float32)
        check(
            "perspective_transform",
            cloom.perspective_transform(points.astype(DTYPES[type]), matrix),
            expected,
        )
    assert np.asarray(
        cloom.perspective_transform([[1.0, 2]], [[1, 0, 0], [0, 1, 0], [1, 0, -1]])
    ).tolist() == [[0, 0]]


def test_each_image_of_a_batch_gets_its_own_matrix():
    frames = np.stack([picture((90, 70), seed=seed) for seed in range(2)])[..., None]
    corners = cloom.good_features_to_track(frames, 20, 0.01, 5)
    shifts = np.array([[[1, 0, 3], [0, 1, 0]], [[1, 0, 0], [0, 1, -2]]], float)
    matrices, inliers = cloom.estimate_affine_2d(
        corners, cloom.perspective_transform(corners, cloom.Image(shifts[..., None]))
    )
    assert np.allclose(np.reshape(matrices, (2, 2, 3)), shifts, atol=1e-6)
    assert np.asarray(inliers).tolist() == [[1, 0]] * 20 + [[1, 1]] * 20
    assert np.array_equal(
        cloom.warp_affine(frames, matrices, interpolation="nearest"),
        cloom.warp_affine(frames, shifts, interpolation="nearest"),
    )


@pytest.mark.parametrize("count", [4, 5, 8, 12, 14])
def test_init_undistort_rectify_map(count):
    turn = cv2.Rodrigues(np.array([0.02, -0.03, 0.01]))[0] if count > 5 else None
    new = np.hstack([CAMERA * [[0.8], [0.9], [1]], np.ones((3, 1))]) if count > 4 else CAMERA
    ours = cloom.init_undistort_rectify_map(CAMERA, COEFFICIENTS[:count], turn, new, (161, 113))
    theirs = cv2.initUndistortRectifyMap(CAMERA, COEFFICIENTS[:count], turn, new, (161, 113), cv2.CV_32FC1)
    assert np.abs(np.array(ours) - theirs).max() <= bound_of("init_undistort_rectify_map")["within"]


@meets("undistort")
@pytest.mark.parametrize("type", ["u8", "u16", "f32"])
def test_undistort(type):
    image = picture((161, 113), 3, type)
    maps = cv2.initUndistortRectifyMap(CAMERA, COEFFICIENTS[:5], None, CAMERA, (161, 113), cv2.CV_32FC1)
    result = cloom.undistort(image, CAMERA, COEFFICIENTS[:5])
    assert len(cloom.explain(result)) == 1
    check("undistort", result, cv2.remap(image, *maps, cv2.INTER_LINEAR))


@meets("corner_sub_pix")
@pytest.mark.parametrize("type", ["u8", "f32"])
def test_corner_sub_pix(type):
    board = cv2.imread(str(opencv_sample("left01.jpg")), cv2.IMREAD_GRAYSCALE)
    corners = np.rint(cv2.findChessboardCorners(board, (9, 6))[1]).reshape(-1, 2) + np.float32([1, -1])
    board, criteria = (
        board.astype(DTYPES[type]),
        (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 30, 0.01),
    )
    for size, zone in (((5, 5), (-1, -1)), ((7, 4), (1, 1))):
        expected = cv2.cornerSubPix(board, corners.copy(), size, zone, criteria).reshape(-1, 2)
        assert (
            np.abs(np.asarray(cloom.corner_sub_pix(board, corners, size, zone)) - expected).max()
            <= bound_of("corner_sub_pix")["within"]
        )
    outside = np.float32([[-5, 3], [np.nan, 1], [1e30, 0]])
    assert np.array_equal(cloom.corner_sub_pix(board, outside), outside, equal_nan=True)


LINE = np.float32([[i, 2 * i] for i in range(6)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.find_homography(LINE[:3], LINE[:3])[0], "at least 4 pairs of points, but has 3"),
        (lambda: cloom.find_homography(LINE, LINE[:5])[0], "6 and 5 rows"),
        (lambda: cloom.find_homography(LINE, LINE)[0], "lie on one line"),
        (lambda: cloom.estimate_affine_2d(LINE, LINE)[0], "lie on one line"),
        (lambda: cloom.get_affine_transform(LINE, LINE), "needs 3 pairs"),
        (lambda: cloom.order_corners(LINE), "4 corners, but there are 6"),
        (lambda: cloom.perspective_transform(LINE, np.eye(4)), "2 or 3 rows of 3"),
        (lambda: cloom.undistort(picture((9, 9)), CAMERA, [1, 2, 3]), "4, 5, 8, 12 or 14"),
        (lambda: cloom.undistort(picture((9, 9)), 0 * CAMERA, [0] * 4), "no inverse"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(call())
