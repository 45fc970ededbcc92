"""Corners, descriptors and matches."""

import math

import cv2
import numpy as np
import pytest
from bounds import bound_of
from declarations import meets
from reference import for_opencv
from samples import DTYPES, data_file, mask_for, noise
from scenes import arrays, gray_file, moved, shapes, share_in_common

import cloom

pytestmark = pytest.mark.parity


@meets("fast", type="u8")
@pytest.mark.parametrize("suppression", [True, False])
@pytest.mark.parametrize("threshold", [0, 10, 60])
def test_fast(threshold, suppression):
    # Noise has more corners than the 10,000 at which OpenCV's own kernels stop.
    for image in (shapes((331, 200)), noise((700, 301)), noise((7, 7)), noise((33, 8))):
        found = cv2.FastFeatureDetector_create(threshold, suppression).detect(image)
        corners = np.asarray(cloom.fast(image, threshold, suppression))
        assert corners[:, :2].tolist() == [list(point.pt) for point in found]
        assert not suppression or corners[:, 2].tolist() == [point.response for point in found]


def unexplained_corners(ours, theirs, measure, quality, distance, is_full):
    """The corners that only one list has, less those on a tie and those that such a corner displaces."""
    best = measure.max()
    slack = bound_of("good_features_to_track")["tie"] * best
    left = set(ours) ^ set(theirs)

    def on_a_tie(x, y):
        rivals = [measure[row, column] for column, row in left if ((column, row) in ours) != ((x, y) in ours)]
        rivals += [*np.delete(measure[y - 1 : y + 2, x - 1 : x + 2], 4), quality * best]
        return np.abs(np.subtract(rivals, measure[y, x])).min() <= slack

    explained = [corner for corner in left if on_a_tie(*corner)]
    for corner in sorted(left, key=lambda each: -measure[each[::-1]]):
        is_at_the_cut = is_full and explained and corner in ours[-len(left) :] + theirs[-len(left) :]
        if is_at_the_cut or any(math.dist(corner, each) < distance for each in explained):
            explained.append(corner)
    return left - set(explained)


@meets("good_features_to_track")
@pytest.mark.parametrize(
    ("type", "most", "quality", "distance", "masked", "block", "harris"),
    [
        ("u8", 200, 0.01, 10, False, 3, False),
        ("u8", 0, 0.002, 0, True, 3, False),
        ("u8", 5000, 0.001, 2.5, False, 5, True),
        ("f32", 200, 0.01, 10, False, 3, False),
        ("f16", 200, 0.01, 10, False, 3, False),
    ],
)
def test_good_features(type, most, quality, distance, masked, block, harris):
    image = shapes((640, 481)) if type == "u8" else (shapes((640, 481)) / 255).astype(DTYPES[type])
    mask, source = mask_for((640, 481)) if masked else None, for_opencv(image)
    found = np.asarray(cloom.good_features_to_track(image, most, quality, distance, mask, block, harris))
    expected = cv2.goodFeaturesToTrack(
        source, most, quality, distance, mask=mask, blockSize=block, useHarrisDetector=harris
    )
    ours, theirs = ([(int(x), int(y)) for x, y in each] for each in (found[:, :2], expected.reshape(-1, 2)))
    measure = cv2.cornerHarris(source, block, 3, 0.04) if harris else cv2.cornerMinEigenVal(source, block)
    assert share_in_common(ours, theirs) >= 1 - bound_of("good_features_to_track")["share"]
    assert not unexplained_corners(ours, theirs, measure, quality, distance, len(ours) == most)
    assert (np.diff(found[:, 2]) <= 0).all()


