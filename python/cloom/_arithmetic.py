"""What Python's signs do to images. Results keep the image's type, and saturate."""

import functools
import numbers
import warnings
from collections.abc import Callable
from typing import Any

import numpy

from ._core import Image
from ._operator import Operator, builtin

_REVERSED = """
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other numbers=Fine
OP T {}(T src, U other) {{ return {}; }}
"""


@functools.cache
def _reversed(name: str, formula: str) -> Operator:
    return Operator.from_source(_REVERSED.format(name, formula))


def _subtract_from(image: Image, other: Any) -> Any:
    return _reversed("subtract_from", "narrow((Fine)other - src)")(image, other)


def _divide_into(image: Image, other: Any) -> Any:
    return _reversed("divide_into", "!T_IS_FLOAT && src == 0 ? 0 : narrow((Fine)other / src)")(image, other)


_OWN: dict[str, Callable[..., Any]] = {
    "rsub": _subtract_from,
    "rtruediv": _divide_into,
    "rmatmul": lambda image, other: builtin("matmul")(other, image),
    "neg": lambda image: builtin("multiply")(image, -1),
    "abs": lambda image: builtin("absdiff")(image, 0),
}
_BUILT_IN = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "pow": "pow",
    "matmul": "matmul",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "invert": "bitwise_not",
}


def _is_white(number: Any, image: Image) -> bool:
    """Or one more, as in 256."""
    return isinstance(number, numbers.Real) and float(number) - numpy.iinfo(image.dtype.name).max in (0, 1)


def apply(sign: str, image: Image, *others: Any) -> Any:
    """`sign` is a special method's name, without its underscores."""
    if not all(isinstance(other, Image | numbers.Real | list | tuple | numpy.ndarray) for other in others):
        return NotImplemented
    if sign == "truediv" and image.dtype.kind in "iu" and _is_white(others[0], image):
        warnings.warn(
            f"dividing an image of {image.dtype} by {others[0]} keeps its type, and so gives only 0 and 1; "
            "for fractions, write image.astype(numpy.float32) first",
            stacklevel=2,
        )
    if sign in _OWN:
        return _OWN[sign](image, *others)
    if name := _BUILT_IN.get(sign.removeprefix("r")):
        return builtin(name)(image, *others)
    return builtin("compare")(image, *others, sign)
