#pragma once

#include "detail/library.hpp"

namespace cloom::exec {

using detail::Builtin;
using detail::builtin_operator;

/// The core's, sorted by name. The build generates it.
std::span<const Builtin> builtins();

/// What to say of a name that is none of `known`.
std::string unknown_operator(std::string_view name, std::vector<std::string> known = {});

/// Null if there is none of this name.
const Builtin* find_builtin(std::string_view name);

}  // namespace cloom::exec
