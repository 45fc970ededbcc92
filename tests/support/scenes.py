"""Seeded pictures with corners, lines and motion, for the vision tests."""

import cv2
import numpy as np
from samples import ROOT, data_file, noise, opencv_sample, picture

CASCADES = ROOT / "tests/support/cascades"


def shapes(size, seed=0):
    """Turned boxes on blobs, with some grain."""
    rng = np.random.default_rng(seed)
    canvas = picture(size, seed=seed) // 4 + 96
    for _ in range(size[0] * size[1] // 600 + 1):
        box = cv2.boxPoints((rng.uniform(0, size), rng.uniform(4, 40, 2), rng.uniform(0, 90)))
        cv2.fillConvexPoly(canvas, box.astype(np.int32), int(rng.integers(0, 250)), cv2.LINE_AA)
    return cv2.add(canvas, noise(size, seed=seed) // 64)


def moved(image, dx, dy, degrees=0):
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    matrix[:, 2] += dx, dy
    return cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT_101)


def gray_file(name):
    return cv2.cvtColor(cv2.imread(str(data_file(name))), cv2.COLOR_BGR2GRAY)


def rubber_whale():
    return [gray_file(f"flow/rubberwhale_frame{number}.png") for number in (10, 11)]


def rgb_file(name):
    return cv2.imread(str(data_file(name)), cv2.IMREAD_COLOR_RGB)


def pedestrians(count, every=1):
    """Frames of OpenCV's vtest.avi."""
    video = cv2.VideoCapture(str(opencv_sample("vtest.avi")))
    return [video.read()[1][..., ::-1].copy() for _ in range(count * every)][::every]


def street(channels, count=40, size=(131, 70)):
    """A noisy scene, with a flickering part, that a box and its shadow cross."""
    for number in range(count):
        frame = cv2.add(picture(size, channels), noise(size, channels, seed=number) // 24)
        frame[:10] = noise((size[0], 10), channels, seed=number % 7)
        frame[20:40, 3 * number : 3 * number + 20] = 230
        frame[40:60, 3 * number : 3 * number + 20] //= np.uint8(2) if number % 2 else np.uint8(1)
        yield frame


def small_frames(channels, scale, count=9):
    """A photo, and shaken, shrunk and noisy frames of it. The middle one has not moved."""
    truth = rgb_file("photos/kodim05.png")[160:280, 290:440, slice(3) if channels == 3 else 1].copy()
    rng, frames = np.random.default_rng(0), []
    for i in range(count):
        view = cv2.GaussianBlur(moved(truth, *rng.integers(-4, 5, 2) * (i != count // 2)), (5, 5), 0.5)
        small = cv2.resize(view, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        frames.append(np.uint8(np.clip(small + rng.normal(0.5, 2, small.shape), 0, 255)))
    return truth, frames


def overlaps(ours, theirs):
    """The IoU of each box with each other one. A box starts with left, top, width and height."""
    a, b = np.asarray(ours, float)[:, None, :4], np.asarray(theirs, float)[None, :, :4]
    sides = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    common = sides.clip(0).prod(axis=2)
    return common / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - common)


def arrays(results):
    return [np.asarray(result) for result in results]


def share_in_common(ours, theirs):
    """Of the rows of two lists, in any order."""
    ours, theirs = ({tuple(row) for row in np.asarray(each).tolist()} for each in (ours, theirs))
    assert theirs
    return len(ours & theirs) / max(len(ours), len(theirs))
