"""The pages that are made from the source, the site, and the links between pages."""

import re
import sys

import pytest
from bounds import NETWORKS, VISION, holds, schema
from programs import BUILD, execute
from samples import ROOT, noise


@pytest.mark.parametrize("language", ["cpp", "java", "python"])
def test_each_public_function_and_class_has_a_description(manual, language):
    interfaces = manual("interfaces")
    entries = getattr(interfaces, language)()
    assert len(entries) > 100
    assert interfaces.undescribed(entries) == []
    assert interfaces.undescribed([interfaces.Entry("", "new", "new()", " ")]) == ["new"]


def test_each_operator_and_parameter_has_a_description():
    for name, op in schema().items():
        assert op["summary"].endswith("."), name
        for parameter in op["parameters"][1:]:
            assert parameter["description"] or parameter["name"].startswith("border"), (
                name,
                parameter["name"],
            )


def test_the_generated_pages_are_current(manual):
    pages = manual("generated").generated_pages(BUILD / "bin/cloom")
    assert [path.name for path, text in pages.items() if path.read_text() != text] == [], "run ./dev docs"


def test_the_table_from_cv2_names_real_functions(manual):
    script = manual("opencv_table")
    page = script.page(list(schema().values()))
    assert {"| `GaussianBlur` | `gaussian_blur` |", "| `grabCut` | none |"} < set(page.splitlines())
    assert all(f"| `{name}` |" in page for name in script.OTHER_SPELLINGS)
    named = set(re.findall(r"`(\w+)[`(]", " ".join(script.OTHER_SPELLINGS.values())))
    assert named - set(schema()) == {"shape"}


def test_the_table_of_opencvs_kernels_names_real_operators():
    rows = re.findall(r"^\| `.*` \| (.*) \|$", (ROOT / "docs/reference/opencv-kernels.md").read_text(), re.M)
    assert len(rows) > 60
    assert set(re.findall(r"`(\w+)`", " ".join(rows))) - set(schema()) == set()


def test_each_operator_has_an_example_that_cloom_accepts(manual, tmp_path, monkeypatch):
    pictures = manual("pictures")
    monkeypatch.chdir(tmp_path)
    manual("inputs").write_inputs(tmp_path)
    photo = pictures.cloom.load("photo.jpg")
    inputs = pictures.named_inputs(pictures.numpy.asarray(photo), noise((64, 64), 3))
    assert pictures.examples().keys() == schema().keys()
    for name, (text, _) in pictures.examples().items():
        assert re.search(rf"\b{name}\b", text), name
        assert pictures.results_of(text, inputs), name


def test_the_site_builds_with_a_search_and_no_broken_link(tmp_path):
    execute(sys.executable, "-m", "mkdocs", "build", "--strict", "-f", ROOT / "mkdocs.yml", "-d", tmp_path)
    assert "gaussian_blur" in (tmp_path / "search/search_index.json").read_text()


def test_no_link_of_the_readme_is_broken():
    for file, _, anchor in re.findall(r"\]\(([^)#]+)(#(.*?))?\)", (ROOT / "README.md").read_text()):
        assert (ROOT / file).exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", (ROOT / file).read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_each_page_opens_with_what_it_is_for():
    for page in ROOT.glob("docs/**/*.md"):
        assert re.match(r"# .*\n\nThis (page|tutorial|manual) ", page.read_text()), page.name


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
