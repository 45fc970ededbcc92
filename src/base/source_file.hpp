#pragma once

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace cloom {

/// The part of a source that its user wrote, where cloom wrote the rest around it.
struct Written {
    std::size_t offset = 0;
    std::size_t length = std::string_view::npos;
};

/// A user's file, for messages that point into it.
struct SourceFile {
    std::string_view name;
    std::string_view text;
    Written written = {};

    /// "file:line:column: message", the line and a caret.
    std::string message_at(std::size_t offset, std::string_view message) const {
        const std::string_view shown = text.substr(written.offset, written.length);
        offset = std::min(offset - std::min(offset, written.offset), shown.size());
        const Place place = place_of(shown, offset);
        return fmt::format("{}:{}:{}: {}{}", name, place.line, place.column, message, excerpt(shown, offset));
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

/// What messages call a source that came from no file.
inline constexpr std::string_view unnamed_source = "<source>";

}  // namespace cloom
