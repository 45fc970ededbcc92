#pragma once

#include "base/source_file.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cloom::opdef {

/// A name with its type, as in `const T3 pixel` or `float* result`.
struct Declaration {
    std::string_view type;
    std::string_view name;
    bool pointer = false;
};

struct Function {
    Declaration head;
    std::vector<Declaration> arguments;
    /// Where its `OP` stands in `Outline::code`.
    std::size_t start = 0;
};

/// What cloom reads of an operator file. It never parses a function's body. All are views into the text.
struct Outline {
    /// The `///` lines above the first `OP`, without the slashes.
    std::vector<std::string_view> header;
    std::vector<Function> functions;
    /// Each mention of a helper, constant or type that the file declares.
    std::vector<std::string_view> own_names;
    std::vector<std::string_view> macros;
    std::vector<std::string_view> words;
    /// Each word and each sign that is in no comment and no directive.
    std::vector<std::string_view> code;
    /// The OpenCL extensions that it enables, whatever the device.
    std::vector<std::string_view> extensions;
    /// Each `include` or `line` directive.
    std::vector<std::string_view> other_files;
};

Outline outline_of(const SourceFile& file);

}  // namespace cloom::opdef
