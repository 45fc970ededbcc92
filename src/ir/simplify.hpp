#pragma once

#include "ir/expr.hpp"

#include <optional>

namespace cloom::ir {

/// The node in its plainest form, given operands that are so already. Every expression is made through this,
/// so a schedule may write `x * channels + c` and get `x` for one channel. It leaves floats alone.
Expr simplified(Node node);

/// The value of an `int` or a `bool` that is known now.
std::optional<int> known_value(const Expr& expr);

}  // namespace cloom::ir
