"""Other ways to call the built-ins, as OpenCV's users write them."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ._core import Image, UsageError

Call = Callable[..., Any]


class Contours(NamedTuple):
    """The points of all the contours, and for each a row that starts with its first point and length."""

    points: Image
    contours: Image

    def arrays(self) -> Iterator[NDArray[Any]]:
        """Each contour's points, as OpenCV lists them. Those of a batch keep their last column."""
        points, rows = numpy.asarray(self.points), numpy.asarray(self.contours)
        firsts = numpy.searchsorted(points[:, 2], rows[:, -1]) if points.shape[1] > 2 else 0
        for start, length in zip(rows[:, 0] + firsts, rows[:, 1], strict=True):
            yield points[start : start + length]


def _is_array(value: Any) -> bool:
    return isinstance(value, Image | numpy.ndarray)


def _is_several(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and all(map(_is_array, value))


def _resize(call: Call, *args: Any, **kwargs: Any) -> Any:
    if "dsize" in kwargs:
        kwargs["width"], kwargs["height"] = kwargs.pop("dsize")
    if len(args) > 1 and isinstance(args[1], list | tuple) and len(args[1]) == 2:
        args = (args[0], *args[1], *args[2:])
    return call(*args, **kwargs)


def _with_element(place: int) -> Call:
    def spelling(call: Call, *args: Any, **kwargs: Any) -> Any:
        if "kernel" in kwargs:
            kwargs["element"] = kwargs.pop("kernel")
        if len(args) > place and not isinstance(args[place], int) and numpy.ndim(args[place]) == 2:
            kwargs["element"] = numpy.asarray(args[place])
            args = (*args[:place], None, *args[place + 1 :])
        return call(*args, **kwargs)

    return spelling


def _joining(call: Call, *args: Any, **kwargs: Any) -> Any:
    if len(args) != 1 or "other" in kwargs or not _is_several(args[0]):
        return call(*args, **kwargs)
    *first, last = args[0]
    return call(reduce(call, first), last, **kwargs) if first else Image(last)


def _merge(call: Call, *args: Any, **kwargs: Any) -> Any:
    if len(args) != 1 or "second" in kwargs or not _is_several(args[0]):
        return call(*args, **kwargs)
    if len(args[0]) > 4:
        raise UsageError(f"merge: an image may have 4 channels, but there are {len(args[0])} images")
    return call(*args[0], **kwargs) if len(args[0]) > 1 else Image(args[0][0])


def _as_contours(value: Any) -> tuple[Any, Any] | None:
    """Contours, or a list of arrays with the points of each."""
    if isinstance(value, Contours):
        return value
    if not (
        isinstance(value, list | tuple) and all(_is_array(each) and numpy.ndim(each) > 1 for each in value)
    ):
        return None
    arrays = [numpy.asarray(each).reshape(-1, 2) for each in value]
    lengths = numpy.array([len(each) for each in arrays], numpy.int32)
    points = numpy.concatenate(arrays) if arrays else numpy.empty((0, 2), numpy.int32)
    return points, numpy.stack([numpy.cumsum(lengths) - lengths, lengths], 1)


def _on_contours(place: int | None, gives_contours: bool = False) -> Call:
    def spelling(call: Call, *args: Any, **kwargs: Any) -> Any:
        if place is not None and len(args) > place and (lists := _as_contours(args[place])) is not None:
            args = (*args[:place], lists[0], *args[place + 1 :])
            kwargs = {"contours": lists[1], **kwargs}
        results = call(*args, **kwargs)
        return Contours(*results) if gives_contours and "out" not in kwargs else results

    return spelling


def _draw_contours(call: Call, *args: Any, **kwargs: Any) -> Any:
    if len(args) > 1 and (lists := _as_contours(args[1])) is not None:
        args = (args[0], *lists, *args[2:])
    return call(*args, **kwargs)


def _draw_detections(call: Call, *args: Any, **kwargs: Any) -> Any:
    if isinstance(names := kwargs.get("names"), list | tuple):
        if any("\n" in name or "\r" in name for name in names):
            raise UsageError("draw_detections: a name cannot hold a line break")
        kwargs["names"] = "".join(name + "\n" for name in names)
    return call(*args, **kwargs)


SPELLINGS: dict[str, Call] = {
    "resize": _resize,
    "erode": _with_element(1),
    "dilate": _with_element(1),
    "morphology_ex": _with_element(2),
    "hconcat": _joining,
    "vconcat": _joining,
    "merge": _merge,
    "draw_polygons": _on_contours(1),
    "draw_contours": _draw_contours,
    "draw_detections": _draw_detections,
    **dict.fromkeys(("find_contours", "box_points"), _on_contours(None, True)),
    **dict.fromkeys(("approx_poly_dp", "convex_hull"), _on_contours(0, True)),
    **dict.fromkeys(("contour_area", "arc_length", "bounding_rect", "min_area_rect"), _on_contours(0)),
}
