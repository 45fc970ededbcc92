"""Loading, computing and saving images."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from numpy.typing import ArrayLike

from . import _core
from ._core import ColorTags, Device, FileInfo, Image, KernelReport, Metadata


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


class Photo(NamedTuple):
    """An image, and the bytes of its colour profile; they are empty if it has none."""

    image: Image
    icc_profile: bytes


def load_photo(
    path: str | os.PathLike[str],
    *,
    device: Device | str | None = None,
    max_pixels: int = _core.MAX_PIXELS,
    shrink_to: int = 0,
    as_stored: bool = False,
) -> Photo:
    """As `load`, with the colour profile."""
    return Photo(*_core.load(path, device, max_pixels, shrink_to, as_stored))


def load(
    path: str | os.PathLike[str],
    *,
    device: Device | str | None = None,
    max_pixels: int = _core.MAX_PIXELS,
    shrink_to: int = 0,
    as_stored: bool = False,
) -> Image:
    """Reads a picture, or a .npy or .cube file: upright, at its own depth, as RGB(A) with straight alpha.

    With `shrink_to`, a JPEG comes at 1/2, 1/4 or 1/8 of its size, while its longer side keeps so many pixels.
    `as_stored` gives the file's own numbers: not scaled to the type's white, and not divided by alpha.
    """
    return _core.load(path, device, max_pixels, shrink_to, as_stored)[0]


def file_info(path: str | os.PathLike[str], *, shrink_to: int = 0, as_stored: bool = False) -> FileInfo:
    """Describes a picture or a video as cloom would read it, with no device and whatever its size."""
    return _core.file_info(path, shrink_to, as_stored)


def save(
    image: Image | ArrayLike,
    path: str | os.PathLike[str],
    *,
    quality: int | None = None,
    icc_profile: bytes = b"",
    metadata: Metadata | None = None,
    color: ColorTags | None = None,
) -> None:
    """Writes the format that the extension names. The file is replaced whole or left as it was.

    `quality` is 1 to 100. Without it, JPEG and HEIC take 95, and WebP, AVIF and JPEG XL are lossless.
    `file_info` gives a file's `metadata`, and its `color`, whose primaries and transfer AVIF and HEIC store.
    """
    _core.save(as_image(image), path, quality, icc_profile, metadata or Metadata(), color or ColorTags())
