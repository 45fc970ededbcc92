"""Cameras, projections, blending and whole panoramas."""

import cv2
import numpy as np
import pytest
from bounds import check
from declarations import meets
from programs import command
from reference import assert_same
from samples import data_file, picture
from scenes import arrays, rgb_file, shapes

import cloom

pytestmark = pytest.mark.parity
PROJECTIONS = ["spherical", "cylindrical", "plane"]
SIZE, FOCAL = (400, 300), 600
TURNS = [(0.02, -0.3, 0.01), (0, 0, 0), (-0.03, 0.33, -0.02)]
WEIR = ["weir_1.jpg", "weir_noise.jpg", "weir_3.jpg", "weir_2.jpg"]


def lens(size=SIZE, focal=FOCAL):
    return np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])


def camera_row(turn, size=SIZE, focal=FOCAL):
    return np.array([focal, *lens(size)[:2, 2], *cv2.Rodrigues(np.float64(turn))[0].ravel()])


def matrix_of(row):
    """From pixels to the panorama's rays."""
    return row[3:].reshape(3, 3) @ np.linalg.inv([[row[0], 0, row[1]], [0, row[0], row[2]], [0, 0, 1]])


def wall():
    return cv2.resize(rgb_file("photos/kodim05.png"), (1200, 800), interpolation=cv2.INTER_CUBIC)


def views(gains=(1, 1, 1)):
    """What a turning camera sees of a photo on a wall."""
    photo, flags = wall(), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    seen = [
        cv2.warpPerspective(photo, lens((1200, 800)) @ matrix_of(camera_row(turn)), SIZE, flags=flags)
        for turn in TURNS
    ]
    return [cv2.convertScaleAbs(view, alpha=gain) for view, gain in zip(seen, gains, strict=True)]


@meets("estimate_cameras", type="u8")
def test_views_of_a_photo_come_back_within_a_pixel():
    found = np.asarray(cloom.estimate_cameras(views()))
    grid = np.float64([(x, y) for x in range(0, SIZE[0], 20) for y in range(0, SIZE[1], 20)])[None]
    for side in (0, 2):
        ours, true = (
            cv2.perspectiveTransform(grid, np.linalg.inv(matrix_of(rows[1])) @ matrix_of(rows[side]))[0]
            for rows in (found, [camera_row(turn) for turn in TURNS])
        )
        apart = np.linalg.norm(ours - true, axis=1)
        assert apart[((true >= 0) & (true < SIZE)).all(axis=1)].max() < 1


@meets("warp_projection", type="u8")
@pytest.mark.parametrize("projection", PROJECTIONS)
def test_projections(projection):
    image, row = picture((200, 150), 3), camera_row((0.2, -0.4, 0.1), (200, 150), 220)
    peer = cv2.PyRotationWarper(projection, 250)
    matrices = np.float32(lens((200, 150), 220)), np.float32(row[3:].reshape(3, 3))
    corner, colours = peer.warp(image, *matrices, cv2.INTER_LINEAR, cv2.BORDER_REFLECT)
    alpha = peer.warp(np.full((150, 200), 255, np.uint8), *matrices, cv2.INTER_NEAREST, cv2.BORDER_CONSTANT)[
        1
    ]
    warped, place = arrays(cloom.warp_projection(image, row, projection, 250))
    assert place.tolist() == [list(corner)]
    check("warp_projection", warped, np.dstack([colours, alpha]))


@meets("blend_feather", "blend_multi_band", type="u8")
def test_blenders():
    photo, corners = wall(), [(-20, 10), (130, 0)]
    pieces = [
        cv2.convertScaleAbs(photo[y : y + 192, 20 + x : 276 + x], alpha=0.8 + x / 600) for x, y in corners
    ]
    masks = [cv2.ellipse(np.zeros((192, 256), np.uint8), ((128, 96), (240, 180), 0), 255, -1)] * 2
    ours = [np.dstack(each) for each in zip(pieces, masks, strict=True)]

    def blended(peer):
        peer.prepare(cv2.detail.resultRoi(corners, [(256, 192)] * 2))
        for piece, mask, corner in zip(pieces, masks, corners, strict=True):
            peer.feed(np.int16(piece), mask, corner)
        return np.uint8(peer.blend(None, None)[0].clip(0, 255))

    check(
        "blend_multi_band",
        cloom.blend_multi_band(ours, corners, 4),
        blended(cv2.detail.MultiBandBlender(0, 4)),
    )
    weights = np.zeros((202, 406, 1))
    for x, y in corners:
        weights[y : y + 192, x + 20 : x + 276, 0] += np.minimum(
            0.03 * cv2.distanceTransform(masks[0], cv2.DIST_L1, 3), 1
        )
    brighter = np.int16(cloom.blend_feather(ours, corners, 0.03)) - blended(cv2.detail.FeatherBlender(0.03))
    assert brighter.min() >= 0
    assert ((brighter - 1.5) * weights).max() <= 2


