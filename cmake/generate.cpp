// Runs during the build. It reads the operators' headers, and writes their typed C++ functions and the tables
// that put their sources into the library.
//
// Usage: generate LIBRARY FOLDER FILE...
// A file with a line that starts with OP is an operator; any other is fixed OpenCL C.
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "opdef/definition.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

namespace {

using namespace cloom;
using opdef::Default;
using opdef::Definition;
using opdef::Role;
using opdef::Slot;
namespace fs = std::filesystem;

constexpr std::string_view notice = "// Generated from the operators' headers. Do not edit.\n";

/// The core, or a library that joins it, such as "vision".
struct Library {
    std::string name;

    bool is_core() const { return name == "core"; }
    std::string header() const { return is_core() ? "ops.hpp" : name + ".hpp"; }
    std::string private_header() const { return is_core() ? "primitives.hpp" : name + "_primitives.hpp"; }
    /// The function that adds its operators to the core's.
    std::string adder() const { return fmt::format("add_{}_operators", name); }
};

bool is_optional(const Slot& slot) {
    return slot.fallback.kind == Default::Kind::white || slot.fallback.kind == Default::Kind::automatic;
}

std::string plain_type(const Slot& slot) {
    if (slot.numbers) return "ImageOrNumbers";
    if (slot.is_several) return "std::vector<Image>";
    switch (slot.role) {
        case Role::integer: return slot.is_flag ? "bool" : "int";
        case Role::list: return "List";
        case Role::number: return "double";
        case Role::size: return "Size";
        case Role::choice: return slot.enum_name;
        case Role::type: return "Type";
        case Role::text: return "std::string_view";
        case Role::table: return "ImageOrNumbers";
        default: return "Image";
    }
}

std::string value_type(const Slot& slot) {
    return is_optional(slot) ? fmt::format("std::optional<{}>", plain_type(slot)) : plain_type(slot);
}

std::string cpp_type(const Slot& slot) {
    const std::string type = value_type(slot);
    const bool is_large = opdef::is_image(slot.role) || slot.role == Role::table || slot.role == Role::list;
    return is_large ? fmt::format("const {}&", type) : type;
}

std::string cpp_default(const Slot& slot) {
    if (is_optional(slot)) return "{}";
    if (slot.fallback.kind == Default::Kind::word)
        return fmt::format("{}::{}", plain_type(slot), slot.fallback.word);
    return slot.is_flag ? fmt::format("{}", slot.fallback.number != 0)
                        : fmt::format("{}", slot.fallback.number);
}

std::span<const Slot> parameters(const Definition& op) {
    return std::span(op.slots).first(op.argument_count);
}

std::string result_type(const Definition& op) {
    if (op.any_results) return "std::vector<Image>";
    return op.results.size() == 1 ? "Image" : fmt::format("std::array<Image, {}>", op.results.size());
}

std::string signature(const Definition& op, bool with_defaults) {
    std::vector<std::string> list(op.argument_count);
    for (std::size_t i = list.size(); i-- > 0;) {
        const Slot& slot = op.slots[i];
        with_defaults = with_defaults && slot.fallback.kind != Default::Kind::none;
        list[i] =
            fmt::format("{} {}{}", cpp_type(slot), slot.name, with_defaults ? " = " + cpp_default(slot) : "");
    }
    return fmt::format("{} {}({})", result_type(op), op.name, fmt::join(list, ", "));
}

/// A long list of parameters is hard to read at a call, so it gets an overload that takes the trailing ones
/// that have defaults in a structure, by name.
std::string options_overload(const Definition& op) {
    constexpr std::size_t long_list = 7;
    const std::span<const Slot> all = parameters(op);
    std::size_t required = all.size();
    while (required > 0 && all[required - 1].fallback.kind != Default::Kind::none) --required;
    if (all.size() < long_list || required == all.size()) return "";
    std::string type;
    for (const std::string& word : split(op.name, '_'))
        type += upper_case(word.substr(0, 1)) + word.substr(1);
    std::string fields, head;
    std::vector<std::string> passed;
    for (const Slot& slot : all.first(required)) {
        head += fmt::format("{} {}, ", cpp_type(slot), slot.name);
        passed.push_back(slot.name);
    }
    for (const Slot& slot : all.subspan(required)) {
        if (!slot.description.empty()) fields += fmt::format("    /// {}\n", slot.description);
        fields += fmt::format("    {} {} = {};\n", value_type(slot), slot.name, cpp_default(slot));
        passed.push_back("options." + slot.name);
    }
    // As a template, it yields to the other where a braced argument would suit both.
    return fmt::format(
        "\nstruct {0}Options {{\n{1}}};\n\ntemplate <class = void>\n{2} {3}({4}const {0}Options& options) "
        "{{\n    return {3}({5});\n}}\n",
        type, fields, result_type(op), op.name, head, fmt::join(passed, ", "));
}

/// The operator with an image in place of each list that may be one; nothing if it has none.
std::optional<Definition> with_images(Definition op) {
    if (std::ranges::none_of(op.slots, &Slot::may_be_image)) return std::nullopt;
    for (Slot& slot : op.slots) {
        if (slot.may_be_image) slot.role = Role::point;
    }
    return op;
}

std::string declaration(const Definition& op) {
    std::string text = fmt::format("\n/// {}\n", op.summary);
    for (const Slot& slot : parameters(op)) {
        if (!slot.description.empty()) text += fmt::format("/// @param {} {}\n", slot.name, slot.description);
    }
    return text + (op.internal ? "" : "CLOOM_API ") + signature(op, true) + ";\n";
}

/// As a template, it takes no braced argument, which would suit both. It calls a function in `detail`.
std::string image_overload(const Definition& op) {
    std::vector<std::string> passed;
    for (const Slot& slot : parameters(op)) passed.push_back(slot.name);
    const std::string& list = std::ranges::find_if(op.slots, &Slot::may_be_image)->name;
    std::string head = signature(op, true);
    const std::string plain = fmt::format("const Image& {}", list);
    head.replace(head.find(plain), plain.size(), fmt::format("const OnDevice& {}", list));
    return fmt::format(
        "\nnamespace detail {{\nCLOOM_API {};\n}}\n\n/// The same, with `{}` on the device.\ntemplate "
        "<std::same_as<Image> OnDevice>\n{} {{\n    return detail::{}({});\n}}\n",
        signature(op, false), list, head, op.name, fmt::join(passed, ", "));
}

std::string typed_function(const Library& library, const Definition& op, std::string_view space) {
    std::vector<std::string> values;
    for (const Slot& slot : parameters(op)) {
        if (slot.is_several) continue;
        const std::string choices =
            slot.role == Role::choice ? fmt::format(", {{\"{}\"}}", fmt::join(slot.choices, "\", \"")) : "";
        values.push_back(fmt::format("{{\"{}\", detail::to_value({}{})}}", slot.name, slot.name, choices));
    }
    std::string arguments = fmt::format("{{{}}}", fmt::join(values, ", "));
    if (op.takes_several())
        arguments = fmt::format("detail::after_images({}, {})", op.slots[0].name, arguments);
    std::vector<std::string> results(op.results.size());
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = fmt::format("results[{}]", i);
    if (op.any_results) results = {"results.begin()", "results.end()"};
    return fmt::format(
        "\nnamespace {} {{\n{} {{\n{}    static const auto* const built_in = new "
        "Operator(detail::builtin_operator(\"{}\"));\n"
        "    const auto results = built_in->apply({});\n    return {{{}}};\n}}\n}}\n",
        space, signature(op, false), library.is_core() ? "" : fmt::format("    {}();\n", library.adder()),
        op.name, arguments, fmt::join(results, ", "));
}

/// The composite's own C++ type for a slot: a type parameter is resolved before it is called.
std::string composite_type(const Slot& slot) {
    if (slot.may_be_image) return "const ImageOrNumbers&";
    return slot.role == Role::type && !slot.left_open ? "Type" : cpp_type(slot);
}

std::string composite_entry(const Definition& op) {
    if (!op.composite) return "nullptr";
    std::vector<std::string> arguments;
    arguments.reserve(op.signature.size());
    for (const int i : op.signature) {
        arguments.push_back(
            fmt::format("from_argument<std::remove_cvref_t<{0}>>(call.operands[{1}], values[{1}])",
                        composite_type(op.slots[i]), i));
    }
    return fmt::format(
        "[](const graph::Call& call, std::span<const Value* const> values) {{ return "
        "composite::Images{{composite::{}({})}}; }}",
        op.name, fmt::join(arguments, ", "));
}

std::string public_header(const Library& library, const std::vector<Definition>& ops) {
    std::map<std::string, std::vector<std::string>> enums;
    std::string functions;
    for (const Definition& op : ops) {
        if (op.internal) continue;
        functions += declaration(op) + options_overload(op);
        if (const auto other = with_images(op)) functions += image_overload(*other);
        for (const Slot& slot : parameters(op)) {
            if (slot.role != Role::choice || slot.enum_name == "Border") continue;
            if (enums.emplace(slot.enum_name, slot.choices).first->second != slot.choices)
                fail("{}: {} has other values elsewhere", op.file, slot.enum_name);
        }
    }
    std::string text = fmt::format(
        "{}#pragma once\n\n#include <cloom/{}>\n\n#include <array>\n#include <concepts>\n#include "
        "<optional>\n\nnamespace cloom "
        "{{\n\n{}",
        notice, library.is_core() ? "operator.hpp" : "ops.hpp",
        library.is_core() ? ""
                          : fmt::format("/// Lets pipelines and `Operator::builtin` find the operators "
                                        "below. Calling any of them does so too.\nCLOOM_API void {}();\n\n",
                                        library.adder()));
    for (const auto& [name, values] : enums)
        text += fmt::format("enum class {} {{ {} }};\n", name, fmt::join(values, ", "));
    return text + functions + "\n}  // namespace cloom\n";
}

std::string private_header(const Library& library, const std::vector<Definition>& ops) {
    std::string primitives;
    std::string composites;
    for (const Definition& op : ops) {
        if (op.internal) primitives += declaration(op);
        if (!op.composite) continue;
        std::vector<std::string> list;
        list.reserve(op.signature.size());
        for (const int i : op.signature)
            list.push_back(fmt::format("{} {}", composite_type(op.slots[i]), op.slots[i].name));
        composites += fmt::format("Image{} {}({});\n", op.any_results || op.results.size() > 1 ? "s" : "",
                                  op.name, fmt::join(list, ", "));
    }
    return fmt::format(
        "{}#pragma once\n\n#include <cloom/{}>\n\n#define OP\n\nnamespace cloom::primitive "
        "{{\n{}}}\n\nnamespace cloom::composite {{\nusing Images = std::vector<Image>;\n{}}}\n\nnamespace "
        "cloom::{} {{\n/// The text of one of the library's files of fixed OpenCL C.\nstd::string_view "
        "kernel_source(std::string_view name);\n}}\n",
        notice, library.header(), primitives, composites, library.name);
}

/// A composite's C++ is compiled, so the library needs only its header and its signature as text.
std::string embedded_source(const Definition& op) {
    // The parser finds further inputs in the body.
    if (!op.composite || op.takes_further_inputs) return op.source;
    const std::size_t signature = op.source.find("\nOP "), header = op.source.rfind("\n\n", signature) + 2;
    return op.source.substr(header, op.source.find('{', signature) - header) + "{}\n";
}

std::string library_source(const Library& library, const std::vector<Definition>& ops,
                           const std::vector<fs::path>& fixed) {
    std::string text =
        fmt::format("{}#include \"detail/library.hpp\"\n#include \"detail/typed.hpp\"\n#include \"{}\"\n",
                    notice, library.private_header());
    for (const Definition& op : ops) {
        text += typed_function(library, op, op.internal ? "cloom::primitive" : "cloom");
        if (const auto other = with_images(op)) text += typed_function(library, *other, "cloom::detail");
    }
    text += fmt::format(
        "\nnamespace cloom::{} {{\nstd::span<const detail::Builtin> builtins() {{\n    using namespace "
        "detail;\n    static constexpr Builtin all[] = {{\n",
        library.is_core() ? "exec" : library.name);
    for (const Definition& op : ops)
        text += fmt::format("{{\"{}\", \"{}\", R\"cloom({})cloom\", {}}},\n", op.name, op.file,
                            embedded_source(op), composite_entry(op));
    text += "    };\n    return all;\n}\n}\n";
    if (!library.is_core())
        text += fmt::format("\nvoid cloom::{}() {{\n    detail::add_library({}::builtins());\n}}\n",
                            library.adder(), library.name);
    text +=
        fmt::format("\nstd::string_view cloom::{}::kernel_source(std::string_view name) {{\n", library.name);
    for (const fs::path& path : fixed) {
        text += fmt::format("    if (name == \"{}\") return R\"cloom({})cloom\";\n", path.filename().string(),
                            read_file(path, opdef::longest_source));
    }
    return text + "    throw Error(\"the library has no file \" + std::string(name));\n}\n";
}

/// An unchanged file keeps its time, so that an edit to a kernel does not rebuild all that includes the
/// header.
void write(const fs::path& path, const std::string& text) {
    if (fs::exists(path) && read_file(path, SIZE_MAX) == text) return;
    fs::create_directories(path.parent_path());
    replace_file(path, [&](std::FILE* file) { fmt::print(file, "{}", text); });
}

void generate(const Library& library, const fs::path& folder, std::span<char*> files) {
    std::vector<Definition> ops;
    std::vector<fs::path> fixed;
    for (const fs::path path : files) {
        const std::string source = read_file(path, opdef::longest_source);
        if (source.find("\nOP ") == std::string::npos) {
            fixed.push_back(path);
            continue;
        }
        ops.push_back(opdef::parse_builtin(path.generic_string(), source));
        if (ops.back().name != path.stem()) fail("{}: the file must have its operator's name", path.string());
    }
    std::ranges::sort(ops, {}, &Definition::name);
    write(folder / "include/cloom" / library.header(), public_header(library, ops));
    write(folder / library.private_header(), private_header(library, ops));
    write(folder / (library.name + ".cpp"), library_source(library, ops, fixed));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3) fail("usage: generate LIBRARY FOLDER FILE...");
    generate(Library{argv[1]}, argv[2], std::span(argv, static_cast<std::size_t>(argc)).subspan(3));
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
