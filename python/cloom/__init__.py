"""Fused image and array pipelines on any OpenCL device.

Operators such as `gray` and `gaussian_blur` only record their work. It runs, fused, when
`numpy.asarray` reads a result.
"""

from . import _core
from ._conversions import from_pillow
from ._core import (
    ColorTags,
    Counters,
    Device,
    Error,
    FileInfo,
    Image,
    KernelReport,
    Metadata,
    UsageError,
    counters,
    devices,
    get_optimal_dft_size,
    set_default_device,
)
from ._images import Photo, evaluate, explain, file_info, load, load_photo, profile, save
from ._kernel import InOut, Kernel, Local, Output
from ._network import Network
from ._operator import Operator, operators
from ._pipeline import Pipeline
from ._spellings import Contours
from ._stack import stack_resized
from ._video import Frame, VideoReader, VideoWriter

__version__: str = _core.version()
__all__ = [
    "ColorTags",
    "Contours",
    "Counters",
    "Device",
    "Error",
    "FileInfo",
    "Frame",
    "Image",
    "InOut",
    "Kernel",
    "KernelReport",
    "Local",
    "Metadata",
    "Network",
    "Operator",
    "Output",
    "Photo",
    "Pipeline",
    "UsageError",
    "VideoReader",
    "VideoWriter",
    "counters",
    "devices",
    "evaluate",
    "explain",
    "file_info",
    "from_pillow",
    "get_optimal_dft_size",
    "load",
    "load_photo",
    "operators",
    "profile",
    "save",
    "set_default_device",
    "stack_resized",
]

# Each built-in is an attribute. They stay out of __all__, where `sum` would hide Python's own.
globals().update({each.__name__: each for each in operators()})
