#pragma once

#include "opdef/outline.hpp"

#include <map>

namespace cloom::opdef {

/// One `/// @key subject name=value ...  Text.` line. All are views into the file.
struct Entry {
    std::string_view key;
    /// Everything after the key.
    std::string_view rest;
    std::string_view subject;
    std::map<std::string_view, std::string_view> attributes;
    std::string text;

    /// The attribute's value; empty if the line does not give it.
    std::string_view operator[](std::string_view name) const {
        const auto found = attributes.find(name);
        return found == attributes.end() ? std::string_view() : found->second;
    }
};

struct Header {
    std::string summary;
    std::vector<Entry> entries;
};

/// Splits the header's lines, and refuses keys and attributes that do not exist.
Header read_header(const SourceFile& file, const std::vector<std::string_view>& lines);

/// Takes the first word off `text`. Blanks inside brackets do not end a word.
std::string_view take_word(std::string_view& text);

}  // namespace cloom::opdef
