"""Flattens a photographed page, which must be brighter than what it lies on. Usage: scan.py PHOTO PAGE"""

import sys

import numpy

import cloom

WIDTH, HEIGHT = 850, 1100


def scan(photo: cloom.Image) -> cloom.Image:
    levels = cloom.gray(photo)
    # The warp reads it again, after the host has found the corners.
    cloom.evaluate(levels, wait=False)
    found = cloom.find_contours(cloom.threshold_otsu(cloom.gaussian_blur(levels, 5)))
    page = found.contours[[numpy.argmax(cloom.contour_area(found))]]
    corners = cloom.approx_poly_dp(found.points, 0.02, relative=True, contours=page).points
    flat = [[0, 0], [WIDTH - 1, 0], [WIDTH - 1, HEIGHT - 1], [0, HEIGHT - 1]]
    matrix = cloom.get_perspective_transform(cloom.order_corners(corners), flat)
    return cloom.adaptive_threshold(
        cloom.warp_perspective(levels, matrix, (WIDTH, HEIGHT)), 255, "mean", "binary", 31, 12
    )


if __name__ == "__main__":
    cloom.save(scan(cloom.load(sys.argv[1])), sys.argv[2])
