"""The references of the C++, Java and Python interfaces, and of the command, from their own descriptions."""

import inspect
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import WrapperDescriptorType
from typing import Any
from xml.etree.ElementTree import Element, parse

import cloom
import cloom.dask

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Entry:
    """A type, a function or a field. Overloads in a run may share the first one's description."""

    group: str
    name: str
    declaration: str
    description: str
    needs_description: bool = True


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    inner = (element.text or "") + "".join(text_of(child) + (child.tail or "") for child in element)
    return {"computeroutput": f"`{inner}`", "para": f"{inner} ", "sp": " "}.get(element.tag, inner)


def description_of(element: Element) -> str:
    return " ".join(
        f"{text_of(element.find('briefdescription'))} {text_of(element.find('detaileddescription'))}".split()
    )


def members_of(compound: Element, group: str, scope: str) -> Iterator[Entry]:
    members = [each for each in compound.iter("memberdef") if each.get("prot") == "public"]
    for member in sorted(members, key=lambda each: int(each.findall("location")[0].attrib["line"])):
        name, kind, arguments = (
            member.findtext("name", ""),
            member.get("kind"),
            member.findtext("argsstring", ""),
        )
        is_special = name.startswith("~") or re.search(r"=de(fault|lete)|&&\)", arguments)
        if kind == "friend" or is_special:
            continue
        start = {"typedef": f"using {name} =", "enum": f"enum {scope}{name}"}.get(kind or "")
        typed = ["static"] * (member.get("static") == "yes") + [text_of(member.find("type"))]
        words = [start, text_of(member.find("type"))] if start else [*typed, f"{scope}{name}{arguments}"]
        declaration = " ".join(" ".join([*words, text_of(member.find("initializer"))]).split())
        choices = "".join(
            f" `{each.findtext('name')}`{': ' + description_of(each) if description_of(each) else ''};"
            for each in member.iter("enumvalue")
        )
        place = group or Path(member.findall("location")[0].attrib["file"]).name
        description = description_of(member) + (f" It is one of:{choices[:-1]}." if choices else "")
        yield Entry(place, f"{scope}{name}", declaration, description, kind == "function")


def by_doxygen(folders: list[Path]) -> list[Entry]:
    """Types come in the order of their files and lines, each with its members."""
    with tempfile.TemporaryDirectory() as output:
        settings = {
            "INPUT": " ".join(f'"{folder}"' for folder in folders),
            "OUTPUT_DIRECTORY": output,
            "PREDEFINED": "CLOOM_API=",
            "EXCLUDE_SYMBOLS": "detail *::detail",
            **dict.fromkeys(
                ["GENERATE_XML", "EXTRACT_ALL", "MACRO_EXPANSION", "EXPAND_ONLY_PREDEF", "QUIET"], "YES"
            ),
            **dict.fromkeys(
                ["GENERATE_HTML", "GENERATE_LATEX", "XML_PROGRAMLISTING", "WARNINGS", "AUTOLINK_SUPPORT"],
                "NO",
            ),
        }
        lines = "".join(f"{name} = {value}\n" for name, value in settings.items())
        subprocess.run(["doxygen", "-"], input=lines, text=True, check=True)
        compounds = [parse(path).getroot()[0] for path in sorted(Path(output).glob("xml/[cnes]*_*.xml"))]
        compounds.append(parse(Path(output, "xml/namespacecloom.xml")).getroot()[0])
    entries: list[Entry] = []
    for compound in sorted(
        compounds,
        key=lambda each: (each.get("kind") == "namespace", int(each.findall("location")[0].get("line", 0))),
    ):
        name = compound.findtext("compoundname", "").removeprefix("cloom").removeprefix("::")
        if compound.get("kind") == "namespace":
            entries += members_of(compound, "", f"{name}::" if name else "")
        elif compound.get("prot") == "public" and compound.get("kind") in ("class", "struct", "enum"):
            file = Path(compound.findall("location")[0].attrib["file"]).name
            name = name.replace("::", ".") if file.endswith(".java") else name
            entries.append(Entry(file, name, f"{compound.get('kind')} {name}", description_of(compound)))
            entries += members_of(compound, file, name + ("." if file.endswith(".java") else "::"))
    return sorted(entries, key=lambda entry: entry.group)


def cpp() -> list[Entry]:
    return by_doxygen([ROOT / "include/cloom"])


def java() -> list[Entry]:
    return by_doxygen([ROOT / "java/src/cloom", ROOT / "android/cloom/src/main/java/cloom/android"])


