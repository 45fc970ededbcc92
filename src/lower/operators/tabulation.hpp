#pragma once

#include "lower/writer.hpp"

#include <optional>

namespace cloom::lower {

inline constexpr int byte_levels = 256;

/// Steps in a row whose one result is a function of one byte, and is a byte too. A table of 256 entries can
/// stand for them.
struct ByteFunction {
    std::size_t first_step;
    std::size_t end_step;
    int input;
    int result;
};

/// The longest that starts at this step of the group, if a table would be faster than its steps.
std::optional<ByteFunction> byte_function_from(const Writer& out, std::size_t first_step);

/// Declares the table, and fills it by running the steps on each byte. On a GPU a work-group shares it, so
/// all its work-items must come here.
Expr tabulate(Writer& out, const ByteFunction& function);

}  // namespace cloom::lower
