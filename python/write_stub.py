"""Writes the package's stub, with a typed function for each built-in. Usage: write_stub.py PACKAGE"""

import ast
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEAD = """\
# Generated from the operators' headers.
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar, overload

from numpy.typing import ArrayLike, DTypeLike, NDArray

_Array: TypeAlias = Image | ArrayLike
_Out = TypeVar("_Out", bound=NDArray[Any] | tuple[NDArray[Any], ...])
__version__: str
"""
TYPES = {
    "integer": "int",
    "number": "float",
    "flag": "bool",
    "size": "int | Sequence[int]",
    "text": "str",
    "list": "_Array",
    "images": "Sequence[_Array] | _Array",
}
# How the calls start that cloom/_spellings.py allows besides.
OTHER_SPELLINGS = {
    "resize": "src: _Array, dsize: Sequence[int]",
    "morphology_ex": "src: _Array, op: str, kernel: _Array",
    "draw_contours": "src: _Array, contours: Contours | Sequence[_Array]",
    "draw_polygons": "src: _Array, contours: Contours",
    "draw_detections": "src: _Array, detections: _Array",
    **dict.fromkeys(("erode", "dilate"), "src: _Array, kernel: _Array"),
    **dict.fromkeys(("hconcat", "vconcat", "merge"), "images: Sequence[_Array]"),
    **dict.fromkeys(("approx_poly_dp", "convex_hull", "contour_area", "arc_length"), "contours: Contours"),
    **dict.fromkeys(("bounding_rect", "min_area_rect"), "contours: Contours"),
}


def annotation(parameter: Any) -> str:
    if "f32" in parameter.choices or "u8" in parameter.choices:
        return "DTypeLike"
    if parameter.choices:
        return f"Literal{json.dumps(parameter.choices)}"
    return TYPES.get(parameter.kind, "_Array")


def function(op: Any) -> Iterator[str]:
    """An overload without `out` and one with it, and perhaps the same for another spelling."""
    words = []
    for given, shown in zip(op._native.parameters, op.__signature__.parameters.values(), strict=True):
        words += ["*"] * (given.keyword_only and "*" not in words)
        none = " | None" * (not given.required and given.default is None)
        default = "" if shown.default is shown.empty else " = None" if shown.default is None else " = ..."
        words.append(f"{shown.name}: {annotation(given)}{none}{default}")
    count = len(op._native.results)
    result = "Image" if count == 1 else f"tuple[{', '.join(['Image'] * count or ['Image', '...'])}]"
    if op._native.results[:1] == ["points"] and op._native.results[1] in ("contours", "outlines"):
        result = "Contours"
    words += ["*"] * ("*" not in words)
    text = textwrap.indent('r"""' + op.__doc__.strip() + '\n"""', "    ")
    endings = ("None = None", result), ("_Out", "_Out")
    for out, gives in endings:
        yield f"@overload\ndef {op.__name__}({', '.join(words)}, out: {out}) -> {gives}:\n{text}"
    if op._spelling and (head := OTHER_SPELLINGS.get(op.__name__)):
        start = f"@overload\ndef {op.__name__}({head}, /, *others: Any"
        for out, gives in endings:
            yield f"{start}, out: {out}, **named: Any) -> {gives}: ..."


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package.parent))
    import cloom

    imports = [
        f"from .{statement.module} import {each.name} as {each.name}"
        for statement in ast.parse((package / "__init__.py").read_text()).body
        if isinstance(statement, ast.ImportFrom) and statement.module
        for each in statement.names
    ]
    functions = [text for op in cloom.operators() for text in function(op)]
    (package / "__init__.pyi").write_text("\n".join([HEAD, *imports, "", *functions, ""]), "utf-8")
    # As for NumPy's arrays, comparing gives no bool.
    native = package / "_core.pyi"
    native.write_text(
        re.sub(
            r"(?m)^(.*(__(eq|ne)__.*Image: \.\.\.|__hash__.* = None))$",
            r"\1  # type: ignore",
            native.read_text(),
        )
    )


if __name__ == "__main__":
    main()
