#pragma once

#include "lower/writer.hpp"

// A suspect expression in an operator is passed through a function that changes nothing. That function has a
// form for each type, and the driver's compiler warns of the forms whose type is a mistake.
namespace cloom::lower {

/// The function for a suspect of this call; empty if no type would be a mistake.
std::string warning_function(const graph::Call& call, opdef::Suspect::Kind kind);

/// Defines those that the group's operators need.
void define_warning_functions(Writer& out);

}  // namespace cloom::lower
