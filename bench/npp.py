"""Calls into NVIDIA's NPP, on CuPy's arrays."""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import cupy

MASK_3X3 = 200
MASK_5X5 = 201
BORDER_REPLICATE = 2
NORM_L1 = 1
GREATER = 4
LINEAR = 2
SOBEL = 0
INTERPOLATIONS = {"nearest": 1, "linear": LINEAR, "cubic": 4, "area": 8, "lanczos4": 16}
LIBRARIES = ("al", "cc", "dei", "f", "g", "m", "st", "tc")


class MissingFunctionError(LookupError):
    pass


class Pair(ctypes.Structure):
    """An NppiSize or an NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class Rect(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in ("x", "y", "width", "height"))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_memory_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


@cache
def _stream_context() -> StreamContext:
    properties = cupy.cuda.runtime.getDeviceProperties(0)
    names = [
        "multiProcessorCount",
        "maxThreadsPerMultiProcessor",
        "maxThreadsPerBlock",
        "sharedMemPerBlock",
        "major",
        "minor",
    ]
    return StreamContext(None, 0, *(properties[name] for name in names), 0, 0)


@cache
def _find(name: str) -> Any:
    libraries = (ctypes.CDLL(f"libnppi{library}.so") for library in LIBRARIES)
    return next((getattr(each, f"nppi{name}") for each in libraries if hasattr(each, f"nppi{name}")), None)


def bind(name: str, *arguments: Any) -> Callable[[], None]:
    """One call, ready to queue. An array stands for its pointer and its step."""
    if (function := _find(f"{name}_Ctx")) is None:
        raise MissingFunctionError(name)
    flat: list[Any] = []
    for each in arguments:
        flat += (
            [ctypes.c_void_p(each.data.ptr), each.strides[0]] if isinstance(each, cupy.ndarray) else [each]
        )
    flat.append(_stream_context())

    def call(held: object = arguments) -> None:
        if (status := function(*flat)) < 0:
            raise RuntimeError(f"nppi{name} gave status {status}")

    return call


def address(array: Any) -> ctypes.c_void_p:
    """A pointer with no step, which keeps its array alive."""
    pointer = ctypes.c_void_p(array.data.ptr)
    vars(pointer)["array"] = array
    return pointer


def on_host(kind: Any, values: Iterable[Any], held: Any = None) -> Any:
    """A C array, which keeps alive what its pointers point into."""
    values = list(values)
    array = (kind * len(values))(*values)
    vars(array)["held"] = held
    return array


def scratch(name: str, *arguments: Any, after: tuple[int, ...] = ()) -> ctypes.c_void_p:
    """The buffer that a filter's size function asks for."""
    size = ctypes.c_size_t()
    if function := _find(name):
        function(*arguments, ctypes.byref(size), *after)
    else:
        bind(name, *arguments, ctypes.byref(size), *after)()
    return address(cupy.empty(size.value + 1, "u1"))