@meets("orb", type="u8")
@pytest.mark.parametrize("options", [(500, 1.2, 8), (3000, 1.5, 3), (40, 2, 1)])
def test_orb_finds_opencvs_points(options):
    image = shapes((640, 481))
    points, descriptors = arrays(cloom.orb(image, *options))
    assert descriptors.shape == (len(points), 32)
    ours = {(round(x), round(y), level): facts for x, y, *facts, level in points.tolist()}
    theirs = {
        (round(each.pt[0]), round(each.pt[1]), each.octave): [each.size, each.angle, each.response]
        for each in cv2.ORB_create(*options).detect(image)
    }
    bound = bound_of("orb")
    assert share_in_common(list(ours), list(theirs)) >= 1 - bound["share"]
    for own, other in ((ours, theirs), (theirs, ours)):
        for point in own.keys() - other.keys():
            weakest_rival = min(facts[2] for (*_, level), facts in other.items() if level == point[2])
            assert own[point][2] == pytest.approx(weakest_rival, rel=bound["tie"]), f"{point} lies on no tie"
    apart = np.abs([np.subtract(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()])
    assert apart[:, 0].max() < 1e-3
    assert np.minimum(apart[:, 1], 360 - apart[:, 1]).max() < 0.5


def correct_on_graf(describe):
    """The matches, checked both ways, that lie within 3 pixels of the published homography."""
    storage = cv2.FileStorage(str(data_file("graf/H1to3p.xml")), cv2.FILE_STORAGE_READ)
    (first, query), (second, train) = (arrays(describe(gray_file(f"graf/graf{i}.png"))) for i in (1, 3))
    matches = cv2.BFMatcher(cv2.NORM_HAMMING if query.dtype == np.uint8 else cv2.NORM_L2, True).match(
        query, train
    )
    pairs = rows_of(matches).astype(int)
    expected = cv2.perspectiveTransform(
        first[None, pairs[:, 0], :2].copy(), storage.getFirstTopLevelNode().mat()
    )
    count = np.count_nonzero(np.linalg.norm(expected[0] - second[pairs[:, 1], :2], axis=1) < 3)
    print(f"graf: {count} correct matches from {len(first)} points")
    return count


def described_by(peer):
    def describe(image):
        points, descriptors = peer.detectAndCompute(image, None)
        return cv2.KeyPoint_convert(points), descriptors

    return describe


@pytest.mark.parametrize("count", [500, 2000])
def test_orb_on_graf(count):
    ours = correct_on_graf(lambda image: cloom.orb(image, count))
    assert ours >= 0.9 * correct_on_graf(described_by(cv2.ORB_create(count)))


@meets("akaze", type="u8")
def test_akaze_on_graf():
    assert correct_on_graf(cloom.akaze) >= 0.95 * correct_on_graf(
        described_by(cv2.xfeatures2d.AKAZE.create())
    )


@meets("surf", type="u8")
@pytest.mark.parametrize("extended", [False, True])
def test_surf_on_graf(extended):
    ours = correct_on_graf(lambda image: cloom.surf(image, extended=extended))
    assert ours >= correct_on_graf(lambda image: cloom.orb(image, 2000))


@pytest.mark.parametrize("describe", [cloom.orb, cloom.akaze, cloom.surf], ids=lambda op: op.__name__)
def test_a_turned_picture_matches(describe):
    image = shapes((400, 400))
    (first, query), (second, train) = describe(image), describe(moved(image, 0, 0, 70))
    pairs = np.asarray(cloom.match_descriptors(query, train, ratio=0.75)).astype(int)
    radii = [np.linalg.norm(np.asarray(points)[:, :2] - 200, axis=1) for points in (first, second)]
    assert np.count_nonzero(np.abs(radii[0][pairs[:, 0]] - radii[1][pairs[:, 1]]) < 3) >= max(
        100, 0.9 * len(pairs)
    )


def rows_of(matches):
    return np.float32([(each.queryIdx, each.trainIdx, each.distance) for each in matches]).reshape(-1, 3)


@meets("match_descriptors")
@pytest.mark.parametrize(
    ("columns", "type", "norm"),
    [(32, "u8", "hamming"), (61, "u8", "hamming"), (128, "f32", "l2"), (7, "u8", "l2")],
)
def test_matching(columns, type, norm):
    query = np.ascontiguousarray(noise((columns, 301), type=type))
    train = np.vstack([noise((columns, 500), type=type, seed=1), query[::3]])
    train[500:, 0] = 1
    kind = cv2.NORM_HAMMING if norm == "hamming" else cv2.NORM_L2
    nearest = cv2.BFMatcher(kind).knnMatch(query, train, 3)
    for options, expected in (
        ({}, [each[0] for each in nearest]),
        ({"k": 3}, [match for each in nearest for match in each]),
        ({"ratio": 0.8}, [each[0] for each in nearest if each[0].distance < 0.8 * each[1].distance]),
        ({"cross_check": True}, cv2.BFMatcher(kind, True).match(query, train)),
    ):
        assert len(expected) > 50
        ours = cloom.match_descriptors(query, train, norm, **options)
        np.testing.assert_allclose(np.asarray(ours), rows_of(expected), rtol=2e-6, err_msg=str(options))


@pytest.mark.parametrize("queries", [1, 33])
def test_columns_of_zeros_change_no_match(queries):
    """A CPU compares short descriptors in the lanes of a vector, and long ones as a GPU does."""
    short = [noise((64, rows), type="f32", seed=rows) for rows in (queries, 150)]
    long = [np.pad(each, ((0, 0), (0, 512))) for each in short]
    matches = [np.asarray(cloom.match_descriptors(*each, "l2", k=2)) for each in (short, long)]
    assert len(matches[0]) == 2 * queries
    np.testing.assert_array_equal(*matches)


def test_fewer_descriptors_than_neighbours():
    matches = cloom.match_descriptors(np.uint8([[1], [7]]), np.uint8([[3], [7]]), k=5)
    assert np.asarray(matches).tolist() == [[0, 0, 1], [0, 1, 2], [1, 1, 0], [1, 0, 1]]
