"""Which types and words of the operators a parity test meets: what it declares, and what it really calls.

`@meets("resize")` declares that a case calls `resize` with its own parameters: `type` is the input's type,
`target` the word for the operator's parameter `type`, and any other name the word for the parameter of that
name. Keywords of the marker add to the case's parameters, and may be lists. An entry is a text such as
"resize interpolation=cubic" or "resize input=u8".
"""

import numpy as np
import pytest
from bounds import schema
from samples import BORDERS, type_name

import cloom

meets = pytest.mark.meets
TEST_PARAMETERS = {"input": "type", "type": "target"}


def offered(op):
    """The words for each parameter that takes words, and the types of the input."""
    return {"input": op["types"]} | {
        each["name"]: each["choices"] for each in op["parameters"] if "choices" in each
    }


def required(ops):
    """All window operators share one border, so it is required only where it takes no further case."""
    return {
        f"{op['name']} {parameter}={word}"
        for op in ops
        for parameter, words in offered(op).items()
        for word in words
        if parameter != "border" or len(op["types"]) >= len(BORDERS)
    }


def declared(item):
    entries = set()
    for marker in item.iter_markers("meets"):
        given = (item.callspec.params if hasattr(item, "callspec") else {}) | marker.kwargs
        for name in marker.args:
            for parameter, words in offered(schema()[name]).items():
                value = given.get(TEST_PARAMETERS.get(parameter, parameter))
                values = value if isinstance(value, list) else [value]
                entries |= {f"{name} {parameter}={word}" for word in words if word in values}
    return entries


def watch_calls(monkeypatch):
    """Gives a set, which gains the entries of each call of an operator from Python."""
    entries, call = set(), cloom.Operator.__call__

    def watched(op, /, *in_order, **by_name):
        parameters = op.__signature__.parameters
        values = {name: each.default for name, each in parameters.items()}
        values |= dict(zip(parameters, in_order, strict=False)) | by_name
        source = next(iter(values.values()))
        source = source[0] if isinstance(source, list) and source else source
        if isinstance(source, np.ndarray | cloom.Image):
            values["input"] = type_name(source.dtype)
        entries.update(
            f"{op.__name__} {name}={word}" for name, word in values.items() if isinstance(word, str)
        )
        return call(op, *in_order, **by_name)

    monkeypatch.setattr(cloom.Operator, "__call__", watched)
    return entries
