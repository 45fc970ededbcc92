"""Every code block of the README, the tutorial, the how-to pages and those for users of other libraries."""

import shutil
import subprocess

import pytest
from programs import BUILD
from samples import ROOT

PAGES = ["README.md", "docs/tutorial.md"] + [
    str(page.relative_to(ROOT))
    for kind in ("how-to", "coming-from")
    for page in sorted(ROOT.glob(f"docs/{kind}/*.md"))
]


@pytest.mark.parametrize("page", PAGES)
def test_the_blocks_run(manual, page, tmp_path):
    if "cloom.jar" in (ROOT / page).read_text() and not (BUILD / "java/cloom.jar").exists():
        pytest.skip("the build has no Java; ./dev lint and ./dev test java add it")
    # The tutorial asks for no file of the reader's.
    if page != "docs/tutorial.md":
        manual("inputs").write_inputs(tmp_path)
    manual("lessons").run_page(ROOT / page, tmp_path, BUILD)


@pytest.mark.parametrize(
    "blocks", ["```sh\nfalse\ntrue\n```\n", "```python\nprint(1)\n```\n```text\n2\n```\n"]
)
def test_a_wrong_block_fails(manual, blocks, tmp_path):
    (tmp_path / "page.md").write_text(blocks)
    with pytest.raises(subprocess.CalledProcessError):
        manual("lessons").run_page(tmp_path / "page.md", tmp_path, BUILD)


def test_each_example_is_on_a_page():
    text = "".join((ROOT / page).read_text() for page in PAGES)
    examples = [
        path.relative_to(ROOT) for path in ROOT.glob("examples/**/*.[cpt][lpyx]*") if path.suffix != ".pyc"
    ]
    assert [
        path for path in examples if f'title="{path}"' not in text and path.name != "CMakeLists.txt"
    ] == []


@pytest.mark.apart
def test_the_tutorial_on_a_fresh_checkout(manual, tmp_path):
    ignored = shutil.ignore_patterns("build", "build-*", "dist", "env", ".*")
    shutil.copytree(ROOT, tmp_path / "cloom", ignore=ignored)
    manual("lessons").run_page(ROOT / "docs/tutorial.md", tmp_path / "cloom", None)
