"""Computing and saving images."""

import os
from collections.abc import Iterable

from numpy.typing import ArrayLike

from . import _core
from ._core import Device, Image, KernelReport


def as_image(value: Image | ArrayLike, device: Device | None = None) -> Image:
    return value if isinstance(value, Image) else Image(value, device)


def device_among(values: Iterable[object]) -> Device | None:
    """Where arrays go that are given beside images."""
    for value in values:
        if isinstance(value, Image):
            return value.device
    return None


def evaluate(*images: Image, fuse: bool = True, wait: bool = True, check: bool = False) -> None:
    """Computes images together, so that they share kernels and the steps they have in common.

    `check` runs slowly, and raises if an operator reads past its radius or outside a table.
    """
    _core.evaluate(images, fuse, wait, check)


def explain(*images: Image, fuse: bool = True) -> list[KernelReport]:
    """The kernels that `evaluate` would run."""
    return _core.explain(images, fuse)


def profile(*images: Image, fuse: bool = True) -> list[KernelReport]:
    """Evaluates the images, and times each kernel."""
    return _core.profile(images, fuse)


def save(image: Image | ArrayLike, path: str | os.PathLike[str]) -> None:
    """Writes the format that the extension names. The file is replaced whole or left as it was."""
    _core.save(as_image(image), path)
