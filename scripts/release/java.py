"""The surface of the Java binding, as javap shows it."""

import re
import subprocess
import tempfile
from pathlib import Path

from .surface import Surface


def listing_of(checkout: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["javac", "-d", folder, *checkout.glob("java/src/**/*.java")], check=True)
        classes = sorted(Path(folder).rglob("*.class"))
        return subprocess.check_output(["javap", "-protected", "-constants", *classes], text=True)


def java_surface(checkout: Path) -> Surface:
    classes = re.findall(
        r"^(public )?[\w ]*?(?:class|interface) (\S+)(.*)\{\n((?:  .*\n)*)\}",
        listing_of(checkout),
        re.MULTILINE,
    )
    parents = {name: re.findall(r"\w+(?:[.$]\w+)+", rest) for _, name, rest, _ in classes}
    hidden = {name for public, name, _, _ in classes if not public}

    def bases_of(name: str) -> set[str]:
        return {
            base for parent in parents.get(name, []) if parent != name for base in {parent} | bases_of(parent)
        }

    surface: Surface = {}
    for _, name, _, body in (each for each in classes if each[0]):
        surface[name] = {"bases": " ".join(sorted(bases_of(name) - hidden - {name}))}
        members = [
            re.sub(r"\b(public|final|synchronized|native) ", "", each.strip(" ;"))
            for each in body.splitlines()
        ]
        surface |= {f"{name}: {member}": {} for member in members}
        # An enum's constants keep their ordinals.
        constants = [member for member in members if re.fullmatch(rf"static {re.escape(name)} \w+", member)]
        surface |= {f"{name}: {member}": {"ordinal": i} for i, member in enumerate(constants)}
    # These need Android's SDK to compile, so their text is read.
    for file in sorted(checkout.glob("android/cloom/src/main/java/**/*.java")):
        for head, parameters in re.findall(r"public ([\w. ]+)\((.*?)\)", file.read_text(), re.DOTALL):
            types = ", ".join(each.split()[-2] for each in parameters.split(",") if each)
            surface[f"cloom.android.{file.stem}: {head}({types})"] = {}
    return surface