def worst_patch(panorama, expected, covered):
    """The largest mean difference in 15x15 pixels, after one gain for the whole."""
    ours, true = np.float32(panorama), np.float32(expected)
    difference = cv2.blur(ours * true[covered].mean() / ours[covered].mean() - true, (15, 15))
    return np.abs(difference)[cv2.erode(np.uint8(covered), np.ones((19, 19)), borderValue=0) > 0].max()


@meets("stitch", type="u8")
@pytest.mark.parametrize(
    ("projection", "blender"), list(zip(PROJECTIONS, ["multi_band", "feather", "multi_band"], strict=True))
)
def test_no_seam_shows_between_views_of_unequal_brightness(projection, blender):
    """The truth is the wall itself, drawn on the same surface."""
    cameras = np.array([camera_row(turn) for turn in TURNS])
    corners = [np.asarray(cloom.warp_projection(views()[0], row, projection)[1])[0] for row in cameras]
    whole, corner = arrays(cloom.warp_projection(wall(), camera_row((0, 0, 0), (1200, 800)), projection))
    even, uneven = (
        np.asarray(cloom.stitch(views((0.7, 1, 0.85)), projection, blender, compensates, cameras))
        for compensates in (True, False)
    )
    left, top = np.min(corners, axis=0) - corner[0]
    expected, covered = whole[top : top + even.shape[0], left : left + even.shape[1], :3], even.any(axis=2)
    assert covered.mean() > 0.75
    assert worst_patch(even, expected, covered) < 4 < 20 < worst_patch(uneven, expected, covered)


def test_a_seam_goes_around_a_thing_that_only_one_view_has():
    pictures, cameras = views(), np.array([camera_row(turn) for turn in TURNS])
    clean = np.asarray(cloom.stitch(pictures, cameras=cameras))
    cv2.circle(pictures[1], (105, 150), 25, (0, 255, 0), -1)
    changed = np.abs(np.int16(cloom.stitch(pictures, cameras=cameras)) - clean).max(axis=2) > 60
    assert changed.sum() < 20 or changed.sum() > 0.9 * np.pi * 25**2


def test_the_command_joins_real_photos_and_names_the_stray_one(tmp_path):
    files = [data_file(f"panorama/{name}") for name in WEIR]
    done = command("run", "stitch", *files, "-o", tmp_path / "pano.jpg")
    assert [name for name in WEIR if name in done.stderr] == ["weir_noise.jpg"]
    panorama = cv2.imread(str(tmp_path / "pano.jpg"))
    expected = cv2.Stitcher.create().stitch([cv2.imread(str(file)) for file in files])[1]
    assert np.allclose(panorama.shape, expected.shape, rtol=0.1)
    small, other = (
        cv2.resize(each, (64, 24), interpolation=cv2.INTER_AREA).ravel() for each in (panorama, expected)
    )
    assert np.corrcoef(small, other)[0, 1] > 0.9


@meets("timelapse", type="u8")
@pytest.mark.parametrize("projection", PROJECTIONS)
def test_a_timelapse_holds_the_scene_still(projection):
    frames = np.asarray(cloom.timelapse(views(), projection))
    assert frames.shape[1:3] == cloom.stitch(views(), projection).shape[:2]
    for side in (0, 2):
        both = (frames[side, ..., 3] & frames[1, ..., 3]) > 0
        assert both.sum() > 30_000
        assert np.abs(np.int16(frames[side][both]) - frames[1][both]).mean() < 2
    assert np.asarray(cloom.timelapse(views()[:2], projection, crop=True))[..., 3].mean() > 240


def test_a_pipeline_stitches_its_named_inputs():
    a, b, c = views()
    assert_same(cloom.Pipeline("stitch(b, c)", inputs=["b", "c"])(a, b=b, c=c), cloom.stitch([a, b, c]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.stitch([shapes(SIZE, 0), shapes(SIZE, 1)]), "no two of the 2 pictures overlap"),
        (lambda: cloom.stitch([np.zeros((9, 9), np.uint8)] * 2), "no two of the 2 pictures overlap"),
        (lambda: cloom.stitch([shapes(SIZE)]), "2"),
        (lambda: cloom.stitch([shapes(SIZE)], cameras=[[1] * 12]), "a centre and a rotation"),
        (
            lambda: cloom.warp_projection(shapes(SIZE), camera_row((0, 1.5, 0)), "plane"),
            "too wide for a plane",
        ),
        (lambda: cloom.blend_feather([picture(SIZE, 4)] * 2, [[0, 0]]), "a row for each of 2"),
        (lambda: cloom.blend_feather([picture(SIZE, 4)] * 2, [[0, 0], [10**6, 0]]), "32,768 a side"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        call()
