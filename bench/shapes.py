"""Times the operators for contours, regions, matrices, lists, drawing and detections beside OpenCV, at 1080p.

Inputs are on the device. A picture stays there, and a list ends on the host.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from typing import Any

import job_inputs
import numpy
from jobs_in_opencv import annotated, bright_part, cv, outlines_of
from suite import CORES, print_table, profiled
from timing import Work, compare, microseconds

import cloom

Row = tuple[str, Work, Work]
PHOTO, COINS = job_inputs.touching_coins(1920, 1080)
GRAY = cv.cvtColor(PHOTO, cv.COLOR_RGB2GRAY)
MASK = bright_part(GRAY)
OUTLINES = outlines_of(MASK)
RNG = numpy.random.default_rng(0)
GREEN = (0, 255, 0)


def contours() -> Iterator[Row]:
    mask = cloom.Image(MASK)
    found = cloom.find_contours(mask)
    turned, boxes = cloom.min_area_rect(found), [cv.minAreaRect(each) for each in OUTLINES]
    cloom.evaluate(turned, *found)

    def each(function: Any, *arguments: Any) -> Work:
        return lambda: [function(outline, *arguments) for outline in OUTLINES]

    yield "find_contours", lambda: cloom.find_contours(mask), lambda: outlines_of(MASK)
    yield "contour_area", lambda: cloom.contour_area(found), each(cv.contourArea)
    yield "arc_length", lambda: cloom.arc_length(found), each(cv.arcLength, True)
    yield "bounding_rect", lambda: cloom.bounding_rect(found), each(cv.boundingRect)
    yield "min_area_rect", lambda: cloom.min_area_rect(found), each(cv.minAreaRect)
    yield "convex_hull", lambda: cloom.convex_hull(found), each(cv.convexHull)
    yield "approx_poly_dp", lambda: cloom.approx_poly_dp(found, 2), each(cv.approxPolyDP, 2, True)
    yield "box_points", lambda: cloom.box_points(turned), lambda: [cv.boxPoints(box) for box in boxes]


def regions() -> Iterator[Row]:
    seeds = cv.connectedComponents(cv.erode(MASK, numpy.ones((41, 41))))[1]
    seeds[:5] = seeds.max() + 1
    scratches = cv.polylines(0 * MASK, list(RNG.integers(0, 1500, (12, 2, 2))), False, 255, 3)
    photo, gray, mask, markers, holes = map(cloom.Image, (PHOTO, GRAY, MASK, seeds, scratches))
    far = cv.circle(0 * MASK, (960, 540), 500, 255, -1)
    samples, held, turns = (
        PHOTO.reshape(-1, 3).astype("f4"),
        cloom.Image(far),
        (cv.TERM_CRITERIA_MAX_ITER, 10, 0),
    )
    yield (
        "distance_transform",
        lambda: cloom.distance_transform(mask),
        lambda: cv.distanceTransform(MASK, cv.DIST_L2, 0),
    )
    yield (
        "distance_transform, one disc",
        lambda: cloom.distance_transform(held),
        lambda: cv.distanceTransform(far, cv.DIST_L2, 0),
    )
    yield "watershed", lambda: cloom.watershed(photo, markers), lambda: cv.watershed(PHOTO, seeds.copy())
    yield (
        "flood_fill",
        lambda: cloom.flood_fill(gray, 0, 0, 9, 9),
        lambda: cv.floodFill(GRAY.copy(), None, (0, 0), 0, 9, 9),
    )
    yield (
        "inpaint",
        lambda: cloom.inpaint(photo, holes),
        lambda: cv.inpaint(PHOTO, scratches, 3, cv.INPAINT_TELEA),
    )
    yield (
        "hough_circles",
        lambda: cloom.hough_circles(gray, 1, 30, 100, 20, 20, 50),
        lambda: cv.HoughCircles(GRAY, cv.HOUGH_GRADIENT, 1, 30, None, 100, 20, 20, 50),
    )
    yield (
        "kmeans",
        lambda: cloom.kmeans(photo, 8, 10, attempts=1),
        lambda: cv.kmeans(samples, 8, None, turns, 1, cv.KMEANS_PP_CENTERS),
    )


def matrices() -> Iterator[Row]:
    a, matrix = (
        RNG.uniform(20, 1000, (1000, 1, 2)).astype("f4"),
        numpy.array([[0.9, 0.1, 9], [-0.1, 0.9, 4], [0, 0, 1]]),
    )
    b = cv.perspectiveTransform(a, matrix) + RNG.normal(0, 0.5, a.shape).astype("f4")
    b[::2] = RNG.permutation(b[::2])
    first, second, three, four, gray, photo = map(cloom.Image, (a, b, a[:3], a[:4], GRAY, PHOTO))
    camera, lens = numpy.array([[1500.0, 0, 960], [0, 1500, 540], [0, 0, 1]]), numpy.array([-0.2, 0.1, 0, 0])
    corners = cv.goodFeaturesToTrack(GRAY, 500, 0.01, 5)
    held, stop = cloom.Image(corners), (cv.TERM_CRITERIA_EPS | cv.TERM_CRITERIA_MAX_ITER, 30, 0.01)
    yield (
        "find_homography",
        lambda: cloom.find_homography(first, second, "ransac"),
        lambda: cv.findHomography(a, b, cv.RANSAC),
    )
    yield (
        "estimate_affine_2d",
        lambda: cloom.estimate_affine_2d(first, second),
        lambda: cv.estimateAffine2D(a, b),
    )
    yield (
        "estimate_affine_partial_2d",
        lambda: cloom.estimate_affine_partial_2d(first, second),
        lambda: cv.estimateAffinePartial2D(a, b),
    )
    yield (
        "get_affine_transform",
        lambda: cloom.get_affine_transform(three, three),
        lambda: cv.getAffineTransform(a[:3], a[:3]),
    )
    yield (
        "get_perspective_transform",
        lambda: cloom.get_perspective_transform(four, four),
        lambda: cv.getPerspectiveTransform(a[:4], a[:4]),
    )
    yield (
        "get_rotation_matrix_2d",
        lambda: cloom.get_rotation_matrix_2d((9, 9), 30),
        lambda: cv.getRotationMatrix2D((9, 9), 30, 1),
    )
    yield (
        "order_corners",
        lambda: cloom.order_corners(four),
        lambda: a[numpy.argsort(numpy.arctan2(*(a[:4] - a[:4].mean(0))[:, 0].T))],
    )
    yield (
        "perspective_transform",
        lambda: cloom.perspective_transform(first, matrix),
        lambda: cv.perspectiveTransform(a, matrix),
    )
    yield (
        "corner_sub_pix",
        lambda: cloom.corner_sub_pix(gray, held),
        lambda: cv.cornerSubPix(GRAY, corners.copy(), (5, 5), (-1, -1), stop),
    )
    yield (
        "init_undistort_rectify_map",
        lambda: cloom.init_undistort_rectify_map(camera, lens, None, None, (1920, 1080)),
        lambda: cv.initUndistortRectifyMap(camera, lens, None, camera, (1920, 1080), cv.CV_32FC1),
    )
    yield "undistort", lambda: cloom.undistort(photo, camera, lens), lambda: cv.undistort(PHOTO, camera, lens)


def lists() -> Iterator[Row]:
    rows, mask = RNG.integers(0, 2000, (2000, 3)).astype("f4"), RNG.random(2000) < 0.5
    output = (
        RNG.uniform([0, 0, 20, 20] + [0] * 80, [640, 640, 200, 200] + [1.0] * 80, (1, 8400, 84))
        .astype("f4")
        .transpose(0, 2, 1)
        .copy()
    )
    priors = numpy.asarray(cloom.prior_boxes(20, 300, 30, 60, [2, 3]))
    offsets, scores = RNG.normal(0, 1, (1, 2400, 4)).astype("f4"), RNG.random((1, 2400, 21), "f4")
    held, chooser, yolo, ssd = (
        cloom.Image(rows),
        cloom.Image(mask[:, None]),
        cloom.Image(output),
        [*map(cloom.Image, (offsets, scores, priors))],
    )
    found = numpy.asarray(cloom.decode_yolo(yolo, 0.999))
    candidates, boxes = (
        cloom.Image(found),
        numpy.hstack([found[:, :2], found[:, 2:4] - found[:, :2]]).astype(float),
    )

    def yolo_in_numpy() -> Any:
        kept = output[0].T[output[0, 4:].max(0) > 0.999]
        return kept[:, :2] - kept[:, 2:4] / 2, kept[:, :2] + kept[:, 2:4] / 2, kept[:, 4:].argmax(1)

    def ssd_in_numpy() -> Any:
        box, kind = numpy.nonzero(scores[0, :, 1:] > 0.99)
        sides = priors[box, 2:] - priors[box, :2]
        return (
            priors[box, :2] + sides * (0.5 + 0.1 * offsets[0, box, :2]),
            sides * numpy.exp(0.2 * offsets[0, box, 2:]),
            kind,
        )

    yield "take, NumPy", lambda: cloom.take(held, held), lambda: rows[rows[:, 0].astype(int)]
    yield "compress, NumPy", lambda: cloom.compress(held, chooser), lambda: rows[mask]
    yield "match_indices, NumPy", lambda: cloom.match_indices(held), lambda: rows[:, :2].astype("i4")
    yield "decode_yolo, NumPy", lambda: cloom.decode_yolo(yolo, 0.999), yolo_in_numpy
    yield "decode_ssd, NumPy", lambda: cloom.decode_ssd(ssd[0], ssd[1], ssd[2], 0.99), ssd_in_numpy
    yield (
        "prior_boxes, NumPy",
        lambda: cloom.prior_boxes(20, 300, 30, 60, [2, 3]),
        lambda: numpy.indices((20, 20)).T.reshape(-1, 1, 2)[..., [0, 1, 0, 1]] * 15.0 + priors[:6],
    )
    yield (
        "nms_detections",
        lambda: cloom.nms_detections(candidates),
        lambda: cv.dnn.NMSBoxesBatched(boxes, found[:, 4].copy(), found[:, 5].astype("i4"), 0, 0.5),
    )


def groups() -> Iterator[Row]:
    boxes = numpy.array([cv.boundingRect(each) for each in OUTLINES for _ in range(5)], numpy.int32)
    history = numpy.float32(MASK > 0)
    rectangles, times = cloom.Image(boxes), cloom.Image(history)
    yield (
        "group_rectangles",
        lambda: cloom.group_rectangles(rectangles, 2),
        lambda: cv.groupRectangles(boxes, 2),
    )
    yield (
        "segment_motion",
        lambda: cloom.segment_motion(times, 1, 1),
        lambda: cv.motempl.segmentMotion(history, 1, 1),
    )


def drawing() -> Iterator[Row]:
    """OpenCV draws on a copy, since cloom keeps its input."""
    photo, found = cloom.Image(PHOTO), cloom.find_contours(cloom.Image(MASK))
    boxes = numpy.array([cv.boundingRect(each) for each in OUTLINES])
    detections = numpy.hstack(
        [boxes[:, :2], boxes[:, :2] + boxes[:, 2:], numpy.ones((len(boxes), 2))]
    ).astype("f4")
    rectangles, circles, labelled = map(cloom.Image, (boxes, COINS, detections))
    cloom.evaluate(*found)

    def each(draw: Any, rows: Any) -> Work:
        def work() -> None:
            picture = PHOTO.copy()
            for row in rows.tolist():
                draw(picture, row)

        return work

    yield (
        "draw_rectangles",
        lambda: cloom.draw_rectangles(photo, rectangles, GREEN, 2),
        each(lambda page, row: cv.rectangle(page, row, GREEN, 2), boxes),
    )
    yield (
        "draw_circles",
        lambda: cloom.draw_circles(photo, circles, GREEN, 2),
        each(lambda page, row: cv.circle(page, row[:2], row[2], GREEN, 2), COINS),
    )
    yield (
        "draw_circles, smooth",
        lambda: cloom.draw_circles(photo, circles, GREEN, 2, True),
        each(lambda page, row: cv.circle(page, row[:2], row[2], GREEN, 2, cv.LINE_AA), COINS),
    )
    yield (
        "draw_contours",
        lambda: cloom.draw_contours(photo, found, GREEN, 2),
        lambda: cv.drawContours(PHOTO.copy(), OUTLINES, -1, GREEN, 2),
    )
    yield (
        "draw_polygons, filled",
        lambda: cloom.draw_polygons(photo, found, GREEN, -1),
        lambda: cv.fillPoly(PHOTO.copy(), OUTLINES, GREEN),
    )
    yield (
        "draw_text",
        lambda: cloom.draw_text(photo, "Frame 1234", (50, 90), GREEN, 32),
        lambda: cv.putText(PHOTO.copy(), "Frame 1234", (50, 90), 0, 1, GREEN),
    )
    yield (
        "draw_detections",
        lambda: cloom.draw_detections(photo, labelled),
        lambda: annotated(PHOTO, detections, ["0", "1"]),
    )


def results_of(work: Work) -> tuple[cloom.Image, ...]:
    given: Any = work()
    return given if isinstance(given, tuple) else (given,)


def finished(work: Work) -> Work:
    def run() -> None:
        results = results_of(work)
        cloom.evaluate(*results)
        for result in results:
            if result.size < 100000:
                numpy.asarray(result)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="such as watershed; all unless you say")
    wanted, lines = parser.parse_args().rows, []
    cv.setNumThreads(CORES)
    print(f"\n1920x1080, on {cloom.Device().name}, beside OpenCV {cv.__version__}\n", flush=True)
    for group in (contours, regions, matrices, lists, groups, drawing):
        for title, ours, theirs in group():
            if not wanted or title.split(",")[0] in wanted:
                times = compare(finished(ours), theirs, 31 if microseconds(theirs) < 20000 else 5)
                steps = sum(profiled(partial(results_of, ours), 5))
                figures = (f"{each:.0f}" for each in (times.ours_us, steps, times.theirs_us))
                lines.append([title, *figures, f"{times.ratio:.2f}"])
    print_table(["us", "cloom", "Its steps", "Peer", "Ratio"], lines)


if __name__ == "__main__":
    main()
