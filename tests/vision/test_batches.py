"""A batch gives what a call for each of its pictures gives."""

import numpy as np
import pytest
from bounds import VISION, schema
from reference import assert_same
from scenes import CASCADES, moved, shapes

import cloom

SIZE = (91, 75)
JOBS = [
    "a = fast(30); b = draw_points(a)",
    "a = good_features_to_track(20, 0.01, 5); b, c, d = optical_flow_pyr_lk(next, a, 7, 1, 3)",
    """a, b = orb(20, levels=2); c, d = next | orb(20, levels=2)
    e = b | match_descriptors(d, cross_check=true); f = draw_matches(a, next, c, e)""",
    "a = threshold(150) | hough_lines(2, 0.3, 20); b = draw_lines(a)",
    "a = threshold(150) | hough_lines_p(1, 0.8, 30, 10); b = draw_lines(a)",
    "a, b, c = threshold(150) | connected_components; d = draw_points(c)",
    "a = optical_flow_farneback(next, levels=1, win_size=5, iterations=2, poly_n=2); b = a | color_flow",
    "a, model = mog2; b, model = next | mog2(model)",
    "a = stereo_bm(next, 16, 5); b = a | color_disparity",
    "a = nl_means(10, 3, 3); b = cvt_color(gray2rgb) | nl_means(10, 3, 3)",
    """a, b = threshold(150) | find_contours; c = a | contour_area(contours=b); d = a | arc_length(contours=b)
    e, f = a | approx_poly_dp(2, contours=b); g, h = a | convex_hull(contours=b); i = a | bounding_rect(b)
    j, k = a | min_area_rect(b) | box_points
    l = draw_contours(a, b) | draw_polygons(j, contours=k) | draw_rectangles(i)""",
    """a, b = orb(20, levels=2); c, d = next | orb(20, levels=2)
    e = b | match_descriptors(d); f = e | match_indices; g = c | take(e, 1)""",
    """holes = threshold(150); a = holes | distance_transform; b, c, d = holes | connected_components
    e = watershed(b); f, g = flood_fill(9, 0, 9, 9); h = inpaint(holes)""",
    "a = hough_circles(1, 20, 100, 10, 5, 12); b = draw_circles(a)",
    "a, b, c = kmeans(2, 3, attempts=2, samples=pixels)",
    """a = undistort([[80, 0, 45], [0, 80, 37], [0, 0, 1]], [0.1, 0, 0, 0]); b = draw_text("a", 20)""",
    "a, b = orb(20, levels=2); c = draw_detections(a)  # any six columns will do",
    f"""a = hog(win_size=16); b = detect_cascade("{CASCADES}/haar.xml", 1.5, 0); c = b | group_rectangles(0)
    d = hog_detect({[1] * 9 + [-1] * 27}, -1.5, scale=1.5, group_threshold=0, win_size=16)""",
    "a, b = akaze(0.0002, 1, 2); c, d = surf(2000, 1, 1)",
    "a = optical_flow_dis(next); b = optical_flow_tvl1(next, scales=2, warps=1, iterations=2)",
    """a, model = background_subtractor_knn; b, model = next | background_subtractor_knn(model)
    c = threshold(150) | update_motion_history(in, 1, 5); d, e = c | calc_motion_gradient(0.5, 3)
    f = e | calc_global_orientation(d, c, 5); g, h = c | segment_motion(1, 1)""",
    """a = anisotropic_diffusion(0.1, 0.1, 2); b, c, model = retina
    d, model = warp_projection([90, 45, 37, 1, 0, 0, 0, 1, 0, 0, 0, 1])""",
]
# These refuse a picture with too few points.
FITS = [
    """a = good_features_to_track(20, 0.01, 5); b = corner_sub_pix(a, 2)
    c, d, e = optical_flow_pyr_lk(next, b, 7, 1, 3); f = c | compress(d)
    g, h = b | find_homography(c, ransac); i, j = b | estimate_affine_2d(c)
    k, l = b | estimate_affine_partial_2d(c); m = b | perspective_transform(g)""",
    """a = good_features_to_track(4, 0.01, 15) | order_corners
    b = a | get_perspective_transform([[0, 0], [9, 0], [9, 9], [0, 9]])
    c = good_features_to_track(3, 0.01, 15) | get_affine_transform([[0, 0], [9, 0], [0, 9]])""",
]
TAKE_NO_PICTURE = {"get_rotation_matrix_2d", "init_undistort_rectify_map"}
# These make one result of all the pictures.
JOIN_PICTURES = {"blend_feather", "blend_multi_band", "estimate_cameras", "gpc_train", "merge_mertens"}
JOIN_PICTURES |= {"stitch", "super_resolution_btvl1", "timelapse"}


