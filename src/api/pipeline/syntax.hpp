#pragma once

#include <cloom/operator.hpp>

#include <string>
#include <vector>

namespace cloom::pipeline {

inline constexpr std::size_t longest_text = 1024 * 1024;
inline constexpr int deepest_list = 3;

/// A word, with where it stands in the text.
struct Name {
    std::string text;
    std::size_t offset = 0;
};

struct WrittenArgument {
    /// Empty for an argument given in order.
    Name key;
    /// A number, a list, or a string for a word too.
    Value value;
    /// Written with no quotes, so it may name an image.
    bool is_word = false;
    std::size_t offset = 0;
};

/// An operator with its arguments, or at the start of a chain perhaps a name.
struct Term {
    Name name;
    bool has_parentheses = false;
    std::vector<WrittenArgument> arguments;
};

/// `a, b = term | term | ...`
struct Chain {
    std::vector<Name> targets;
    std::vector<Term> terms;
};

/// Throws `UsageError` with the line of `text` that holds `offset`, and a caret.
[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, std::string_view message);

/// Reads the text's structure, and knows no operator.
std::vector<Chain> parse(std::string_view text);

}  // namespace cloom::pipeline
