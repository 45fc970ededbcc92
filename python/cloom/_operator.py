"""Operators as Python callables, made from their schema."""

import functools
import inspect
import keyword
import os
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy

from . import _core
from ._core import Device, Image, UsageError
from ._images import as_image, device_among
from ._spellings import SPELLINGS


def one_or_several(images: list[Any]) -> Any:
    return images[0] if len(images) == 1 else tuple(images)


def delivered(images: list[Image], out: Any) -> Any:
    """The lazy results or, if `out` is given, its arrays with the results in them."""
    if out is None:
        return one_or_several(images)
    arrays = list(out) if isinstance(out, tuple) else [out]
    if len(arrays) != len(images):
        raise UsageError(f"out must have an array for each of {len(images)} results, but has {len(arrays)}")
    _core.evaluate(images, True, False, False)
    for image, array in zip(images, arrays, strict=True):
        _core.read_into(image, array)
    return out


def _is_array(value: Any) -> bool:
    return not numpy.isscalar(value) and (hasattr(value, "__dlpack__") or numpy.ndim(value) > 0)


def _python_parameter(parameter: _core.ParameterInfo, needed: bool) -> inspect.Parameter:
    kind = inspect.Parameter
    # A name that Python reserves, such as `in`, can only be given in order.
    name = parameter.name + "_" if keyword.iskeyword(parameter.name) else parameter.name
    if parameter.keyword_only:
        return kind(name, kind.KEYWORD_ONLY, default=parameter.default)
    return kind(name, kind.POSITIONAL_OR_KEYWORD, default=kind.empty if needed else parameter.default)


class Operator:
    """Called like a function, on images or arrays. Gives a lazy image, or a tuple of them."""

    def __init__(self, native: _core.Operator, source: str | None = None) -> None:
        if not isinstance(native, _core.Operator):
            raise TypeError("call Operator.from_source or Operator.from_file")
        parameters = native.parameters
        self._native = native
        # None for a built-in.
        self._source = source
        self._kinds = {each.name: each.kind for each in parameters}
        self._several = next((each.name for each in parameters if each.kind == "images"), None)
        self._has_one_result = len(native.results) == 1
        self._spelling = SPELLINGS.get(native.name) if source is None else None
        self.__name__ = native.name
        self.__doc__ = (
            native.summary
            + "\n"
            + "".join(
                f"\n{each.name}: {each.description}"
                + (f" One of {', '.join(each.choices)}." if each.choices else "")
                for each in parameters
                if each.description
            )
        )
        self.__signature__ = inspect.Signature(
            [
                _python_parameter(each, any(later.required for later in parameters[i:]))
                for i, each in enumerate(parameters)
            ]
        )

    @staticmethod
    def from_source(source: str) -> "Operator":
        """An operator of your own, from the text of an operator file."""
        return Operator(_core.Operator.from_source(source), source)

    @staticmethod
    def from_file(path: str | os.PathLike[str]) -> "Operator":
        """An operator of your own, from its file."""
        return Operator(_core.Operator.from_file(path), Path(path).read_text("utf-8", "replace"))

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            (builtin, (self.__name__,)) if self._source is None else (Operator.from_source, (self._source,))
        )

    def __repr__(self) -> str:
        return f"<cloom.Operator {self.__name__}{self.__signature__}>"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._spelling:
            return self._spelling(lambda *args, **kwargs: self._call(args, kwargs), *args, **kwargs)
        return self._call(args, kwargs)

    def _call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        out = kwargs.pop("out", None) if kwargs and "out" not in self._kinds else None
        results = None if self._several and kwargs else self._native.apply_if_plain(args, kwargs)
        if results is None:
            results = self._native.apply(self._arguments(args, kwargs))
        if out is not None:
            return delivered(results, out)
        return results[0] if self._has_one_result else tuple(results)

    def _arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[tuple[str, Any]]:
        names = list(self._kinds)
        if self._several and (args or self._several in kwargs):
            first, *rest = args or [kwargs.pop(self._several)]
            images = first if isinstance(first, list | tuple) else [first]
            # An image that came next in order would be taken for one of them.
            if rest and isinstance(rest[0], Image):
                rest[0] = numpy.asarray(rest[0])
            args, names = (*images, *rest), [self._several] * len(images) + names[1:]
            if not images:
                raise UsageError(f"{self.__name__}: {self._several} is empty")
        device = device_among([*args, *kwargs.values()])
        in_order = zip_longest(args, names[: len(args)], fillvalue="")
        arguments = [("", self._value(name, value, device)) for value, name in in_order]
        return arguments + [(name, self._value(name, value, device)) for name, value in kwargs.items()]

    def _value(self, name: str, value: Any, device: Device | None) -> Any:
        kind = self._kinds.get(name, "image")
        if value is None or isinstance(value, str | Image):
            return value
        if kind == "text" and isinstance(value, os.PathLike):
            return os.fspath(value)
        if kind == "choice" and isinstance(value, type | numpy.dtype):
            return _core.type_name(numpy.dtype(value))
        is_array = kind in ("image", "images") or (
            kind == "image or numbers" and not isinstance(value, list | tuple)
        )
        if is_array and (value.ndim > 0 if isinstance(value, numpy.ndarray) else _is_array(value)):
            return as_image(value, device)
        try:
            numbers = numpy.asarray(value, numpy.float64)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{self.__name__}: {name} cannot be read as numbers: {error}") from None
        if kind == "table" and numbers.ndim > 1 and len(numbers) == 0:
            return as_image(numbers, device)
        return _core.List(numbers.ravel().tolist(), numbers.shape) if numbers.ndim else float(numbers)


@functools.cache
def _builtins() -> dict[str, Operator]:
    return {each.__name__: each for each in map(Operator, _core.operators())}


def builtin(name: str) -> Operator:
    return _builtins()[name]


def operators() -> list[Operator]:
    """The built-in operators, by name."""
    return list(_builtins().values())
