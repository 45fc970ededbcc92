"""Pipelines on Dask: over the chunks of an array, or over files. Each worker uses its own default device."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dask.array
import numpy
from dask.array.overlap import overlap, trim_internal
from dask.delayed import Delayed, delayed
from numpy.typing import NDArray

from . import _core
from ._core import Image, UsageError
from ._images import load_photo, save
from ._operator import builtin, one_or_several
from ._pipeline import Pipeline

__all__ = ["map_array", "map_files"]

# The batch, the rows, the columns and the channels, by the number of axes.
_AXES = {1: "x", 2: "yx", 3: "yxc", 4: "nyxc"}


def _stand_in(array: Any) -> Any:
    """A lazy image of the array's type and size, which is never computed. It is never empty."""
    sides = {axis: max(side, 1) for axis, side in zip(_AXES[array.ndim], array.shape, strict=True)}
    pixel = numpy.zeros([sides["c"] if axis == "c" else 1 for axis in sides], array.dtype)
    return builtin("repeat")(pixel, sides.get("y", 1), sides["x"])


def _outputs(pipeline: Pipeline, inputs: dict[str, Any]) -> list[Image]:
    return pipeline._apply(None, inputs).outputs


def _run_chunk(
    *chunks: NDArray[Any], job: tuple[Pipeline, list[str], dict[str, Any], int], ndim: int
) -> NDArray[Any]:
    pipeline, names, tables, index = job
    result = numpy.asarray(_outputs(pipeline, dict(zip(names, chunks, strict=True)) | tables)[index])
    return result.reshape(result.shape + (1,) * (ndim - result.ndim))


def map_array(pipeline: Pipeline, array: Any, /, **inputs: Any) -> Any:
    """The pipeline's output as a lazy Dask array, or a tuple of them, with the bits that one call would give.

    Further inputs of the array's size are split with it; any other goes whole to each worker, as a table.
    Raises `UsageError`, with the reason, for a pipeline that cannot be split.
    """
    if step := pipeline._native.first_eager_step():
        raise UsageError(f"the pipeline cannot be split into chunks: {step} works on whole pictures")
    first = dask.array.asarray(array)
    if first.ndim not in _AXES:
        raise UsageError(f"an array has 1 to 4 axes, but this one has {first.ndim}")
    if numpy.isnan(first.size):
        raise UsageError("the sizes of the chunks are unknown; call compute_chunk_sizes() on the array first")
    places = _AXES[first.ndim].rstrip("c")
    split, tables = {}, {}
    for name, value in {"in": first, **inputs}.items():
        if numpy.shape(value)[: len(places)] == first.shape[: len(places)]:
            split[name] = dask.array.asarray(numpy.asarray(value) if isinstance(value, Image) else value)
        else:
            tables[name] = numpy.asarray(value)

    stand_ins = {name: _stand_in(value) for name, value in split.items()}
    results = _outputs(pipeline, stand_ins | tables)
    columns, rows = _core.overlap(results, list(stand_ins.values()))
    if first.size == 0:
        shapes = [first.shape[: len(places)] + result.shape[len(places) :] for result in results]
        return one_or_several(
            [
                dask.array.from_array(numpy.empty(shape, result.dtype))
                for shape, result in zip(shapes, results, strict=True)
            ]
        )
    # A window that reaches past the whole array sees all of it.
    depth = {i: min({"x": columns, "y": rows}.get(axis, 0), first.shape[i]) for i, axis in enumerate(places)}

    # Slicing and joining leave chunks with no pixels, and those are no images.
    filled = tuple(tuple(side for side in sides if side > 0) for sides in first.chunks[: len(places)])
    operands: list[Any] = []
    for i, value in enumerate(split.values()):
        whole_pixels = value.rechunk(filled + (-1,) * (value.ndim - len(places)))
        operands += [overlap(whole_pixels, depth, "none"), [*places, f"c{i}"][: value.ndim]]

    def mapped(index: int, result: Image) -> Any:
        channels = dict(zip(["c"], result.shape[len(places) :], strict=False))
        job = pipeline, list(split), tables, index
        axes = [*places, *channels]
        meta = numpy.empty((0,) * len(axes), result.dtype)
        chunks = dask.array.blockwise(
            _run_chunk,
            axes,
            *operands,
            new_axes=channels,
            concatenate=True,
            meta=meta,
            job=job,
            ndim=len(axes),
        )
        return trim_internal(chunks, depth, "none")

    return one_or_several([mapped(index, result) for index, result in enumerate(results)])


def _run_file(
    pipeline: Pipeline, source: Path, target: Path, quality: int | None, inputs: dict[str, Any]
) -> Path:
    photo = load_photo(source)
    results = _outputs(pipeline, {"in": photo.image, **inputs})
    if len(results) != 1:
        raise UsageError(f"a file holds one result, but the pipeline has {len(results)}")
    target.parent.mkdir(parents=True, exist_ok=True)
    save(results[0], target, quality=quality, icc_profile=photo.icc_profile)
    return target


def map_files(
    pipeline: Pipeline,
    files: Iterable[str | os.PathLike[str]],
    folder: str | os.PathLike[str],
    /,
    *,
    format: str | None = None,
    quality: int | None = None,
    overwrite: bool = False,
    **inputs: Any,
) -> list[Delayed]:
    """A task for each file, which writes the result into `folder` and gives its path.

    The workers must see the same paths. `format` is an extension, such as "png". Raises `UsageError` at once
    if two files would share an output or, without `overwrite`, if an output exists.
    """
    if isinstance(files, str | os.PathLike):
        raise UsageError("files must be a list of paths, such as Path('photos').glob('*.jpg')")
    sources = [Path(file).absolute() for file in files]
    names = [file.name if format is None else f"{file.stem}.{format.lstrip('.')}" for file in sources]
    targets = [Path(folder, name).absolute() for name in names]
    for target, count in Counter(targets).items():
        if count > 1:
            raise UsageError(f"{count} files would share the output '{target}'")
        if target.exists() and not overwrite:
            raise UsageError(f"'{target}' exists; pass overwrite=True to replace it")
    tables = delayed({name: numpy.asarray(value) for name, value in inputs.items()})
    return [
        delayed(_run_file)(pipeline, *pair, quality, tables) for pair in zip(sources, targets, strict=True)
    ]
