"""The pages that are made from the schema."""

import re
import runpy

from bounds import schema
from samples import ROOT, noise

import cloom


def test_the_reference_page_is_current():
    page = runpy.run_path(str(ROOT / "tools/reference.py"))["page"](list(schema().values()))
    assert (ROOT / "docs/reference.md").read_text() == page, "run ./dev docs"


def test_each_pipeline_of_the_gallery_gives_a_picture():
    texts = re.findall(r"^\d+\. `(.*)`", (ROOT / "docs/gallery.md").read_text(), re.MULTILINE)
    photo = cloom.Image(noise((240, 160), 3))
    assert {cloom.Pipeline(text)(photo).dtype.name for text in texts} == {"uint8"}
