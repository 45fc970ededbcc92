#pragma once

#include "base/fail.hpp"
#include "base/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cloom::opdef {

/// An operator file, for messages that point into it.
struct SourceFile {
    std::string_view name;
    std::string_view text;

    /// "file:line:column: message", the line and a caret.
    std::string message_at(std::size_t offset, std::string_view message) const {
        const Place place = place_of(text, offset);
        return fmt::format("{}:{}:{}: {}{}", name, place.line, place.column, message, excerpt(text, offset));
    }

    std::size_t offset_of(std::string_view part) const {
        return static_cast<std::size_t>(part.data() - text.data());
    }

    /// Throws a message that points at `part`, which is a view into the text.
    template <class... Args>
    [[noreturn]] void refuse(std::string_view part, fmt::format_string<Args...> format,
                             Args&&... args) const {
        throw UsageError(message_at(offset_of(part), fmt::format(format, std::forward<Args>(args)...)));
    }
};

/// A name with its type, as in `const T3 pixel` or `float* result`.
struct Declaration {
    std::string_view type;
    std::string_view name;
    bool pointer = false;
};

struct Function {
    Declaration head;
    std::vector<Declaration> arguments;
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
};

Outline outline_of(const SourceFile& file);

}  // namespace cloom::opdef
