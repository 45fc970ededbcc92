"""The pages that are made from the schema."""

import re
import runpy

import pytest
from bounds import NETWORKS, VISION, holds, schema
from samples import ROOT, noise

import cloom


def test_the_reference_page_is_current():
    page = runpy.run_path(str(ROOT / "scripts/reference.py"))["page"](list(schema().values()))
    assert (ROOT / "docs/reference.md").read_text() == page, "run ./dev docs"


def test_the_table_from_cv2_is_current():
    script = runpy.run_path(str(ROOT / "scripts/opencv_table.py"))
    if not script["HEADERS"].exists():
        pytest.skip("OpenCV's headers are not installed")
    page = script["page"](list(schema().values()))
    assert (ROOT / "docs/cv2.md").read_text() == page, "run ./dev docs"
    assert {"| `GaussianBlur` | `gaussian_blur` |", "| `grabCut` | none |"} < set(page.splitlines())
    assert all(f"| `{name}` |" in page for name in script["OTHER_SPELLINGS"])
    named = set(re.findall(r"`(\w+)[`(]", " ".join(script["OTHER_SPELLINGS"].values())))
    assert named - set(schema()) == {"shape"}


def test_each_pipeline_of_the_gallery_gives_a_picture():
    texts = re.findall(r"^\d+\. `(.*)`", (ROOT / "docs/gallery.md").read_text(), re.MULTILINE)
    photo = cloom.Image(noise((240, 160), 3))
    assert {cloom.Pipeline(text)(photo).dtype.name for text in texts} == {"uint8"}


def test_four_in_five_operators_on_bytes_are_exact_by_default():
    wider = "accumulate|corner|count|histogram|integral|match|mean|moments|norm$|sum|threshold_level"
    # OpenCV has no such operator, so there is nothing to be exact to.
    wider += "|wiener_deconvolve"
    ops = [
        op
        for name, op in schema().items()
        if "u8" in op["types"] and not re.match(wider, name) and name not in VISION | NETWORKS
    ]

    def is_exact(op):
        # A parameter with no default takes its worst value, but that windows are odd.
        facts = {
            each["name"]: each.get("default", " ".join(each.get("choices", []))) for each in op["parameters"]
        }
        facts |= {"src": "u8", "result": "u8 integer", "doubles": "yes", "area": "odd", "weights": "inexact"}
        facts["arithmetic"] = "f32" if "filter_2d" in op["name"] else "whole"
        return not any(holds(bound["condition"], facts) for bound in op["bounds"])

    assert sum(map(is_exact, ops)) >= 0.8 * len(ops) > 0
