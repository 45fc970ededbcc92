"""Each page that is made from the source, in whole or in part."""

import json
import subprocess
from pathlib import Path

from . import interfaces, opencv_table, operators
from .lessons import PAGES, ROOT, with_current_examples
from .pictures import examples

__all__ = ["ROOT", "generated_pages"]


def generated_pages(program: Path) -> dict[Path, str]:
    ops = json.loads(subprocess.run([program, "ops", "--json"], capture_output=True, check=True).stdout)
    reference = operators.pages(ops, {name: text for name, (text, _) in examples().items()})
    reference |= interfaces.pages(program) | {"cv2.md": opencv_table.page(ops)}
    pages = {ROOT / "docs/reference" / name: text for name, text in reference.items()}
    return pages | {page: with_current_examples(page.read_text()) for page in PAGES}
