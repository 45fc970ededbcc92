"""The table from OpenCV's functions to cloom's operators."""

import collections
import re
from pathlib import Path
from typing import Any

import cv2

# cv2 does not say which module a function is from, so OpenCV's headers do.
HEADERS = Path("/usr/include/opencv4/opencv2")
# These are newer than the headers of 4.6, or are declared in another form.
UNDECLARED = {
    "core": "broadcast copyTo finiteMask flipND getDefaultAlgorithmHint hasNonZero",
    "imgproc": """HoughCirclesWithAccumulator HoughLinesWithAccumulator approxPolyN filter2Dp
        findContoursLinkRuns getClosestEllipsePoints goodFeaturesToTrackWithQuality minEnclosingConvexPolygon
        phaseCorrelateIterative rectangleIntersectionArea stackBlur thresholdWithMask""",
}
# The operators' headers give the rest. This has the functions whose name in C++ is another, and the calls
# that do a function's work under another name.
OTHER_SPELLINGS = {
    "HoughLinesWithAccumulator": "`hough_lines`",
    "HoughCirclesWithAccumulator": "`hough_circles`",
    "connectedComponents": "`connected_components`",
    "createCLAHE": "`clahe`",
    "cvtColorTwoPlane": "`from_yuv_planes`",
    "fillConvexPoly": "`draw_polygons(points, color, -1)`",
    "fillPoly": "`draw_polygons(points, color, -1)`",
    "filter2Dp": "`filter_2d`",
    "getStructuringElement": "the parameter `shape` of `erode`, `dilate` and `morphology_ex`",
    "goodFeaturesToTrackWithQuality": "`good_features_to_track`",
    "hasNonZero": "`count_non_zero`, which counts them",
    "line": "`draw_lines`, or `draw_polygons` for any thickness",
    "sumElems": "`sum`",
}
INTRODUCTION = """# From cv2 to cloom

This page tells you what to call in cloom in place of a function of OpenCV. It lists the `core` and `imgproc`
modules of `cv2` {version}, with the functions that were in `imgproc` in OpenCV 4. cloom has an equivalent for
{covered} of the {total}. The [reference](operators.md) has their parameters, and
[Coming from OpenCV](../coming-from/opencv.md) has the habits that differ.
"""


def functions_of(module: str) -> list[str]:
    text = "".join(
        path.read_text() for path in [HEADERS / f"{module}.hpp", *(HEADERS / module).glob("*.hpp")]
    )
    exported = re.findall(r"^CV_EXPORTS_(?:W\b[^(;{]*?(\w+) *\(|AS\((\w+)\))", text, re.MULTILINE)
    names = {own or alias for own, alias in exported} | set(UNDECLARED[module].split())
    return sorted((name for name in names if hasattr(cv2, name)), key=str.casefold)


def page(ops: list[dict[str, Any]]) -> str:
    operators = collections.defaultdict(list)
    for op in ops:
        operators[op["opencv_name"].partition("(")[0]].append(f"`{op['name']}`")
    spellings = {name: ", ".join(sorted(each)) for name, each in operators.items()} | OTHER_SPELLINGS
    modules = {module: functions_of(module) for module in UNDECLARED}
    names = [name for each in modules.values() for name in each]
    covered = sum(name in spellings for name in names)
    lines = [INTRODUCTION.format(version=cv2.__version__, covered=covered, total=len(names))]
    for module, functions in modules.items():
        rows = [f"| `{name}` | {spellings.get(name, 'none')} |" for name in functions]
        lines += [f"## {module}\n", "| `cv2` | cloom |", "|---|---|", *rows, ""]
    return "\n".join(lines)
