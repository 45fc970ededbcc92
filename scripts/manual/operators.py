"""The reference of the operators, from what `cloom ops --json` prints."""

import re
from typing import Any

Entry = dict[str, Any]

SUBJECTS = {
    "arithmetic": "Arithmetic",
    "layout": "Layout",
    "statistics": "Statistics",
    "color": "Colour",
    "filter": "Filters",
    "geometry": "Geometry",
    "analysis": "Analysis",
    "fourier": "Fourier transforms",
    "products": "Matrix products",
    "camera": "Camera frames",
    "tensor": "Tensors",
    "operators": "Networks",
    "features": "Vision: features",
    "shapes": "Vision: shapes",
    "motion": "Vision: motion",
    "detection": "Vision: detection",
    "tracking": "Vision: tracking",
    "photo": "Vision: photography",
    "stitching": "Vision: stitching",
    "contours": "Vision: contours",
    "regions": "Vision: regions",
    "calibration": "Vision: matrices and lenses",
    "lists": "Vision: lists",
    "stereo": "Vision: stereo",
    "denoising": "Vision: denoising",
    "drawing": "Vision: drawing",
}
INTRODUCTION = """# Operators

This page lists every built-in [operator](../glossary.md#operator) by subject, so that you can find the one
that you need. Each links to its description, with its parameters, its exactness and a picture. `cloom ops
NAME` prints the same description.

A call is written as in a [pipeline](../pipelines.md), where the first image comes from the left and is called
`src`. In Python and C++ that image is the first argument. A parameter in square brackets may be left out.
"Exact" means that integer results have OpenCV's bits; [Accuracy](../accuracy.md) explains the bounds, and
gives those of floats. Operators that read a window also take [`border` and
`border_value`](../pipelines.md#calling-operators).

cloom made each picture, with the input on the left and the example's result on the right. In the examples,
`in` is a photo of 240x160 pixels and `next` is the same photo, moved a little. The photo of coffee is by
Rachel Michetti, under CC0, and the portrait is by NASA, in the public domain.
"""
BORDER = ("border", "border_value")


def with_default(parameter: Entry) -> str:
    name: str = parameter["name"]
    if "default" not in parameter:
        return name if parameter["required"] else f"[{name}]"
    value = parameter["default"]
    if parameter["kind"] == "flag":
        return f"{name}={'true' if value else 'false'}"
    return f"{name}={value}" if isinstance(value, str) else f"{name}={value:g}"


def values(parameter: Entry) -> str:
    if "choices" in parameter:
        return " One of " + ", ".join(f"`{each}`" for each in parameter["choices"]) + "."
    if parameter["kind"] != "flag" and "minimum" in parameter and "maximum" in parameter:
        return f" From {parameter['minimum']:.10g} to {parameter['maximum']:.10g}."
    return ""


def in_words(bound: Entry) -> str:
    terms = [f"{bound['within']:g}"] * bool(bound["within"]) + [f"{bound['relative']:g} of the scale"] * bool(
        bound["relative"]
    )
    parts = [f"within {' plus '.join(terms)}"] * bool(terms)
    if bound["share"] or bound["tie"]:
        limits = [f"by {bound['farthest']:g} at most"] * bool(bound["farthest"])
        limits += [f"within {bound['tie']:g} of a tie"] * bool(bound["tie"])
        samples = f"{bound['share']:.2%} of the samples" if bound["share"] else "samples"
        parts.append(
            f"{samples} may differ{' by more' * bool(terms)}" + f", {' or '.join(limits)}" * bool(limits)
        )
    clauses = bound["condition"].replace(",", ", ").split("&")
    condition = "Always" if clauses == ["always"] else "With " + " and ".join(f"`{each}`" for each in clauses)
    return f"- *{condition}: {', and '.join(parts)}.* {bound['reason']}".rstrip()


def exactness(op: Entry) -> str:
    differs = "Unlike OpenCV" in op["summary"] or any(
        bound["condition"] == "always" for bound in op["bounds"]
    )
    origin = (
        f"It corresponds to OpenCV's `{op['opencv_name']}`"
        if op["opencv_name"]
        else "OpenCV has no such function"
    )
    if op["bounds"]:
        return f"{origin}. " + (
            "Its results keep these bounds:" if differs else "It is exact, except in these cases:"
        )
    return origin + (", and is exact." if op["opencv_name"] and not differs else ".")


def section(op: Entry, example: str) -> str:
    parameters = op["parameters"][op["parameters"][0]["kind"] in ("image", "images") :]
    call = f"({', '.join(map(with_default, parameters))})" if parameters else ""
    facts = [op["summary"]]
    if op["types"]:
        facts.append(f"The input's type may be {', '.join(f'`{each}`' for each in op['types'])}.")
    if len(op["results"]) > 1:
        facts.append(f"Its results are {', '.join(f'`{each}`' for each in op['results'])}.")
    parts = [
        f"## {op['name']}",
        f"`{op['name']}{call}`",
        " ".join(facts),
        "\n".join(
            f"- `{each['name']}`: {each['description']}{values(each)}"
            for each in op["parameters"]
            if each["name"] not in BORDER and each["description"]
        ),
        exactness(op),
        "\n".join(map(in_words, op["bounds"])),
        "```\n" + example.replace("; ", "\n") + "\n```",
        f"![The input, and the result of the example](../pictures/operators/{op['name']}.webp)",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def pages(ops: list[Entry], examples: dict[str, str]) -> dict[str, str]:
    """The text of each, by its file's name."""
    index, texts = [INTRODUCTION], {}
    for subject in sorted({op["subject"] for op in ops}, key=list(SUBJECTS).index):
        own, title = [op for op in ops if op["subject"] == subject], SUBJECTS[subject]
        file = re.sub(r"\W+", "-", title.lower()) + ".md"
        index.append(
            f"## {title}\n\n" + ", ".join(f"[`{op['name']}`]({file}#{op['name']})" for op in own) + "\n"
        )
        opening = (
            f"# {title}\n\nThis page describes {len(own)} of cloom's operators. The"
            " [list of all operators](operators.md) explains how to read it.\n"
        )
        texts[file] = "\n".join([opening, *(section(op, examples[op["name"]]) for op in own)])
    return {"operators.md": "\n".join(index)} | texts
