"""What all vision operators share: empty lists, bad input, the command, and other drivers."""

import json
import pickle

import cv2
import numpy as np
import pytest
from bounds import VISION, schema
from mock_driver import mock
from programs import command, report
from samples import WIDE, noise
from scenes import CASCADES, arrays, moved, shapes

import cloom

FLAT = np.full((80, 90), 7, np.uint8)
NO_POINTS = np.zeros((0, 2), np.float32)
FEATURES = """
corners = fast(30); good = good_features_to_track(20, 0.01, 5); points, descriptors = orb(20, levels=2)
matches = descriptors | match_descriptors(descriptors, cross_check=true)
edges = threshold(150)
lines = edges | hough_lines(2, 0.3, 20); segments = edges | hough_lines_p(1, 0.8, 30, 10)
labels, stats, centroids = edges | connected_components
tracked, status, error = optical_flow_pyr_lk(next, good, 7, 1, 3)
flow = optical_flow_farneback(next, levels=1, win_size=5, iterations=2, poly_n=2) | color_flow(4)
first, model = mog2; mask, last = next | mog2(model)
depth = stereo_bm(next, 16, 5) | color_disparity; clean = nl_means(10, 3, 3)
drawn = draw_points(corners) | draw_lines(segments) | draw_matches(points, next, points, matches)
pairs = matches | match_indices; fine = corner_sub_pix(good, 2, max_iter=2) | take([0, 1, 2, 3, 4, 5])
moved = fine | perspective_transform([[1, 0.1, 2], [0, 1, 3], [0.001, 0, 1]])
h, inliers = fine | find_homography(moved, ransac); chosen = fine | compress(inliers)
a, inliers = fine | estimate_affine_2d(moved); s, inliers = fine | estimate_affine_partial_2d(moved)
a = fine | take([0, 1, 2]) | get_affine_transform([[0, 0], [9, 0], [0, 9]])
r = get_rotation_matrix_2d([9, 9], 30)
h = fine | take([0, 1, 2, 3]) | order_corners | get_perspective_transform([[0, 0], [9, 0], [9, 9], [0, 9]])
camera = [[80, 0, 45], [0, 80, 37], [0, 0, 1]]
map1, map2 = init_undistort_rectify_map(camera, [0.1, 0, 0, 0], size=9)
warped = undistort(camera, [0.1, 0, 0, 0]) | warp_affine(r)
outline, contours = edges | find_contours; areas = outline | contour_area(contours=contours)
lengths = outline | arc_length(contours=contours); upright = outline | bounding_rect(contours)
few, rows = outline | approx_poly_dp(2, contours=contours)
hull, rows = outline | convex_hull(contours=contours)
turned, rows = outline | min_area_rect(contours) | box_points
distances = edges | distance_transform; regions = watershed(labels); filled, area = flood_fill(9, 0, 9, 9)
mended = inpaint(area); circles = hough_circles(1, 20, 100, 10, 5, 12)
clusters, centres, compactness = crop(0, 0, 20, 16) | kmeans(2, 3, attempts=2, samples=pixels)
painted = draw_contours(outline, contours) | draw_rectangles(upright) | draw_circles(circles, smooth=true)
    | draw_polygons(turned, contours=rows) | draw_text("a", 20) | draw_detections([[5, 20, 50, 60, 0.5, 3]])
"""
DETECTORS = f"""
small = crop(0, 0, 44, 36); rows = small | hog(win_size=16); weights = rows | take([0])
found = small | hog_detect(weights, 0.8, scale=1.5, group_threshold=0, win_size=16)
haar = small | detect_cascade("{CASCADES}/haar.xml", 1.5, 0); groups = haar | group_rectangles(1)
lbp = detect_cascade("{CASCADES}/lbp.xml", 3, 0)
blobs, bits = akaze(0.0002, 1, 2); boxes, floats = surf(2000, 1, 1)
"""
MOTION = """
a = crop(0, 0, 37, 26); b = next | crop(0, 0, 37, 26)
dis = a | optical_flow_dis(b); tvl1 = a | optical_flow_tvl1(b, scales=2, warps=1, iterations=2)
forest = a | gpc_train(b, dis, 2, 4); pairs = a | gpc_match(b, forest, 0)
first, model = a | track_kcf([[9, 5, 16, 16]]); tracked, model = b | track_kcf(model=model)
first, model = a | background_subtractor_knn; mask, model = b | background_subtractor_knn(model)
history = a | threshold(130) | update_motion_history(a, 1, 5)
history = b | threshold(130) | update_motion_history(history, 2, 5)
valid, angles = history | calc_motion_gradient(0.5, 3); labels, segments = history | segment_motion(2, 1)
angle = angles | calc_global_orientation(valid, history, 5)
"""
PHOTOS = """
a = crop(0, 0, 27, 19) | cvt_color(gray2rgb); b = next | crop(0, 0, 27, 19) | cvt_color(gray2rgb)
smooth = a | anisotropic_diffusion(0.1, 0.1, 2); fused = a | gray | merge_mertens(exposure_weight=1)
parvo, magno, state = a | retina; parvo, magno, state = b | retina(state)
large = a | super_resolution_btvl1(b, scale=2, iterations=2)
cameras = [[30, 13, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1], [30, 3, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1]]
warped, corner = a | warp_projection([30, 13, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1])
feathered = warped | blend_feather(warped, [[0, 0], [9, 2]])
banded = warped | blend_multi_band(warped, [[0, 0], [9, 2]], 2)
panorama = a | stitch(b, cameras=cameras); film = a | timelapse(b, cameras=cameras)
"""
# Each text, and the results that are compared.
SWEEPS = {
    "features": (
        FEATURES,
        "corners good matches lines segments stats tracked flow mask depth clean drawn pairs moved chosen"
        " map1 warped areas distances circles centres painted",
    ),
    "detectors": (DETECTORS, "rows found haar groups lbp blobs boxes floats"),
    "motion": (MOTION, "dis tvl1 pairs tracked mask segments angle"),
    "photos": (PHOTOS, "smooth fused parvo magno large feathered banded panorama film"),
}


