"""Shapes against OpenCV, smooth edges against their true cover, and text against FreeType in Pillow."""

import cv2
import numpy as np
import pytest
from declarations import meets
from PIL import Image, ImageDraw, ImageFont
from samples import noise

import cloom

pytestmark = pytest.mark.parity
BLACK = np.zeros((80, 100), np.uint8)
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def uncut(draw):
    """OpenCV moves a thick line or a filled side that it cuts off, so it draws on a larger page."""
    return draw(np.zeros((280, 300), np.uint8), 100)[100:-100, 100:-100]


def assert_same_but_for_edges(ours, theirs):
    ours, grow = np.asarray(ours), np.ones((3, 3))
    assert not (ours & ~cv2.dilate(theirs, grow)).any()
    assert not (theirs & ~cv2.dilate(ours, grow)).any()
    assert np.count_nonzero(ours != theirs) <= 0.01 * np.count_nonzero(theirs) + 2


@meets("draw_rectangles", type="u8")
@pytest.mark.parametrize("thickness", [-1, 1, 2, 3, 8])
def test_rectangles(thickness):
    for row in np.random.default_rng(0).integers([-20, -20, 1, 1], [100, 80, 50, 40], (30, 4)):
        expected = cv2.rectangle(BLACK.copy(), row[:2], row[:2] + row[2:] - 1, 255, thickness)
        assert np.array_equal(cloom.draw_rectangles(BLACK, [row], 255, thickness), expected), row
    assert not np.any(cloom.draw_rectangles(BLACK, [9, 9, 0, 5], 255, thickness))


@meets("draw_circles", type="u8")
@pytest.mark.parametrize("thickness", [-1, 1, 2, 5])
def test_circles(thickness):
    def compare(radius):
        centre = np.array([radius * 7 % 100, radius * 13 % 80])
        ours = cloom.draw_circles(BLACK, [*centre, radius], 255, thickness)
        theirs = uncut(lambda page, shift: cv2.circle(page, centre + shift, radius, 255, thickness))
        assert_same_but_for_edges(ours, theirs)
        assert thickness > 1 or np.array_equal(ours, theirs), radius

    for radius in range(60):
        compare(radius)


@meets("draw_polygons", type="u8")
@pytest.mark.parametrize("thickness", [-1, 1, 2, 3, 6])
def test_polygons(thickness):
    def draw(page, shift):
        if thickness < 0:
            return cv2.fillPoly(page, [points + shift], 255)
        return cv2.polylines(page, [points + shift], closed, 255, thickness)

    rng = np.random.default_rng(0)
    for trial in range(60):
        is_cut = trial % 2 == 1
        points, closed = rng.integers(5 - 40 * is_cut, 75 + 40 * is_cut, (trial % 5 + 2, 2)), trial % 3 > 0
        ours = cloom.draw_polygons(BLACK, points, 255, thickness, closed=closed)
        if thickness > 1:
            assert_same_but_for_edges(ours, uncut(draw))
        elif thickness < 0 and is_cut:
            assert not (np.asarray(ours) ^ draw(BLACK.copy(), 0))[
                cv2.morphologyEx(uncut(draw), cv2.MORPH_GRADIENT, np.ones((5, 5))) == 0
            ].any()
        else:
            assert np.array_equal(ours, draw(BLACK.copy(), 0)), points


@meets("draw_contours", type="u8")
def test_contours_in_colour():
    image = noise((60, 50), 3).copy()
    mask = np.uint8(cv2.blur(image[..., 0], (7, 7)) > 125)
    found, theirs = (
        cloom.find_contours(mask, "tree"),
        cv2.findContours(mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)[0],
    )
    for thickness in (1, -1):
        expected = cv2.drawContours(image.copy(), theirs, -1, (9, 200, 30), thickness)
        assert np.array_equal(cloom.draw_contours(image, found, (9, 200, 30), thickness), expected)
        assert np.array_equal(cloom.draw_contours(image, theirs, (9, 200, 30), thickness), expected)
    assert np.array_equal(cloom.draw_contours(mask, found, 255, -1), 255 * mask)
    assert np.array_equal(cloom.draw_contours(mask, []), np.dstack([mask] * 3))


def test_smooth_edges_have_their_true_cover():
    y, x = (np.indices((80 * 32, 100 * 32), np.float32) + 0.5) / 32 - 0.5

    def from_side(a, b):
        along = np.clip(
            ((x - a[0]) * (b[0] - a[0]) + (y - a[1]) * (b[1] - a[1])) / np.square(b - a).sum(), 0, 1
        )
        return np.hypot(x - a[0] - along * (b[0] - a[0]), y - a[1] - along * (b[1] - a[1]))

    corners, from_centre = np.float32([[10.3, 8.2], [110, 30.6], [30.7, 70.1]]), np.hypot(x - 50.3, y - 60.6)
    from_sides = np.min([from_side(corners[i - 1], corners[i]) for i in range(3)], 0)
    inside = np.all(
        [
            (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])
            for a, b in zip(np.roll(corners, 1, 0), corners, strict=True)
        ],
        0,
    )
    for ours, shape in [
        (cloom.draw_polygons(BLACK, corners, 255, 3, True), from_sides <= 1.5),
        (cloom.draw_polygons(BLACK, corners, 255, -1, True), inside | (from_sides <= 0.5)),
        (cloom.draw_circles(BLACK, [50.3, 60.6, 25.2], 255, 1, True), abs(from_centre - 25.2) <= 0.5),
        (cloom.draw_circles(BLACK, [50.3, 60.6, 25.2], 255, -1, True), from_centre <= 25.7),
        (
            cloom.draw_rectangles(BLACK, [9.25, 7.5, 30, 20], 255, 2, True),
            abs(np.maximum(abs(x - 23.75) - 14.5, abs(y - 17) - 9.5)) <= 1,
        ),
    ]:
        gap = np.abs(np.asarray(ours) / 255 - shape.reshape(80, 32, 100, 32).mean((1, 3)))
        # A rectangle's four corners are round.
        assert np.count_nonzero(gap > 1 / 16) <= 8


