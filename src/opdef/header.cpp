#include "opdef/header.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::opdef {
namespace {

/// Each key, with the attributes that may follow its subject. A key with none reads its own line.
const std::map<std::string, std::vector<std::string>, std::less<>>& known_keys() {
    static const std::map<std::string, std::vector<std::string>, std::less<>> keys{
        {"alpha", {}},
        {"channels", {}},
        {"columns", {}},
        {"internal", {}},
        {"size", {}},
        {"types", {}},
        {"batch", {}},
        {"gives", {}},
        {"planar", {}},
        {"repeats", {}},
        {"opencv", {}},
        {"results", {}},
        {"bound", {"within", "relative", "share", "farthest", "tie"}},
        {"input", {"numbers", "round", "channels", "default", "type"}},
        {"param", {"default", "range", "values", "parity", "round", "binds", "fixed"}},
        {"reduce", {"by", "bins", "type"}},
        {"scan", {"by", "along"}},
        {"sampler", {"moves", "radius", "border", "type", "channels"}},
        {"table", {"type", "fixed", "converts", "inside", "default"}},
        {"window", {"radius", "before", "after", "is", "weights", "border", "type"}},
    };
    return keys;
}

Entry read_entry(const SourceFile& file, std::string_view line) {
    Entry entry;
    entry.key = take_word(line).substr(1);
    const auto known = known_keys().find(entry.key);
    if (known == known_keys().end()) {
        std::vector<std::string> names;
        for (const auto& key : known_keys()) names.push_back(key.first);
        file.refuse(entry.key, "unknown key '@{}'{}", entry.key, suggestion(entry.key, names));
    }
    entry.rest = line;
    entry.subject = take_word(line);
    const std::vector<std::string>& allowed = known->second;
    while (!allowed.empty()) {
        std::string_view rest = line;
        const std::string_view word = take_word(rest);
        const std::string_view name = word.substr(0, word.find('='));
        const bool is_allowed = std::ranges::find(allowed, name) != allowed.end();
        if (name == word) {
            if (is_allowed && rest.starts_with('=')) file.refuse(rest, "write {}=VALUE with no blanks", name);
            break;
        }
        if (!is_allowed) {
            file.refuse(name, "@{} takes {}, but not '{}'{}", entry.key, fmt::join(allowed, ", "), name,
                        suggestion(name, allowed));
        }
        if (word.size() == name.size() + 1) file.refuse(word, "write {}=VALUE with no blanks", name);
        if (!entry.attributes.emplace(name, word.substr(name.size() + 1)).second) {
            file.refuse(name, "{} is given twice", name);
        }
        line = rest;
    }
    entry.text = line;
    return entry;
}

}  // namespace

std::string_view take_word(std::string_view& text) {
    text = trim(text);
    std::size_t length = 0;
    for (int depth = 0; length < text.size(); ++length) {
        const char c = text[length];
        if (is_blank(c) && depth <= 0 && text[length - 1] != ',') break;
        if (c == '[' || c == '(') ++depth;
        if (c == ']' || c == ')') --depth;
    }
    const std::string_view word = text.substr(0, length);
    text = trim(text.substr(length));
    return word;
}

Header read_header(const SourceFile& file, const std::vector<std::string_view>& lines) {
    Header header;
    for (std::string_view line : lines) {
        line = trim(line);
        if (line.starts_with('@')) {
            header.entries.push_back(read_entry(file, line));
        } else if (!line.empty()) {
            std::string& text = header.entries.empty() ? header.summary : header.entries.back().text;
            text.append(text.empty() ? "" : " ").append(line);
        }
    }
    return header;
}

}  // namespace cloom::opdef