def check_beside_the_default_device(folder, sweep, **variables):
    text, wanted = SWEEPS[sweep]
    np.save(folder / "in.npy", shapes((91, 75)))
    np.save(folder / "next.npy", moved(shapes((91, 75)), -2, 0))
    for name, environment in (("default", {}), ("other", variables)):
        outputs = [word for each in wanted.split() for word in ("-o", f"{each}={folder}/{name}_{each}.npy")]
        command("run", text, folder / "in.npy", "--with", f"next={folder}/next.npy", *outputs, **environment)
    for each in wanted.split():
        default, other = (np.load(f"{folder}/{name}_{each}.npy") for name in ("default", "other"))
        assert default.size > 0, each
        assert np.mean(np.abs(default.astype(float) - other) > 0.01) <= 0.01, each


def test_everything_is_covered():
    """The kernels of estimate_cameras are those of orb and match_descriptors."""
    texts = "".join(text for text, _ in SWEEPS.values())
    assert {name for name in VISION & schema().keys() if name not in texts} == {"estimate_cameras"}


@pytest.mark.parametrize("sweep", SWEEPS)
def test_on_a_phones_limits(tmp_path, sweep):
    check_beside_the_default_device(tmp_path, sweep, **mock("mali_t628"))


def test_hough_lines_leaves_room_in_local_memory(tmp_path):
    # The votes of one angle take 16,364 bytes, which would just fit if the driver kept none.
    image = np.zeros((45, 2000), np.uint8)
    image[20] = 255
    np.save(tmp_path / "line.npy", image)
    device = mock("radeon,local=16384,reserved=256")
    assert report("run", "hough_lines(1, 0.7853982, 1500)", tmp_path / "line.npy", **device) == [
        [20, pytest.approx(np.pi / 2), 2000]
    ]


@pytest.mark.parametrize(
    ("sweep", "schedule"), [(each, None) for each in SWEEPS] + [("features", "patch")] * WIDE
)
def test_under_oclgrind(tmp_path, sweep, oclgrind):
    """Oclgrind gets a CPU's kernels, unless it is told to take patches."""
    check_beside_the_default_device(tmp_path, sweep, **oclgrind)


@pytest.mark.parity
@pytest.mark.parametrize("image", [FLAT, noise((2, 2)), noise((1, 1))], ids=["flat", "2x2", "1x1"])
def test_nothing_to_find(image):
    lists = [cloom.fast(image), cloom.good_features_to_track(image, 10, 0.01, 1), *cloom.orb(image)]
    lists += [cloom.hough_lines(image * 0, 1, 0.1, 0), cloom.hough_lines_p(image * 0, 1, 0.1, 0)]
    lists += cloom.optical_flow_pyr_lk(image, image, lists[0])
    lists += [
        cloom.match_descriptors(lists[3], noise((32, 3))),
        cloom.match_descriptors(noise((32, 3)), lists[3]),
    ]
    assert [each.shape for each in arrays(lists)] == [
        (0, columns) for columns in (3, 3, 6, 32, 3, 4, 2, 1, 1, 3, 3)
    ]
    assert np.array_equal(
        cloom.draw_lines(cloom.draw_points(image, NO_POINTS), lists[5]), np.dstack([image] * 3)
    )
    assert np.abs(np.asarray(cloom.optical_flow_farneback(image, image))).max() < 1e-3
    status = cloom.optical_flow_pyr_lk(image, image, np.float32([[1, 1], [np.nan, 0], [1e30, 0]]))[1]
    assert np.asarray(status).ravel().tolist()[1:] == [0, 0]


