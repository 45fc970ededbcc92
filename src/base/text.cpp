#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <sstream>

namespace cloom {
namespace {

bool continues_character(char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) == 0x80U;
}

std::size_t line_start(std::string_view text, std::size_t offset) {
    return text.substr(0, offset).rfind('\n') + 1;
}

/// Two letters that have changed places count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1), above = row, higher = row;
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 0; i < a.size(); ++i) {
        higher.swap(above);
        above.swap(row);
        row[0] = i + 1;
        for (std::size_t j = 0; j < b.size(); ++j) {
            row[j + 1] = std::min({above[j] + (a[i] == b[j] ? 0 : 1), above[j + 1] + 1, row[j] + 1});
            if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j])
                row[j + 1] = std::min(row[j + 1], higher[j - 1] + 1);
        }
    }
    return row.back();
}

std::string shift_letters(std::string_view text, char from, char to) {
    std::string result(text);
    for (char& c : result) {
        if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
    }
    return result;
}

}  // namespace

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_start(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool is_word_part(char c) {
    return is_word_start(c) || is_digit(c);
}

bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

std::string lower_case(std::string_view text) {
    return shift_letters(text, 'A', 'a');
}

std::string upper_case(std::string_view text) {
    return shift_letters(text, 'a', 'A');
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        const std::string_view part = trim(text.substr(start, end - start));
        if (!part.empty()) parts.emplace_back(part);
        start = end + 1;
    }
    return parts;
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t start) {
    for (std::size_t at = text.find(word, start); at != std::string_view::npos;
         at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_word_part(text[at - 1])) && (end == text.size() || !is_word_part(text[end])))
            return at;
    }
    return std::string_view::npos;
}

std::vector<std::string_view> words_in(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t i = 0, end = 0; i < text.size(); i = end) {
        end = i + 1;
        if (text.substr(i, 2) == "//") end = text.find('\n', i);
        if (text.substr(i, 2) == "/*") end = std::min(text.find("*/", i + 2), text.size()) + 2;
        if (!is_word_part(text[i])) continue;
        while (end < text.size() && is_word_part(text[end])) ++end;
        words.push_back(text.substr(i, end - i));
    }
    return words;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
#ifdef __cpp_lib_to_chars
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
#else
    // libc++ has from_chars for integers alone.
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    if (!(stream >> std::noskipws >> value) || !stream.eof()) return std::nullopt;
#endif
    return value;
}

std::vector<std::string> lines_of(std::string_view text) {
    std::istringstream stream(normalize_text(text));
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) lines.emplace_back(trim(line));
    return lines;
}

std::string normalize_text(std::string_view text) {
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") result += text[i] == '\r' ? '\n' : text[i];
    }
    return result;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t longest = 64;
    const std::string typed = lower_case(word.substr(0, longest));
    // About one letter in three may be wrong.
    std::size_t least = (typed.size() + 1) / 3 + 1;
    std::string result;
    for (const std::string& candidate : candidates) {
        const std::string known = lower_case(std::string_view(candidate).substr(0, longest));
        const bool is_part = typed.size() > 2 && known.find(typed) != std::string::npos;
        const std::size_t distance = is_part ? 1 : edit_distance(typed, known);
        if (distance < least && distance < typed.size()) {
            least = distance;
            result = fmt::format("; did you mean '{}'?", candidate);
        }
    }
    return result;
}

Place place_of(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const std::string_view line = before.substr(line_start(text, offset));
    return {1 + static_cast<int>(std::ranges::count(before, '\n')),
            1 + static_cast<int>(std::ranges::count_if(line, std::not_fn(continues_character)))};
}

std::size_t offset_at(std::string_view text, int line, int column) {
    const auto end_of_line = [&](std::size_t start) { return std::min(text.find('\n', start), text.size()); };
    std::size_t start = 0;
    for (; line > 1 && start < text.size(); --line) start = std::min(end_of_line(start) + 1, text.size());
    return std::min(start + static_cast<std::size_t>(std::max(column, 1) - 1), end_of_line(start));
}

std::string excerpt(std::string_view text, std::size_t offset) {
    constexpr std::size_t reach = 100;  // bytes shown on each side, in a line that goes on and on
    offset = std::min(offset, text.size());
    std::size_t start = std::max(line_start(text, offset), offset - std::min(offset, reach));
    std::size_t end = std::min({text.find('\n', offset), text.size(), offset + reach});
    while (start < offset && continues_character(text[start])) ++start;
    while (end > offset && end < text.size() && continues_character(text[end])) --end;
    std::string margin;
    for (const char c : text.substr(start, offset - start)) {
        if (!continues_character(c)) margin += c == '\t' ? '\t' : ' ';
    }
    return fmt::format("\n  {}\n  {}^", text.substr(start, end - start), margin);
}

}  // namespace cloom
