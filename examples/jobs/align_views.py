"""Warps one view of a flat scene onto another. Usage: align_views.py FIRST SECOND WARPED

It prints the homography from the first to the second.
"""

import sys

import numpy

import cloom


def homography(first: cloom.Image, second: cloom.Image) -> cloom.Image:
    """Matched features give a rough one, and points that are followed after warping by that make it exact."""
    (points, query), (others, train) = cloom.orb(first, 2000), cloom.orb(second, 2000)
    matches = cloom.match_descriptors(query, train, ratio=0.85)
    rough, _ = cloom.find_homography(cloom.take(points, matches), cloom.take(others, matches, 1), "ransac")
    warped = cloom.warp_perspective(second, rough, first.shape[::-1], inverse_map=True)
    corners = cloom.good_features_to_track(first, 500, 0.01, 10)
    followed, found, _ = cloom.optical_flow_pyr_lk(first, warped, corners)
    seen = cloom.perspective_transform(followed, rough)
    return cloom.find_homography(cloom.compress(corners, found), cloom.compress(seen, found), "ransac", 1)[0]


def align(first: cloom.Image, second: cloom.Image) -> tuple[cloom.Image, cloom.Image]:
    matrix = homography(cloom.gray(first), cloom.gray(second))
    return cloom.warp_perspective(first, matrix, second.shape[1::-1]), matrix


if __name__ == "__main__":
    picture, found = align(cloom.load(sys.argv[1]), cloom.load(sys.argv[2]))
    cloom.save(picture, sys.argv[3])
    numpy.savetxt(sys.stdout, found)
