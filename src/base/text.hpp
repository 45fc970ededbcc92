#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cloom {

bool is_digit(char c);
bool is_word_start(char c);
bool is_word_part(char c);
bool is_blank(char c);

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);

/// Each line without the blanks around it. Empty lines count too.
std::vector<std::string> lines_of(std::string_view text);

/// Where `word` first stands as a whole word, from `start` on; `npos` if nowhere.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t start = 0);

/// The words of some C source, without those of its comments.
std::vector<std::string_view> words_in(std::string_view text);

/// The number that the whole of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The text without a byte order mark, and with "\n" for "\r\n".
std::string normalize_text(std::string_view text);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

struct Place {
    int line = 1;
    int column = 1;  ///< in characters, not bytes
};

Place place_of(std::string_view text, std::size_t offset);

/// The offset of a line and a column, where a compiler counts both from 1 and the column in bytes.
std::size_t offset_at(std::string_view text, int line, int column);

/// The line of `text` that holds `offset`, and under it a caret. Each begins with a new line.
std::string excerpt(std::string_view text, std::size_t offset);

}  // namespace cloom
