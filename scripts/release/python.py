"""The surface of the Python package. The built-in operators are in the command's."""

import dataclasses
import inspect
import re
from typing import Any

import cloom
import cloom.dask

from .surface import Facts, Surface

Parameter = inspect.Parameter
# What every class has, or what only the binding's machinery calls.
MACHINERY = re.compile(
    r"_[^_].*|__(module|doc|dict|weakref|slots|new|annotat.*|dataclass.*|match_args|orig_bases|getnewargs"
    r"|firstlineno|static_attributes|setattr|delattr|replace|nb.*)__"
)


def parameters_of(signature: inspect.Signature) -> list[Facts]:
    def facts(each: Parameter) -> Facts:
        if each.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            # No caller can use its name.
            return (
                {"name": "*"}
                if each.kind == Parameter.VAR_POSITIONAL
                else {"name": "**", "keyword_only": True}
            )
        found: Facts = {"name": each.name}
        found |= {"required": True} if each.default is each.empty else {"default": repr(each.default)}
        return found | (
            {} if each.kind == Parameter.POSITIONAL_OR_KEYWORD else {each.kind.name.lower(): True}
        )

    return [facts(each) for each in signature.parameters.values() if each.name != "self"]


def native_signature(text: str, defaults: tuple[Any, ...] | None) -> inspect.Signature:
    """nanobind gives a line of a stub, with numbers in place of the defaults."""
    line = re.sub(r"\\=?(\d+)", lambda number: repr((defaults or ())[int(number[1])]), text)
    scope: dict[str, Any] = {}
    exec(f"from __future__ import annotations\ndef function{line[line.index('(') :]}: ...", scope)
    return inspect.signature(scope["function"])


def facts_of(value: Any) -> Facts:
    if hasattr(value, "__nb_signature__"):
        signatures = [native_signature(text, defaults) for text, _, defaults in value.__nb_signature__]
    elif inspect.isroutine(value):
        signatures = [inspect.signature(value)]
    else:
        return {}
    return {"signatures": [parameters_of(each) for each in signatures]}


def class_surface(name: str, kind: type) -> Surface:
    surface: Surface = {name: {"bases": " ".join(base.__name__ for base in kind.__mro__[1:])}}
    own = [base for base in kind.__mro__ if base.__module__.startswith("cloom")]
    for member in dict.fromkeys(each for base in own for each in vars(base)):
        # An Operator's constructor and a Kernel's take native objects, which users never hold.
        is_private = member == "__init__" and kind in (cloom.Operator, cloom.Kernel)
        if not MACHINERY.fullmatch(member) and not is_private:
            surface[f"{name}.{member}"] = facts_of(getattr(kind, member))
    if dataclasses.is_dataclass(kind):
        surface |= {f"{name}.{field.name}": {} for field in dataclasses.fields(kind)}
    if issubclass(kind, tuple):
        surface[name] |= {"signatures": [parameters_of(inspect.signature(kind))]}
    return surface


def python_surface() -> Surface:
    public = {f"cloom.{name}": getattr(cloom, name) for name in [*vars(cloom)["__all__"], "__version__"]}
    public |= {
        f"cloom.dask.{name}": value
        for name, value in vars(cloom.dask).items()
        if getattr(value, "__module__", "") == "cloom.dask" and not name.startswith("_")
    }
    surface: Surface = {}
    for name, value in public.items():
        surface |= class_surface(name, value) if isinstance(value, type) else {name: facts_of(value)}
    return surface
