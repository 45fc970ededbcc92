"""Feeds a training loop with random resized crops. Usage: loader.py PHOTO...

The loop here only prints each batch's shape and mean. With PyTorch, pass the batch to torch.from_dlpack.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

import cloom

SIDE, BATCH = 224, 32
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def random_crops(photos: Sequence[Any], rng: numpy.random.Generator) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each photo, a box with 8% or more of its area and an aspect up to 4:3, and whether to mirror."""
    sizes = numpy.array([photo.shape[1::-1] for photo in photos])
    areas = sizes.prod(1) * rng.uniform(0.08, 1, len(photos))
    aspects = (4 / 3) ** rng.uniform(-1, 1, len(photos))
    sides = numpy.sqrt([areas * aspects, areas / aspects]).T.astype(int).clip(1, sizes)
    return numpy.hstack([rng.integers(0, sizes - sides + 1), sides]), rng.random(len(photos)) < 0.5


def batch_of(photos: Sequence[Any], boxes: NDArray[Any], flips: NDArray[Any]) -> cloom.Image:
    return cloom.to_tensor(
        cloom.stack_resized(photos, SIDE, boxes=boxes, flips=flips), SIDE, mean=MEAN, std=STD
    )


if __name__ == "__main__":
    random = numpy.random.default_rng(0)
    paths = random.permutation(sys.argv[1:])
    for first in range(0, len(paths), BATCH):
        chosen = [cloom.load(str(path)) for path in paths[first : first + BATCH]]
        batch = numpy.asarray(batch_of(chosen, *random_crops(chosen, random)))
        print(batch.shape, f"{batch.mean():.4f}")
