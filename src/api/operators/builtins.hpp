#pragma once

#include "graph/call.hpp"

#include <cloom/operator.hpp>

#include <span>

namespace cloom::exec {

/// Runs a composite's C++ function on checked arguments. `values` has the caller's value for each slot.
using Composite = std::vector<Image> (*)(const graph::Call& call, std::span<const Value* const> values);

/// A file under ops/.
struct Builtin {
    std::string_view name;
    std::string_view file;
    std::string_view source;
    Composite composite;
};

/// Sorted by name. The build generates it.
std::span<const Builtin> builtins();

/// Adds those of cloom::vision, which a program may leave out. The table must last.
void add_builtins(const std::span<const Builtin>* table);

/// What to say of a name that is none of `known`.
std::string unknown_operator(std::string_view name, std::vector<std::string> known = {});

/// Null if there is none of this name.
const Builtin* find_builtin(std::string_view name);

/// Any built-in, internal ones too. Its file is read on first use.
Operator builtin_operator(std::string_view name);

}  // namespace cloom::exec
