#pragma once

#include "cloom/operator.hpp"
#include "graph/call.hpp"

#include <span>

// How a library of operators, such as cloom::vision, joins the core. The build generates each one's table.
namespace cloom::detail {

/// Runs a composite's C++ function on checked arguments. `values` has the caller's value for each slot.
using Composite = std::vector<Image> (*)(const graph::Call& call, std::span<const Value* const> values);

/// One operator's file.
struct Builtin {
    std::string_view name;
    std::string_view file;
    std::string_view source;
    Composite composite;
};

/// Lets pipelines and `Operator::builtin` find the operators, which are sorted by name and must last. Adding
/// them again does nothing. Throws if another library has one of the names.
CLOOM_API void add_library(std::span<const Builtin> operators);

/// Any built-in of an added library, internal ones too. Its file is read on first use.
CLOOM_API Operator builtin_operator(std::string_view name);

}  // namespace cloom::detail