def python_entries(group: str, name: str, value: Any) -> Iterator[Entry]:
    text = inspect.getdoc(value) or ""
    if inspect.isclass(value):
        yield Entry(name, name, f"class {name}", inspect.cleandoc(value.__doc__ or ""))
        for key, member in vars(value).items():
            # A class that only the library makes has Python's own placeholder for a constructor.
            is_call = key in ("__init__", "__call__") and not isinstance(member, WrapperDescriptorType)
            if is_call or not key.startswith("_"):
                yield from python_entries(name, f"{name}.{key}", getattr(member, "__func__", member))
    elif inspect.isfunction(value):
        yield Entry(group, name, f"{name}{inspect.signature(value)}", text, not name.endswith("__init__"))
    elif callable(value):
        # nanobind puts the signatures first.
        lines = text.splitlines()
        signatures = [line for line in lines if line.startswith(f"{value.__name__}(")]
        rest = "\n".join(line for line in lines if line not in signatures)
        declaration = "` or `".join(name + line[line.index("(") :] for line in signatures)
        yield Entry(group, name, declaration or name, rest, not name.endswith("__init__"))
    else:
        is_own = isinstance(value, property) and not text.startswith("(self)")
        yield Entry(group, name, name, text if is_own else "", False)


def python() -> list[Entry]:
    public = {name: getattr(cloom, name) for name in vars(cloom)["__all__"]}
    public |= {f"dask.{name}": getattr(cloom.dask, name) for name in cloom.dask.__all__}
    entries = [entry for name, value in public.items() for entry in python_entries("Functions", name, value)]
    for entry in entries:
        entry.declaration = re.sub(
            r"self(, /)?(, )?|\b(cloom|numpy|collections|typing|os|pathlib)(\.\w+)*\.", "", entry.declaration
        )
        entry.declaration = re.sub(
            r"_Buffer(,| \|) _SupportsArray.*?_NestedSequence\[(complex|bool) [^]]*\]",
            "ArrayLike",
            entry.declaration,
        )
    return sorted(entries, key=lambda entry: entry.group != "Functions")


def undescribed(entries: list[Entry]) -> list[str]:
    described = {entry.name for entry in entries if entry.description.strip()}
    return [entry.name for entry in entries if entry.needs_description and entry.name not in described]


def page(opening: str, entries: list[Entry]) -> str:
    lines, group = [opening], ""
    for entry in entries:
        if entry.group != group:
            lines.append(f"\n## {(group := entry.group).removesuffix('.java')}\n")
        description = " ".join(entry.description.split())
        lines.append(f"- `{entry.declaration}`" + (f"<br>{description}" if description else ""))
    return "\n".join(lines) + "\n"


def command_page(program: Path) -> str:
    def help_for(*words: str) -> str:
        return subprocess.run(
            ["cloom", *words, "--help"], executable=program, capture_output=True, text=True, check=True
        ).stdout.strip()

    names = re.findall(
        r"^  ([a-z]+) ", help_for().partition("Subcommands:")[2].partition("\n\n")[0], re.MULTILINE
    )
    sections = [f"## cloom {name}\n\n```\n{help_for(name)}\n```\n" for name in names]
    opening = """# The command's options

This page lists each subcommand of `cloom` with all its options, as `--help` prints them.
[The command](../command.md) explains how they are used.
"""
    return "\n".join([opening, *sections])


def pages(program: Path) -> dict[str, str]:
    operators = "The [operators](operators.md) have pages of their own."
    return {
        "cpp.md": page(
            "# The C++ interface\n\nThis page lists the public types and functions of the namespace `cloom`,"
            f" by the header in `<cloom/...>` that declares them.\n{operators} Each is a function of the same"
            " name, in `ops.hpp`, `vision.hpp` or `nn.hpp`.\n[C++](../library.md) is the introduction.",
            cpp(),
        ),
        "python.md": page(
            "# The Python interface\n\nThis page lists the public functions and classes of `cloom`.\n"
            f"{operators} Each is a function of the same name.\n"
            "[Python](../python.md) is the introduction.",
            python(),
        ),
        "java.md": page(
            "# The Java interface\n\nThis page lists the public classes of the package `cloom`.\n"
            f"{operators} `Operator.builtin` gives each by its name.\n"
            "[Java and Android](../java.md) is the introduction.",
            java(),
        ),
        "command.md": command_page(program),
    }