def pictures(count=8):
    """One in the middle has nothing to find."""
    return [np.full(SIZE[::-1], 7, np.uint8) if i == 2 else shapes(SIZE, i) for i in range(count)]


def batch_of(images):
    return np.stack(images)[..., None]


def computed(text, first, second, **options):
    named = cloom.Pipeline(text, inputs=["next"]).named(first, next=second)
    named.pop("model", None)
    cloom.evaluate(*named.values(), **options)
    return {name: np.asarray(image) for name, image in named.items()}


def joined(lists):
    return np.vstack([np.insert(rows, rows.shape[1], i, axis=1) for i, rows in enumerate(lists)])


def test_every_operator_has_a_job():
    others = {name for name in VISION & schema().keys() if name not in "".join(JOBS + FITS)}
    assert others == TAKE_NO_PICTURE | JOIN_PICTURES | {"gpc_match", "track_kcf"}


def test_one_forest_matches_a_batch():
    firsts = pictures(3)
    seconds = [moved(image, -2, 0) for image in firsts]
    flows = np.broadcast_to(np.float32([-2, 0]), (3, *SIZE[::-1], 2)).copy()
    forest = cloom.gpc_train(batch_of(firsts), batch_of(seconds), flows)
    expected = [np.asarray(cloom.gpc_match(*pair, forest)) for pair in zip(firsts, seconds, strict=True)]
    assert len(expected[0]) > 100
    assert_same(cloom.gpc_match(batch_of(firsts), batch_of(seconds), forest), joined(expected))


def test_each_target_is_tracked_in_its_own_picture():
    def tracked(first, second, boxes):
        return np.asarray(cloom.track_kcf(second, model=cloom.track_kcf(first, boxes)[1])[0])

    firsts, box = pictures(2), [30, 20, 24, 24]
    seconds = [moved(image, 2, i) for i, image in enumerate(firsts)]
    expected = joined([tracked(*pair, [box]) for pair in zip(firsts, seconds, strict=True)])
    assert np.allclose(
        tracked(batch_of(firsts), batch_of(seconds), [[*box, 0], [*box, 1]]), expected, atol=1e-3
    )


@pytest.mark.parametrize("text", JOBS + FITS, ids=lambda text: text.split("=")[1].split("(")[0].strip())
def test_a_batch_of_8_gives_what_8_calls_give(text):
    firsts = pictures() if text in JOBS else [shapes(SIZE, i) for i in range(8)]
    seconds = [moved(image, -2, 0) for image in firsts]
    singles = [computed(text, *pair) for pair in zip(firsts, seconds, strict=True)]
    for name, result in computed(text, batch_of(firsts), batch_of(seconds)).items():
        parts = [single[name] for single in singles]
        assert sum(part.size for part in parts) > 0
        is_list = result.ndim == parts[0].ndim == 2
        assert_same(result, joined(parts) if is_list else np.stack(parts).reshape(result.shape))


def test_a_users_points_name_their_pictures_in_any_order():
    images = pictures(3)
    points = np.float32([[50, 20, 2], [10, 10, 0], [70, 60, 2]])
    expected = [cloom.draw_points(image, points[points[:, 2] == i, :2]) for i, image in enumerate(images)]
    assert_same(cloom.draw_points(batch_of(images), points), np.stack(expected))
    for stray in (3, -1, 0.5, np.nan):
        with pytest.raises(cloom.UsageError, match="must name an image from 0 to 2"):
            cloom.evaluate(cloom.draw_points(batch_of(images), np.float32([[5, 5, stray]])))


def test_one_list_of_descriptors_serves_a_whole_batch():
    images = pictures(3)
    singles = [np.asarray(cloom.orb(image, 20, levels=2)[1]) for image in images]
    descriptors = cloom.orb(batch_of(images), 20, levels=2)[1]
    # Once as a list that is still to be computed, and once as one that is.
    for _ in range(2):
        expected = joined([np.asarray(cloom.match_descriptors(each, singles[0])) for each in singles])
        assert_same(cloom.match_descriptors(descriptors, singles[0]), expected)


def test_the_lists_of_another_batch_are_refused():
    with pytest.raises(cloom.UsageError, match="batch of 3, but is of a batch of 2"):
        cloom.draw_points(batch_of(pictures(3)), cloom.fast(batch_of(pictures(2))))
