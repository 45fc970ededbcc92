"""The jobs of examples/jobs, done with OpenCV. Pictures are RGB, as cloom's are."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import cv2
import numpy
from rows import Pixels

# Its stubs lack most of the overloads that take NumPy's arrays and plain tuples.
cv: Any = cv2


def bright_part(levels: Pixels) -> Any:
    return cv.threshold(cv.GaussianBlur(levels, (5, 5), 0), 0, 255, cv.THRESH_OTSU)[1]


def outlines_of(mask: Pixels) -> Any:
    return cv.findContours(mask, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE)[0]


def scan(photo: Pixels) -> Any:
    levels = cv.cvtColor(photo, cv.COLOR_RGB2GRAY)
    page = max(outlines_of(bright_part(levels)), key=cv.contourArea)
    corners = cv.approxPolyDP(page, 0.02 * cv.arcLength(page, True), True).reshape(4, 2)
    sums, differences = corners.sum(1), corners[:, 0] - corners[:, 1]
    ordered = corners[[sums.argmin(), differences.argmax(), sums.argmax(), differences.argmin()]]
    flat = numpy.array([[0, 0], [849, 0], [849, 1099], [0, 1099]], "f4")
    warped = cv.warpPerspective(levels, cv.getPerspectiveTransform(ordered.astype("f4"), flat), (850, 1100))
    return cv.adaptiveThreshold(warped, 255, cv.ADAPTIVE_THRESH_MEAN_C, cv.THRESH_BINARY, 31, 12)


def count(photo: Pixels) -> tuple[Any, Any]:
    mask = cv.morphologyEx(
        bright_part(cv.cvtColor(photo, cv.COLOR_RGB2GRAY)), cv.MORPH_OPEN, numpy.ones((5, 5))
    )
    depth = cv.distanceTransform(mask, cv.DIST_L2, cv.DIST_MASK_PRECISE)
    cores = cv.compare(depth, 0.7 * cv.minMaxLoc(depth)[1], cv.CMP_GT)
    known = cv.bitwise_or(cv.bitwise_not(cv.dilate(mask, numpy.ones((7, 7)))), cores)
    markers = cv.add(cv.connectedComponents(cores)[1], 1, mask=known)
    coins = outlines_of(cv.erode(cv.compare(cv.watershed(photo, markers), 1, cv.CMP_GT), numpy.ones((2, 2))))
    rows = [[*cv.boundingRect(coin), cv.contourArea(coin)] for coin in coins]
    return cv.drawContours(photo.copy(), coins, -1, (255, 0, 0), 2), numpy.array(rows)


def align(first: Pixels, second: Pixels) -> tuple[Any, Any]:
    a, b = (cv.cvtColor(each, cv.COLOR_RGB2GRAY) for each in (first, second))
    (points, query), (others, train) = (cv.ORB.create(2000).detectAndCompute(each, None) for each in (a, b))
    pairs = cv.BFMatcher(cv.NORM_HAMMING).knnMatch(query, train, 2)
    ends = [
        (points[m.queryIdx].pt, others[m.trainIdx].pt) for m, n in pairs if m.distance < 0.85 * n.distance
    ]
    rough = cv.findHomography(*numpy.array(ends).swapaxes(0, 1), cv.RANSAC)[0]
    warped = cv.warpPerspective(b, rough, a.shape[::-1], flags=cv.INTER_LINEAR | cv.WARP_INVERSE_MAP)
    corners = cv.goodFeaturesToTrack(a, 500, 0.01, 10).reshape(-1, 1, 2)
    followed, found, _ = cv.calcOpticalFlowPyrLK(a, warped, corners, None)
    kept = found.ravel() == 1
    matrix = cv.findHomography(corners[kept], cv.perspectiveTransform(followed[kept], rough), cv.RANSAC, 1)[0]
    return cv.warpPerspective(first, matrix, b.shape[::-1]), matrix


def with_trails(frames: Iterable[Pixels]) -> Iterator[Any]:
    before = None
    for frame in frames:
        levels = cv.cvtColor(frame, cv.COLOR_RGB2GRAY)
        if before is None:
            trails = cv.goodFeaturesToTrack(levels, 300, 0.01, 10).reshape(-1, 1, 2)
        else:
            points, found, _ = cv.calcOpticalFlowPyrLK(before, levels, trails[:, -1:].copy(), None)
            trails = numpy.hstack([trails[:, -14:], points])[found.ravel() == 1]
        before = levels
        yield cv.polylines(frame.copy(), list(numpy.rint(trails).astype("i4")), False, (0, 255, 0), 2)


def detect(frame: Pixels, network: Any) -> Any:
    """For a frame that is wider than it is high."""
    height = round(frame.shape[0] * 640 / frame.shape[1])
    top = (640 - height) // 2
    padded = cv.copyMakeBorder(
        cv.resize(frame, (640, height)), top, 640 - height - top, 0, 0, 0, value=[114] * 3
    )
    network.setInput(cv.dnn.blobFromImage(padded, 1 / 255))
    rows = network.forward()[0].T
    rows = rows[rows[:, 4:].max(1) > 0.5]
    scores, classes, corners = rows[:, 4:].max(1), rows[:, 4:].argmax(1), rows[:, :2] - rows[:, 2:4] / 2
    kept = cv.dnn.NMSBoxesBatched(
        numpy.hstack([corners, rows[:, 2:4]]).astype(float), scores, classes.astype("i4"), 0.5, 0.45
    )
    boxes = (numpy.hstack([corners, corners + rows[:, 2:4]]) - [0, top] * 2) * frame.shape[1] / 640
    return numpy.column_stack([boxes, scores, classes])[list(kept)]


def annotated(frame: Pixels, detections: Pixels, names: Sequence[str]) -> Any:
    picture = frame.copy()
    for *box, score, kind in detections[::-1]:
        left, top, right, bottom = (round(each) for each in box)
        text = f"{names[int(kind)]} {score:.2f}"
        (width, height), below = cv.getTextSize(text, cv.FONT_HERSHEY_SIMPLEX, 0.5, 1)
        cv.rectangle(picture, (left, top), (right, bottom), (80, 255, 80), 2)
        cv.rectangle(picture, (left, top - height - below), (left + width, top), (80, 255, 80), -1)
        cv.putText(picture, text, (left, top - below), cv.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv.LINE_AA)
    return picture


def batch_of(photos: Sequence[Pixels], boxes: Pixels, flips: Pixels) -> Any:
    """Of OpenCV's filters, only that by area does not alias."""
    crops = [
        cv.resize(photo[y : y + height, x : x + width], (224, 224), interpolation=cv.INTER_AREA)
        for photo, (x, y, width, height) in zip(photos, boxes, strict=True)
    ]
    mirrored = [cv.flip(crop, 1) if flip else crop for crop, flip in zip(crops, flips, strict=True)]
    levels = cv.dnn.Image2BlobParams(
        1 / 255 / numpy.array([0.229, 0.224, 0.225]), mean=(123.675, 116.28, 103.53)
    )
    return cv.dnn.blobFromImagesWithParams(mirrored, levels)
