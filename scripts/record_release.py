"""Adds a release to the record in tests/released. It refuses one that lacks anything recorded before.

Usage: PYTHONPATH=CHECKOUT/build/python python scripts/record_release.py CHECKOUT

CHECKOUT holds the release, built with its tests. A result that is in the record already is never replaced.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from release import cases
from release.cases import RECORD
from release.command import flag_surface, json_surface, operator_surface
from release.cpp import cpp_record
from release.java import java_surface
from release.python import python_surface
from release.surface import losses

import cloom


def read(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text())) if file.exists() else {}


def write(file: Path, entries: dict[str, Any]) -> None:
    """One line for each entry, so that a diff shows what a release has added."""
    lines = [
        f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in entries.items()
    ]
    file.parent.mkdir(exist_ok=True)
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_surface(checkout: Path) -> None:
    build = checkout / "build"
    parts = {
        "operators": operator_surface(build),
        "flags": flag_surface(build),
        "json_keys": json_surface(build),
        "python": python_surface(),
        "java": java_surface(checkout),
    }
    files = {name: RECORD / "surface" / f"{name}.json" for name in parts}
    if lost := [loss for name, surface in parts.items() for loss in losses(read(files[name]), surface)]:
        sys.exit("\n".join(["This release would break an earlier one:", *lost]))
    for name, surface in parts.items():
        write(files[name], surface)
    (RECORD / "operator_calls.cpp").write_text(cpp_record(build))
    subprocess.run(["clang-format-19", "-i", RECORD / "operator_calls.cpp"], check=True)


def keep_examples(checkout: Path) -> None:
    """Copies each folder of examples that differs from those of all earlier releases."""

    def sources(folder: Path) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in folder.glob("*.c*")}

    kept = [sources(folder) for folder in RECORD.glob("examples/**/")]
    for folder in checkout.glob("examples/**/"):
        if sources(folder) not in kept:
            target = RECORD / "examples" / cloom.__version__ / folder.relative_to(checkout / "examples")
            target.mkdir(parents=True, exist_ok=True)
            for name in sources(folder):
                shutil.copyfile(folder / name, target / name)


def add_results(name: str, makers: dict[str, Callable[[], Any]]) -> None:
    file = RECORD / "results" / f"{name}.json"
    known = read(file)
    write(file, known | {key: make() for key, make in makers.items() if key not in known})


def record_results(build: Path) -> None:
    def summaries(case: cases.Case) -> list[dict[str, Any]]:
        return [cases.summary(result, case.is_exact) for result in case.results()]

    add_results("pipelines", {case.key: partial(summaries, case) for case in cases.cases()})
    add_results(
        "examples",
        {
            source.relative_to(RECORD).as_posix(): partial(
                cases.example_results, build / "bin" / source.stem, source
            )
            for source in cases.examples()
        },
    )
    add_results("lists", {text: partial(cases.printed_list, build, text) for text in cases.PRINTED_LISTS})
    add_results("orb", {"upright": cases.upright_features, "turned": cases.turned_features})


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    checkout = Path(sys.argv[1]).resolve()
    if not Path(cloom.__file__).resolve().is_relative_to(checkout):
        sys.exit(f"Python has found cloom in {cloom.__file__}; set PYTHONPATH to {checkout}/build/python")
    record_surface(checkout)
    keep_examples(checkout)
    record_results(checkout / "build")


if __name__ == "__main__":
    main()
