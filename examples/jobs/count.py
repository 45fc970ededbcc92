"""Counts and outlines bright coins or cells of about one size, even where they touch.

Usage: count.py PHOTO OUTLINED CSV
"""

import sys

import numpy
from numpy.typing import NDArray

import cloom


def count(photo: cloom.Image) -> tuple[cloom.Image, NDArray[numpy.float64]]:
    """The outlined photo, and a row of left, top, width, height and area for each coin."""
    mask = cloom.morphology_ex(cloom.threshold_otsu(cloom.gaussian_blur(cloom.gray(photo), 5)), "open", 5)
    depth = cloom.distance_transform(mask)
    cores = depth > cloom.convert(cloom.min_max(depth)[1], "f32", 0.7)
    # Each core has a label from 2 on, the background has 1, and the watershed decides the rest.
    known = ~cloom.dilate(mask, 7) | cores
    markers = cloom.select(cloom.connected_components(cores)[0] + 1, known, 0)
    coins = cloom.find_contours(cloom.erode(cloom.watershed(photo, markers) > 1, 2))
    outlined = cloom.draw_contours(photo, coins, (255, 0, 0), 2)
    return outlined, numpy.hstack([cloom.bounding_rect(coins), cloom.contour_area(coins)])


if __name__ == "__main__":
    picture, rows = count(cloom.load(sys.argv[1]))
    cloom.save(picture, sys.argv[2])
    numpy.savetxt(sys.argv[3], rows, "%.9g", ",", header="left,top,width,height,area", comments="")
    print(len(rows))
