"""ONNX models as Python callables."""

import functools
import os
from collections.abc import Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._core import Image, UsageError
from ._images import as_image, device_among
from ._operator import Operator, one_or_several


class Network:
    """An ONNX model. Calling it gives its lazy output, or a tuple of its outputs in the model's order.

    `precision="f16"` stores an f32 model's weights and results in half the memory. `operators` are
    element-wise operators of your own; each serves the layers that have its name.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        precision: Literal["f32", "f16"] = "f32",
        *,
        operators: Sequence[Operator] = (),
    ) -> None:
        if precision not in ("f32", "f16"):
            raise UsageError(f"precision must be one of f32, f16, but is {precision!r}")
        self._native = _core.Network(path, precision == "f16", [each._native for each in operators])
        self._path = path
        self._recipe = os.path.abspath(path), precision, tuple(operators)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, self._recipe

    @property
    def inputs(self) -> list[_core.ValueInfo]:
        return self._native.inputs

    @property
    def outputs(self) -> list[_core.ValueInfo]:
        return self._native.outputs

    def __repr__(self) -> str:
        return f"cloom.Network({os.fspath(self._path)!r})"

    def __call__(self, /, *in_order: Image | ArrayLike, **by_name: Image | ArrayLike) -> Any:
        device = device_among([*in_order, *by_name.values()])
        named = {name: as_image(value, device) for name, value in by_name.items()}
        return one_or_several(self._native.apply([as_image(value, device) for value in in_order], named))


def _reopen(path: str, precision: Literal["f32", "f16"], operators: tuple[Operator, ...]) -> Network:
    """A worker gets the network with each task, and reads the file once."""
    if operators:
        return Network(path, precision, operators=operators)
    return _last_opened(path, precision, os.stat(path).st_mtime_ns)


@functools.lru_cache(4)
def _last_opened(path: str, precision: Literal["f32", "f16"], _: int) -> Network:
    return Network(path, precision)
