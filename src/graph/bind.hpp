#pragma once

#include "graph/arguments.hpp"

namespace cloom::graph {

/// Checks one value for each slot that callers pass, and infers the types and shapes of the results.
Call bind(std::shared_ptr<const opdef::Definition> op, std::span<const Given> arguments, bool has_f64);

}  // namespace cloom::graph
