"""Ordinary OpenCL kernels, on images and arrays."""

import numbers
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._core import Device, Image, UsageError
from ._images import as_image
from ._operator import one_or_several


@dataclass(frozen=True)
class Output:
    """A new image for a kernel to write. It starts as zeros."""

    shape: int | Sequence[int]
    dtype: DTypeLike

    @staticmethod
    def like(image: Image | NDArray[Any]) -> "Output":
        """One with the shape and the type of an image."""
        return Output(image.shape, image.dtype)


@dataclass(frozen=True)
class InOut:
    """A copy of an image or array, for a kernel to change in place."""

    image: Image | ArrayLike


@dataclass(frozen=True)
class Local:
    """Memory for a `local` pointer, in elements of the type that the kernel declares."""

    count: int


def _sizes(what: str, sizes: int | Sequence[int]) -> list[int]:
    listed = numpy.atleast_1d(sizes).tolist()
    if not all(isinstance(size, int) and size >= 0 for size in listed):
        raise UsageError(f"{what} must be whole numbers and not negative, but is {sizes!r}")
    return list(listed)


def _device(device: Device | str | None) -> Device:
    return Device(device) if isinstance(device, str) else device or Device()


class Kernel:
    """An ordinary `__kernel`, from `from_source` or `from_file`. It is called like a function."""

    def __init__(self, native: _core.Kernel) -> None:
        if not isinstance(native, _core.Kernel):
            raise TypeError("call Kernel.from_source or Kernel.from_file")
        self._native = native

    @staticmethod
    def from_source(
        source: str, name: str = "", *, build_options: str = "", device: Device | str | None = None
    ) -> "Kernel":
        """Builds the source. `name` may be empty if it has one kernel."""
        return Kernel(_core.Kernel.from_source(source, name, build_options, _device(device)))

    @staticmethod
    def from_file(
        path: str | os.PathLike[str],
        name: str = "",
        *,
        build_options: str = "",
        device: Device | str | None = None,
    ) -> "Kernel":
        """Builds the file. `name` may be empty if it has one kernel."""
        return Kernel(_core.Kernel.from_file(path, name, build_options, _device(device)))

    @property
    def device(self) -> Device:
        return self._native.device

    def __call__(
        self,
        *arguments: Any,
        range: int | Sequence[int] = (),
        group: int | Sequence[int] = (),
        check: bool = False,
    ) -> Any:
        """Gives an image for the `Output` or `InOut`, or a tuple if there are several.

        `range` and `group` go in OpenCL's order, the width first. The default range has a work-item for each
        pixel of the first result. A tuple is a vector such as `float4`, and bytes are a structure.
        """
        natives = [self._argument(each) for each in arguments]
        return one_or_several(
            self._native.run(natives, _sizes("range", range), _sizes("group", group), check)
        )

    def _argument(self, value: Any) -> Any:
        match value:
            case Output(shape, dtype):
                return _core.Output(_sizes("shape", shape), numpy.dtype(dtype))
            case InOut(image):
                return _core.InOut(as_image(image, self.device))
            case Local(count):
                return _core.Local(_sizes("count", count)[0])
            case tuple():
                return _core.List([float(each) for each in value], [])
            case bytes():
                return value
            case numbers.Integral() if -(2**63) <= int(value) < 2**64:
                return int(value)
            case numbers.Real():
                return float(value)
        return as_image(value, self.device)
