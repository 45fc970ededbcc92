#pragma once

#include "api/pipeline/formula.hpp"

#include <string>
#include <vector>

namespace cloom::pipeline {

inline constexpr std::size_t longest_text = 1024 * 1024;
inline constexpr int deepest_list = 3;
inline constexpr int deepest_nesting = 32;
inline constexpr std::string_view loop_word = "iterate";

/// A word, with where it stands in the text.
struct Name {
    std::string text;
    std::size_t offset = 0;
};

struct WrittenArgument {
    /// Empty for an argument given in order.
    Name key;
    /// A string for text and for a word. The compiler puts in what a formula comes to, if it can tell.
    Value value;
    /// Empty once the value is known.
    Formula formula;
    /// The formula's fractions are dropped.
    bool is_whole = false;
    /// Written with no quotes, so it may name an image.
    bool is_word = false;
    std::size_t offset = 0;
};

/// An operator with its arguments, or at the start of a chain perhaps a name.
struct Term {
    Name name;
    bool has_parentheses = false;
    std::vector<WrittenArgument> arguments;
    /// The chain of `iterate`.
    std::vector<Term> body = {};
};

/// `a, b = term | term | ...`, or `a = formula`, or `a, b` with nothing after it.
struct Chain {
    std::vector<Name> targets;
    std::vector<Term> terms;
    std::optional<Formula> numbers;
    /// Where it ends.
    std::size_t end = 0;
};

/// Throws `UsageError` with the line of `text` that holds `offset`, and a caret.
[[noreturn]] void refuse_at(std::string_view text, std::size_t offset, std::string_view message);

/// Reads the text's structure, and knows no operator. Without `has_loops`, "iterate" is a word like any
/// other.
std::vector<Chain> parse(std::string_view text, bool has_loops);

}  // namespace cloom::pipeline
