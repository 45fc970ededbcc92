"""Draws the README's picture, three balls on a chequered floor, and finds its edges."""

from pathlib import Path

import numpy
from numpy.typing import NDArray

import cloom

Vectors = NDArray[numpy.float64]
WIDTH, HEIGHT = 640, 400
LIGHT = numpy.array([-0.48, 0.8, -0.36])
# The centre, whose height is also the radius, and the colour.
BALLS = [
    ((0.1, 1.0, 5.2), (0.9, 0.25, 0.15)),
    ((-1.7, 0.6, 4.3), (0.15, 0.5, 0.9)),
    ((1.6, 0.5, 3.9), (1.0, 0.8, 0.2)),
]


def distance_to(centre: Vectors, start: Vectors, ray: Vectors) -> Vectors:
    """How far each ray goes before it meets the ball; infinite for a miss."""
    along = ((centre - start) * ray).sum(-1, keepdims=True)
    depth = centre[1] ** 2 + along**2 - ((centre - start) ** 2).sum(-1, keepdims=True)
    return numpy.where((depth > 0) & (along > 1e-6), along - numpy.sqrt(abs(depth)), numpy.inf)


def colour_along(start: Vectors, ray: Vectors, bounces: int) -> Vectors:
    sky = numpy.array([0.8, 0.87, 0.95]) - ray[..., 1:2] * numpy.array([1.0, 0.7, 0.2])
    nearest = start[..., 1:2] / numpy.maximum(-ray[..., 1:2], 1e-4)
    floor = start + nearest * ray
    colour = 0.35 + 0.45 * (numpy.floor(floor[..., ::2]).sum(-1, keepdims=True) % 2)
    for centre, _ in BALLS:
        colour = colour * numpy.where(distance_to(numpy.array(centre), floor, LIGHT) < numpy.inf, 0.45, 1)
    colour = sky + (colour - sky) * numpy.exp(-((nearest / 13) ** 2))
    for centre, paint in BALLS:
        distance = distance_to(numpy.array(centre), start, ray)
        point = start + numpy.minimum(distance, nearest) * ray
        normal = (point - centre) / numpy.linalg.norm(point - centre, axis=-1, keepdims=True)
        shade = numpy.array(paint) * (0.25 + 0.75 * (normal @ LIGHT).clip(0)[..., None])
        if bounces > 0:
            mirrored = ray - 2 * (ray * normal).sum(-1, keepdims=True) * normal
            shade = 0.7 * shade + 0.3 * colour_along(point, mirrored, bounces - 1)
        colour = numpy.where(distance < nearest, shade, colour)
        nearest = numpy.minimum(distance, nearest)
    return numpy.asarray(colour)


def main() -> None:
    x, y = numpy.meshgrid(numpy.linspace(-0.64, 0.64, 2 * WIDTH), numpy.linspace(0.22, -0.58, 2 * HEIGHT))
    rays = numpy.stack([x, y, numpy.ones_like(x)], -1)
    rays /= numpy.linalg.norm(rays, axis=-1, keepdims=True)
    light = colour_along(numpy.array([0.0, 1.7, 0.0]), rays, 1).astype(numpy.float32)
    docs = Path(__file__).parent.parent / "docs"
    cloom.save(cloom.Pipeline(f"resize({WIDTH}, {HEIGHT}) | convert(u8, 255)")(light), docs / "before.jpg")
    edges = cloom.Pipeline("gray | gaussian_blur(5) | sobel_magnitude | threshold(40)")
    cloom.save(edges(cloom.load(docs / "before.jpg")), docs / "after.png")


if __name__ == "__main__":
    main()
