"""Seeded pictures with corners, lines and motion, for the vision tests."""

import cv2
import numpy as np
from samples import data_file, noise, picture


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


def arrays(results):
    return [np.asarray(result) for result in results]


def share_in_common(ours, theirs):
    """Of the rows of two lists, in any order."""
    ours, theirs = ({tuple(row) for row in np.asarray(each).tolist()} for each in (ours, theirs))
    assert theirs
    return len(ours & theirs) / max(len(ours), len(theirs))
