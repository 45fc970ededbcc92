"""Prints docs/reference.md. Usage: cloom ops --json | python scripts/reference.py"""

import json
import sys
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

`./dev docs` makes this page from the operators' headers. Each call is written as in a
[pipeline](pipelines.md), where the first image comes from the left. A parameter in brackets may be left out.
"Exact" is about integer results; [Accuracy](accuracy.md) explains the bounds, and gives those of floats.
The [gallery](gallery.md) has pictures.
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


def section(op: Entry) -> str:
    parameters = op["parameters"][op["parameters"][0]["kind"] in ("image", "images") :]
    call = f"({', '.join(map(with_default, parameters))})" if parameters else ""
    results = f" Gives {', '.join(op['results'])}." if len(op["results"]) > 1 else ""
    origin = f"OpenCV's `{op['opencv_name']}`" if op["opencv_name"] else "Not in OpenCV"
    always = any(bound["condition"] == "always" for bound in op["bounds"])
    differs = always or "Unlike OpenCV" in op["summary"]
    accuracy = "" if differs else "; exact but as below" if op["bounds"] else "; exact"
    lines = [
        f"### `{op['name']}{call}`",
        f"{op['summary']}{results} Takes {' '.join(op['types'])}. {origin}{accuracy}.",
    ]
    lines += [
        f"- `{each['name']}`: {each['description']}{values(each)}"
        for each in parameters
        if each["name"] not in BORDER
    ]
    return "\n".join(lines + [in_words(bound) for bound in op["bounds"]]) + "\n"


def page(ops: list[Entry]) -> str:
    parts = [INTRODUCTION]
    for subject in sorted({op["subject"] for op in ops}, key=list(SUBJECTS).index):
        parts += [f"## {SUBJECTS[subject]}\n", *(section(op) for op in ops if op["subject"] == subject)]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(json.load(sys.stdin)), end="")
