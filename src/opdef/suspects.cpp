#include "opdef/suspects.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace cloom::opdef {
namespace {

bool is_one_of(std::string_view token, std::string_view signs) {
    return token.size() == 1 && signs.find(token) != std::string_view::npos;
}

/// The tokens before the first of these signs that stands in no bracket, or before a bracket closes.
Tokens until(Tokens tokens, std::string_view signs) {
    std::size_t length = 0;
    for (int depth = 0; length < tokens.size(); ++length) {
        if (depth == 0 && is_one_of(tokens[length], signs)) break;
        if (is_one_of(tokens[length], "([{")) ++depth;
        if (is_one_of(tokens[length], ")]}") && --depth < 0) break;
    }
    return tokens.first(length);
}

/// A variable may, unless its capitals mark a constant, and so may a sum, a difference, a product or a left
/// shift. A division, a mask or a comparison anywhere in it shows that its writer has thought of its range.
bool may_outgrow_its_operands(Tokens tokens) {
    while (tokens.size() > 2 && tokens[0] == "(" && until(tokens.subspan(1), "").size() == tokens.size() - 2)
        tokens = tokens.subspan(1, tokens.size() - 2);
    if (tokens.size() < 2)
        return !tokens.empty() && is_word_start(tokens[0][0]) && tokens[0] != upper_case(tokens[0]);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i] == "<" && tokens[i + 1] == "<") {
            ++i;
        } else if (is_one_of(tokens[i], "/%&<>=?")) {
            return false;
        }
    }
    const bool starts_at_top =
        tokens[0] == "WHITE" || tokens[0].ends_with("_MAX") || tokens[0] == "255" || tokens[0] == "65535";
    if (starts_at_top && tokens[1] == "-") tokens = tokens.subspan(2);
    // A sign in front is no operation between two operands.
    if (!tokens.empty() && is_one_of(tokens[0], "+-*")) tokens = tokens.subspan(1);
    return until(tokens, "+-*<").size() < tokens.size() && until(tokens, ",").size() == tokens.size();
}

/// The names that come after `int`, and never after another word that could be a type.
std::set<std::string_view> names_of_ints(Tokens tokens) {
    std::set<std::string_view> ints, others;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (is_word_start(tokens[i - 1][0]) && is_word_start(tokens[i][0]))
            (tokens[i - 1] == "int" ? ints : others).insert(tokens[i]);
    }
    for (const std::string_view name : others) ints.erase(name);
    return ints;
}

}  // namespace

std::vector<Tokens> unbounded_results(Tokens tokens) {
    const std::size_t brace = until(tokens, "{;").size();
    if (brace == tokens.size() || tokens[brace] != "{") return {};
    const Tokens body = until(tokens.subspan(brace + 1), "");
    std::vector<Tokens> found;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i] != "return") continue;
        const Tokens result = until(body.subspan(i + 1), ";");
        if (may_outgrow_its_operands(result)) found.push_back(result);
    }
    return found;
}

std::vector<Tokens> coordinates_given(Tokens tokens) {
    const std::set<std::string_view> ints = names_of_ints(tokens);
    const auto is_integer = [&](std::string_view token) {
        return is_one_of(token, "+-*/%()") || ints.contains(token) || std::ranges::all_of(token, is_digit);
    };
    std::vector<Tokens> found;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i] != "at" || tokens[i + 1] != "(") continue;
        Tokens rest = until(tokens.subspan(i + 2), ";");
        for (std::size_t comma = 0; (comma = until(rest, ",").size()) < rest.size();) {
            rest = rest.subspan(comma + 1);
            if (const Tokens argument = until(rest, ","); !std::ranges::all_of(argument, is_integer))
                found.push_back(argument);
        }
    }
    return found;
}

}  // namespace cloom::opdef
