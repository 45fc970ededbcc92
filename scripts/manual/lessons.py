"""Runs the code blocks of a page in their order, as a reader would.

A block of `sh` or `python` is run. A block with a title is a file, which is written under that name; if the
title is a path in examples/, the block is a copy of that file. A block of `text` is what the last one
printed, with "..." for anything.
"""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r'^```(\w*)(?: title="(.*)")?\n((?s:.*?))^```$', re.MULTILINE)
PAGES = [
    ROOT / "README.md",
    ROOT / "docs/tutorial.md",
    *sorted(ROOT.glob("docs/how-to/*.md")),
    *sorted(ROOT.glob("docs/coming-from/*.md")),
]


@dataclass
class Block:
    language: str
    title: str
    code: str

    @property
    def installs(self) -> bool:
        return self.language == "sh" and "./dev " in self.code


def with_current_examples(text: str) -> str:
    def current(match: re.Match[str]) -> str:
        is_copy = (match[2] or "").startswith("examples/")
        return (
            f'```{match[1]} title="{match[2]}"\n{(ROOT / match[2]).read_text()}```' if is_copy else match[0]
        )

    return BLOCK.sub(current, text)


def as_shell(block: Block) -> str:
    """What a block prints is kept in a file for the next one to check."""
    if block.title.startswith("examples/"):
        return ""
    if block.title:
        return f"cat > {block.title} <<'END_OF_BLOCK'\n{block.code}END_OF_BLOCK"
    if block.language == "sh":
        return f"{{\n{block.code}}} > printed.log"
    if block.language == "python":
        return f"python - > printed.log <<'END_OF_BLOCK'\n{block.code}END_OF_BLOCK"
    if block.language != "text":
        raise ValueError(f"a block of '{block.language}' can be neither run nor saved: {block.code}")
    parts = [part.strip() for line in block.code.splitlines() for part in line.split("...") if part.strip()]
    return "cat printed.log\n" + "\n".join(f"grep -qF -- {shlex.quote(part)} printed.log" for part in parts)


def run_page(page: Path, folder: Path, build: Path | None) -> None:
    """With a `build`, that stands in for the blocks that install cloom. Without, `folder` is a checkout."""
    blocks = [Block(*found) for found in BLOCK.findall(page.read_text())]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if build:
        for name, target in {"docs": ROOT / "docs", "examples": ROOT / "examples", "build": build}.items():
            (folder / name).symlink_to(target)
        environment["PATH"] = f"{build}/bin:{Path(sys.executable).parent}:{environment['PATH']}"
        environment["PYTHONPATH"] = str(build / "python")
    script = "\n".join(as_shell(block) for block in blocks if not (build and block.installs))
    subprocess.run(
        ["bash", "-euxc", script], cwd=folder, env=environment, stdin=subprocess.DEVNULL, check=True
    )
