"""Square brackets on an image, by NumPy's rules."""

import operator
from typing import Any

import numpy

from . import _core
from ._core import Image
from ._images import as_image
from ._operator import builtin


def _spelled_out(key: tuple[Any, ...], rank: int) -> list[Any]:
    """An entry for each axis, and None for each new one."""
    given = sum(each is not None and each is not Ellipsis for each in key)
    dots = [i for i, each in enumerate(key) if each is Ellipsis]
    if given > rank or len(dots) > 1:
        raise IndexError(f"the image has {rank} axes, but there are {given} indices and {len(dots)} ellipses")
    place = dots[0] if dots else len(key)
    return [*key[:place], *[slice(None)] * (rank - given), *key[place + 1 :]]


def _range_of(entry: Any, length: int, axis: int) -> range:
    if isinstance(entry, slice):
        return range(length)[entry]
    index = operator.index(entry)
    if not -length <= index < length:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")
    return range(index % length, index % length + 1)


def _sliced(image: Image, key: tuple[Any, ...]) -> Any:
    shape = image.shape
    ranges: list[range] = []
    dims = []
    for entry in _spelled_out(key, len(shape)):
        if entry is not None:
            ranges.append(_range_of(entry, shape[len(ranges)], len(ranges)))
        if entry is None or isinstance(entry, slice):
            dims.append(1 if entry is None else len(ranges[-1]))
    if 0 in dims:
        if len(dims) != 2 or dims[1] == 0:
            raise IndexError(f"the result would have the shape {tuple(dims)}, and only a list may be empty")
        return Image(numpy.empty(dims, image.dtype), image.device)
    if (fused := _as_layout_steps(image, ranges, dims)) is not None:
        return fused
    slices = [number for each in ranges for number in (each.start, len(each), each.step)]
    return _core.part_of(image, slices, dims)


def _as_layout_steps(image: Image, ranges: list[range], dims: list[int]) -> Image | None:
    """The common slices of a picture are operators, which fuse with their neighbours."""
    is_picture = len(ranges) == 2 or (len(ranges) == 3 and 1 < image.shape[2] <= 4)
    if not is_picture or image.dtype == bool:
        return None
    rows, columns, *rest = ranges
    channels = [list(each) for each in rest]
    expected = [len(rows), len(columns), *(len(each) for each in channels if len(each) > 1)]
    if dims != expected or abs(rows.step) != 1 or abs(columns.step) != 1:
        return None
    if tuple(dims[:2]) != image.shape[:2]:
        left, top = min(columns[0], columns[-1]), min(rows[0], rows[-1])
        image = builtin("crop")(image, left, top, len(columns), len(rows))
    if rows.step < 0 or columns.step < 0:
        image = builtin("flip")(image, -1 if rows.step == columns.step else int(columns.step < 0))
    if channels and channels[0] != list(range(image.shape[2])):
        image = builtin("reorder_channels")(image, channels[0])
    return image


def _chosen(image: Image, choice: Image) -> Any:
    shape = image.shape
    is_mask = choice.dtype in (numpy.bool_, numpy.uint8)
    if not is_mask and (choice.dtype.kind not in "iu" or choice.shape[1:] not in ((), (1,))):
        raise IndexError("an array in brackets must be a mask of bool or uint8, or integers along one axis")
    if (
        len(shape) == 2
        and choice.shape[1:] in ((), (1,))
        and image.dtype.name in ("uint8", "int32", "int64", "float32", "float64")
    ):
        return builtin("compress" if is_mask else "take")(image, choice)
    key = numpy.asarray(choice)
    return numpy.asarray(image)[key != 0 if is_mask else key.ravel()]


def index(image: Image, key: Any) -> Any:
    if isinstance(key, list | numpy.ndarray) and numpy.size(key) == 0:
        return _sliced(image, (slice(0),))
    if isinstance(key, Image | list | numpy.ndarray) and numpy.ndim(key) > 0:
        return _chosen(image, as_image(key, image.device))
    return _sliced(image, key if isinstance(key, tuple) else (key,))
