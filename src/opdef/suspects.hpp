#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cloom::opdef {

/// An expression in a body that is a likely mistake if it has a certain type. Only the driver's compiler
/// knows its type, so that is asked to warn.
struct Suspect {
    enum class Kind {
        result,      ///< returned as it is, although its value may have grown
        coordinate,  ///< given to `at`, which takes integers
    };
    Kind kind = Kind::result;
    std::size_t offset = 0;
    std::size_t length = 0;
};

/// Views into a source, each a word or one sign.
using Tokens = std::span<const std::string_view>;

/// The expressions that the function which starts at `tokens[0]` returns, if they may wrap around.
std::vector<Tokens> unbounded_results(Tokens tokens);

/// The coordinates in each call of `at`, but for those that are plainly integers.
std::vector<Tokens> coordinates_given(Tokens tokens);

}  // namespace cloom::opdef
