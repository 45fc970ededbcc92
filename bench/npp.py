"""Calls into NVIDIA's NPP, on CuPy's arrays."""

import ctypes
from collections.abc import Callable
from typing import Any

import cupy

MASK_3X3 = 200
MASK_5X5 = 201
BORDER_REPLICATE = 2
NORM_L1 = 1
GREATER = 4
LINEAR = 2
SOBEL = 0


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


def bind(library: str, name: str, *arguments: Any) -> Callable[[], None]:
    """One call, ready to queue. An array stands for its pointer and its step."""
    function = getattr(ctypes.CDLL(f"libnppi{library}.so"), f"nppi{name}_Ctx")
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


def scratch(name: str, *arguments: Any, after: tuple[int, ...] = ()) -> ctypes.c_void_p:
    """The buffer that a filter's size function asks for."""
    size, library = ctypes.c_size_t(), ctypes.CDLL("libnppif.so")
    if hasattr(library, f"nppi{name}_Ctx"):
        bind("f", name, *arguments, ctypes.byref(size), *after)()
    else:
        getattr(library, f"nppi{name}")(*arguments, ctypes.byref(size), *after)
    return address(cupy.empty(size.value + 1, "u1"))
