"""The surface of the cloom command: its operators, its subcommands and flags, and the keys of its JSON."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy

from .surface import Facts, Surface

JSON_TYPES = {dict: "object", list: "list", str: "string", bool: "flag", int: "number", float: "number"}
# A system on which each of the doctor's lists has an entry.
DOCTORS_SYSTEM = {
    "sys/bus/pci/devices/0000:01:00.0/class": "0x030200\n",
    "sys/bus/pci/devices/0000:01:00.0/vendor": "0x10de\n",
    "dev/dri/renderD128": "",
}


def output_of(build: Path, *words: str | Path, **variables: str) -> str:
    done = subprocess.run(
        [build / "bin/cloom", *words], env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"cloom {words} failed: {done.stdout}{done.stderr}")
    return done.stdout


def operator_surface(build: Path) -> Surface:
    def parameter(entry: Facts) -> Facts:
        facts: Facts = {
            key: entry[key] for key in ("name", "kind", "default", "minimum", "maximum") if key in entry
        }
        facts |= {key: True for key in ("required", "keyword_only") if entry[key]}
        return facts | ({"choices": " ".join(entry["choices"])} if "choices" in entry else {})

    return {
        op["name"]: {
            "types": " ".join(op["types"]),
            "results": op["results"],
            "signatures": [[parameter(each) for each in op["parameters"]]],
        }
        for op in json.loads(output_of(build, "ops", "--json"))
    }


def entries_under(heading: str, page: str) -> list[tuple[str, str]]:
    """The name and the rest of the first column, for each entry in a section of a help page."""
    section = re.search(rf"^{heading}:\n(.*?)(?:\n\n|\Z)", page, re.MULTILINE | re.DOTALL)
    return re.findall(r"^  (\S+)((?: \S+)*)", section[1], re.MULTILINE) if section else []


def option_facts(column: str) -> Facts:
    # CLI11 leaves only one blank before the description when the first column is full.
    value = re.match(r" (?!Needs:|Excludes:)(\S+(?: in \S+ - \S+)?)", column)
    facts: Facts = {"required": True} if "REQUIRED" in column else {}
    if not value:
        return facts
    facts["takes"] = "values" if " ..." in column else "a value"
    # CLI11 2.1 prints a default after "=", and later versions in brackets.
    word = r"([\d.]+|[a-z]\w*)"
    if default := re.search(f"={word}$", value[1]) or re.search(rf" \[{word}\]", column):
        facts["default"] = default[1]
    if choices := re.search(r"\{(.*)\}", value[1]):
        facts["choices"] = choices[1].replace(",", " ")
    if limits := re.search(r"\[(\S+) - (\S+)\]", value[1]):
        facts |= {"minimum": float(limits[1]), "maximum": float(limits[2])}
    return facts


def flag_surface(build: Path) -> Surface:
    surface: Surface = {}
    subcommands = [name for name, _ in entries_under("Subcommands", output_of(build, "--help"))]
    for words in [[], *([name] for name in subcommands)]:
        page, command = output_of(build, *words, "--help"), " ".join(["cloom", *words])
        operands = [
            option_facts(column) | {"name": name, "positional_only": True}
            for name, column in entries_under("Positionals", page)
        ]
        options = [
            option_facts(column) | {"name": name, "keyword_only": True}
            for names, column in entries_under("Options", page)
            for name in names.split(",")
        ]
        surface[command] = {"signatures": [operands + options]}
    return surface


def keys_in(path: str, value: Any) -> Iterator[tuple[str, Facts]]:
    yield path, {"type": JSON_TYPES.get(type(value), "string")}
    if isinstance(value, list):
        for each in value:
            yield from keys_in(f"{path}[]", each)
    # The doctor's variables are those of the environment.
    if isinstance(value, dict) and not path.endswith(".variables"):
        for key, each in value.items():
            # An operator's default is a number or a word. Null stands only in place of a string.
            is_mixed = path.endswith("parameters[]") and key == "default"
            yield from [(f"{path}.{key}", {})] if is_mixed else keys_in(f"{path}.{key}", each)


def json_surface(build: Path) -> Surface:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in DOCTORS_SYSTEM.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        numpy.save(folder / "in.npy", numpy.zeros((8, 8), numpy.uint8))
        job: list[str | Path] = ["negate | sum", folder / "in.npy"]
        mock = {
            "CLOOM_MOCK": "radeon",
            "CLOOM_DEVICE": "",
            "CLOOM_DEBUG_ROOT": name,
            "OCL_ICD_VENDORS": f"{build}/tests/mock/vendors/",
            "OCL_ICD_FILENAMES": "",
        }
        texts = {
            "ops": output_of(build, "ops", "--json"),
            "devices": output_of(build, "devices", "--json"),
            "doctor": output_of(build, "doctor", "--json", "--timeout", "300", **mock),
            "explain": output_of(build, "explain", *job, "--json", "--source"),
            "bench": output_of(build, "bench", *job, "--json", "--repeats", "1", "--trace", folder / "trace"),
            "trace": (folder / "trace").read_text(),
        }
    return {path: facts for name, text in texts.items() for path, facts in keys_in(name, json.loads(text))}
