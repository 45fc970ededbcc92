"""Fused image and array pipelines on any OpenCL device.

Operators such as `gray` and `gaussian_blur` only record their work. It runs, fused, when
`numpy.asarray` reads a result.
"""

from . import _core
from ._core import (
    Counters,
    Device,
    Error,
    Image,
    KernelReport,
    UsageError,
    counters,
    devices,
    set_default_device,
)
from ._images import Photo, evaluate, explain, load, load_photo, profile, save
from ._kernel import InOut, Kernel, Local, Output
from ._operator import Operator, operators
from ._pipeline import Pipeline

__version__: str = _core.version()
__all__ = [
    "Counters",
    "Device",
    "Error",
    "Image",
    "InOut",
    "Kernel",
    "KernelReport",
    "Local",
    "Operator",
    "Output",
    "Photo",
    "Pipeline",
    "UsageError",
    "counters",
    "devices",
    "evaluate",
    "explain",
    "load",
    "load_photo",
    "operators",
    "profile",
    "save",
    "set_default_device",
]

# Each built-in is an attribute. They stay out of __all__, where `sum` would hide Python's own.
globals().update({each.__name__: each for each in operators()})
