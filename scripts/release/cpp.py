"""Writes a C++ file that calls each function of the generated headers, and names each word of their enums."""

import re
from collections.abc import Iterator
from pathlib import Path

HEAD = """\
// Made by scripts/record_release.py. It compiles and links only while each operator takes its released
// arguments. Their defaults come from the schema, whose record is surface/operators.json.
#include "promises.hpp"

#include <cloom/vision.hpp>

#pragma GCC diagnostic error "-Wconversion"

namespace released {

using namespace cloom;
"""
# An overload that takes a structure of options must not make such an argument ambiguous.
IN_BRACES = {"Size": "{3, 5}", "std::optional": "{}"}


def calls_of(result: str, name: str, parameter_list: str) -> Iterator[str]:
    parameters = [each.partition(" = ") for each in parameter_list.split(", ") if each]
    declarations = [declaration for declaration, _, _ in parameters]
    names = [declaration.split()[-1] for declaration in declarations]
    required = sum(not default for _, _, default in parameters)
    yield f"{result} {name}({', '.join(declarations)}) {{"
    if required < len(names):
        yield f"cloom::{name}({', '.join(names[:required])});"
        first_optional = re.sub(r"const |[ <].*", "", declarations[required])
        if first_optional in IN_BRACES:
            yield f"cloom::{name}({', '.join([*names[:required], IN_BRACES[first_optional]])});"
    yield f"return cloom::{name}({', '.join(names)});\n}}\n"


def cpp_record(build: Path) -> str:
    text = "".join(
        (build / "generated/include/cloom" / name).read_text() for name in ("ops.hpp", "vision.hpp")
    )
    lines = [HEAD]
    for name, words in re.findall(r"^enum class (\w+) \{ (.*) \};", text, re.MULTILINE):
        lines.append(f"static_assert([] {{ using enum {name}; return count_from_zero({words}); }}());")
    lines.append("")
    for function in re.findall(r"^(\w.*?) (\w+)\((.*)\);$", text, re.MULTILINE):
        lines += calls_of(*function)
    return "\n".join([*lines, "}  // namespace released", ""])
