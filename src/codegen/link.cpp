#include "codegen/link.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace cloom::codegen {
namespace {

/// The macro, function, constant or type that a line of a library names; empty if it names none.
std::string_view name_defined(std::string_view line) {
    if (line.starts_with("#define ")) return words_in(line).at(1);
    if ((line.starts_with("} ") || line.starts_with("typedef ")) && line.ends_with(';'))
        return words_in(line).back();
    if (std::ranges::none_of(std::array{"INLINE ", "OUT_OF_LINE ", "KERNEL ", "constant "},
                             [&](const char* start) { return line.starts_with(start); }))
        return {};
    return words_in(line.substr(0, line.find_first_of("([=;"))).back();
}

std::vector<bool> find_used(const std::vector<Unit>& units) {
    std::multimap<std::string_view, std::size_t> by_name;
    std::vector<bool> is_used(units.size());
    std::vector<std::size_t> unread;
    const auto use = [&](std::size_t unit) {
        if (!is_used[unit]) unread.push_back(unit);
        is_used[unit] = true;
    };
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
        for (const std::string& name : units[unit].names) by_name.emplace(name, unit);
        if (units[unit].names.empty()) use(unit);
    }
    while (!unread.empty()) {
        const std::string_view text = units[unread.back()].source.text;
        unread.pop_back();
        for (const std::string_view word : words_in(text)) {
            // A macro may paste a name together, as in `border_##kind`.
            const auto end = static_cast<std::size_t>(word.data() - text.data()) + word.size();
            const bool is_prefix = trim(text.substr(end, 4)).starts_with("##");
            for (auto found = by_name.lower_bound(word);
                 found != by_name.end() &&
                 (is_prefix ? found->first.starts_with(word) : found->first == word);
                 ++found)
                use(found->second);
        }
    }
    return is_used;
}

}  // namespace

std::vector<Unit> units_of(std::string_view library) {
    std::vector<Unit> units;
    for (std::size_t start = 0, end = 0; start < library.size(); start = end + 2) {
        // A blank line inside a function is followed by an indented one.
        for (end = start; (end = std::min(library.find("\n\n", end), library.size())) < library.size() &&
                          library.substr(end + 2, 1) == " ";)
            end += 2;
        const std::string_view text = trim(library.substr(start, end - start));
        if (words_in(text).empty()) continue;
        Unit& unit = units.emplace_back(Unit{{std::string(text) + '\n'}});
        for (const std::string& line : split(text, '\n')) {
            if (const std::string_view name = name_defined(line); !name.empty())
                unit.names.emplace_back(name);
        }
    }
    return units;
}

Source link(const std::vector<Unit>& units) {
    const std::vector<bool> is_used = find_used(units);
    // A driver that puts lines of its own first then counts as one that does not.
    Source whole{"#line 2\n"};
    bool follows_one_line = true;
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (!is_used[i]) continue;
        const Source& part = units[i].source;
        const bool is_one_line = std::ranges::count(part.text, '\n') == 1;
        if (!is_one_line || !follows_one_line) whole.text += '\n';
        follows_one_line = is_one_line;
        for (const Origin& origin : part.origins)
            whole.origins.emplace_back(origin).start += whole.text.size();
        whole.text += part.text;
    }
    return whole;
}

}  // namespace cloom::codegen
