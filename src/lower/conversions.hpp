#pragma once

#include "lower/writer.hpp"

namespace cloom::emit {

/// The function that `narrow` stands for in a stage: it gives the type of the first result.
std::string narrow_function(const graph::Call& call);

/// Defines `widen` and the `narrow` functions, as far as the group's operators mention them.
void write_conversions(Writer& out);

}  // namespace cloom::emit