def test_paint_lies_over_straight_alpha():
    image = noise((100, 80), 4).copy()
    layer = np.dstack(
        [np.full((80, 100, 3), (250, 9, 60), np.uint8), cloom.draw_circles(BLACK, [40, 40, 20], 255, 3, True)]
    )
    expected = Image.alpha_composite(Image.fromarray(image), Image.fromarray(layer))
    assert (
        np.abs(
            np.asarray(cloom.draw_circles(image, [40, 40, 20], (250, 9, 60), 3, True), int) - expected
        ).max()
        <= 1
    )


@meets("draw_text", type="u8")
@pytest.mark.parametrize("size", [11, 32])
def test_text_is_freetypes(size):
    text, page = "Maß: 5 µm, Привет ½", np.zeros((60, 420), np.uint8)
    expected = Image.fromarray(page)
    font = ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(expected).text((-3, 40), text, 255, font, "ls")
    for ours in (
        cloom.draw_text(page, text, (-3, 40), 255, size),
        cloom.draw_text(page, text, (-3, 40), 255, size, FONT),
    ):
        assert np.abs(np.asarray(ours, int) - expected).max() <= 1


def test_letters_are_kerned():
    def right_edge(text):
        return np.nonzero(cloom.draw_text(BLACK, text, (0, 50), 255, 40))[1].max()

    assert right_edge("AV") < right_edge("A\u200cV")


def test_lines_of_text():
    two = np.asarray(cloom.draw_text(BLACK, "ab\r\ncd", (5, 20), 255))
    assert np.array_equal(
        two, cloom.draw_text(cloom.draw_text(BLACK, "ab", (5, 20), 255), "cd", (5, 39), 255)
    )
    assert np.array_equal(cloom.draw_text(BLACK, "", 0, 255), BLACK)


@meets("draw_detections", type="u8")
def test_detections(tmp_path):
    page, rows = (
        np.zeros((120, 160), np.uint8),
        np.float32([[20, 40, 120, 100, 0.876, 1], [130, -5, 170, 30, 0.5, 0]]),
    )
    plain = np.asarray(cloom.draw_detections(page, rows, size=0))
    colours = [plain[100, 60].tolist(), plain[30, 140].tolist()]
    expected = np.dstack([page] * 3)
    for row, colour in zip(rows.astype(int), colours, strict=True):
        cv2.rectangle(expected, row[:2], row[2:4], colour, 2)
    assert colours[0] != colours[1]
    assert np.array_equal(plain, expected)
    (tmp_path / "names.txt").write_bytes("\ufeffdog\r\nKätzchen\r\n".encode())
    labelled = np.asarray(cloom.draw_detections(page, rows, tmp_path / "names.txt"))
    assert np.array_equal(labelled, cloom.draw_detections(page, rows, names=["dog", "Kätzchen"]))
    label = cloom.draw_text(np.full((17, 95, 3), colours[0], np.uint8), "Kätzchen 0.88", (2, 13), 0, 14)
    assert np.array_equal(labelled[23:40, 20:115], label)
    assert np.array_equal(cloom.draw_detections(page, rows[:0]), np.dstack([page] * 3))


def test_shapes_that_lie_far_away_or_nowhere():
    far = np.array([[-1e9, 40], [1e9, 40], [np.nan, 0]])
    for smooth in (False, True):
        assert np.asarray(cloom.draw_polygons(BLACK, far, 255, 3, smooth))[40].all()
        assert np.asarray(cloom.draw_circles(BLACK, [[0, 0, 1e9], [np.inf, 0, 1]], 255, -1, smooth)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cloom.draw_circles(BLACK, [1, 1, 1], thickness=0), "-1 to fill"),
        (lambda: cloom.draw_circles(BLACK, [1, 1, -1]), "radius -1"),
        (lambda: cloom.draw_circles(BLACK, [1e10, 1, 1]), r"2\^30"),
        (lambda: cloom.draw_circles(BLACK, [1, 1, 1], (1, 2)), "one level, or red"),
        (lambda: cloom.draw_rectangles(BLACK, [1, 1, 1]), "rows of 4"),
        (lambda: cloom.draw_text(BLACK, "猫", 9), r"no glyph for U\+732B"),
        (lambda: cloom.draw_text(BLACK, "a", 9, font=__file__), "is no font"),
        (
            lambda: cloom.draw_detections(BLACK, [0, 0, 1, 1, 1, 2], names=["a", "b"]),
            "from 0 to 1, but one is 2",
        ),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cloom.UsageError, match=message):
        np.asarray(call())