@pytest.mark.parity
def test_a_flat_picture():
    assert np.array_equal(cloom.nl_means(FLAT), FLAT)
    assert (np.asarray(cloom.stereo_bm(FLAT, FLAT)) == -16).all()
    assert not np.asarray(cloom.optical_flow_pyr_lk(FLAT, FLAT, np.int64([[40, 40]]))[1]).any()


def test_an_empty_list_is_an_array(tmp_path):
    empty = cloom.fast(FLAT)
    cloom.save(empty, tmp_path / "empty.npy")
    copies = [np.load(tmp_path / "empty.npy"), cloom.load(tmp_path / "empty.npy"), np.from_dlpack(empty)]
    assert [np.asarray(each).shape for each in copies] == [(0, 3)] * 3
    with pytest.raises(cloom.UsageError, match="is empty"):
        cloom.negate(empty)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.fast(noise((9, 9), 3)), "channel"),
        (lambda: cloom.fast(np.zeros((1, 32769), np.uint8)), "32,768"),
        (lambda: cloom.orb(np.zeros((257, 9, 9, 1), np.uint8)), "can name 256 images"),
        (lambda: cloom.draw_points(np.zeros((2, 9, 9, 1), np.uint8), NO_POINTS), "names an image"),
        (lambda: cloom.stereo_bm(FLAT[:, :70], FLAT[:, :70]), "at least 84x21, but these are 70x80"),
        (lambda: cloom.stereo_bm(FLAT, FLAT, 20), "multiple of 16"),
        (lambda: cloom.optical_flow_farneback(FLAT, FLAT[1:]), "next must be"),
        (lambda: cloom.optical_flow_pyr_lk(FLAT, FLAT, np.zeros((4, 1))), "points must have"),
        (lambda: cloom.match_descriptors(FLAT, FLAT[:, 1:]), "rows of 90"),
        (lambda: cloom.match_descriptors(FLAT, FLAT, k=2, ratio=0.5), "k must be 1"),
        (lambda: cloom.match_descriptors(*[np.float32([[np.nan, 1]])] * 2), "NaN"),
        (lambda: cloom.hough_lines(FLAT, 0.001, 0.001, 1), "2\\^26"),
        (lambda: cloom.connected_components(FLAT, 6), "4 or 8"),
        (lambda: cloom.mog2(FLAT[1:], cloom.mog2(FLAT)[1]), "model is not"),
        (lambda: cloom.draw_points(FLAT, NO_POINTS, [0, 300, 0]), "0 to 255"),
        (lambda: cloom.draw_matches(FLAT, NO_POINTS, FLAT, NO_POINTS, np.zeros((1, 2))), "list of 0 points"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        call()


def test_a_pipeline_gives_each_picture_its_own_list():
    pipeline = pickle.loads(pickle.dumps(cloom.Pipeline("fast(20)")))
    for image in (shapes((90, 80)), FLAT, shapes((90, 80), 1)):
        assert np.array_equal(pipeline(image), cloom.fast(image, 20))


def test_lists_as_json(tmp_path):
    folder, image = tmp_path / "in", shapes((90, 80))
    folder.mkdir()
    cv2.imwrite(str(folder / "shapes.png"), image)
    cv2.imwrite(str(folder / "flat.png"), FLAT)
    expected = np.asarray(cloom.fast(image)).tolist()
    assert report("run", "fast", folder / "shapes.png") == expected
    assert report("run", "orb", folder / "flat.png") == [[], []]
    command("run", "fast", folder, "-o", tmp_path / "out", "--format", "json")
    saved = {path.name: json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()}
    assert saved == {"shapes.json": expected, "flat.json": []}
    command(
        "run",
        "labels, stats, centroids = connected_components",
        folder / "flat.png",
        "-o",
        f"centroids={tmp_path}/c.json",
    )
    assert json.loads((tmp_path / "c.json").read_text()) == [[None, None], [44.5, 39.5]]


def test_a_video_gives_a_line_of_json_for_each_frame(tmp_path):
    frames = [shapes((90, 80)), FLAT, shapes((90, 80), 1)]
    np.stack(frames).tofile(tmp_path / "in.raw")
    printed = command("run", "fast", tmp_path / "in.raw", "--raw", "gray", "--size", "90x80", "--json").stdout
    assert [json.loads(line) for line in printed.splitlines()] == [
        np.asarray(cloom.fast(each)).tolist() for each in frames
    ]


def test_a_stream_of_lists():
    frames = [shapes((90, 80)), FLAT, shapes((90, 80), 1)]
    for corners, frame in zip(cloom.Pipeline("fast").stream(frames), frames, strict=True):
        assert np.array_equal(corners, cloom.fast(frame))
