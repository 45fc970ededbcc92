#pragma once

#include "graph/call.hpp"

#include <cloom/operator.hpp>

#include <span>
#include <variant>

namespace cloom::graph {

/// A caller's value, with an image reduced to its format.
using Given = std::variant<std::monostate, double, std::string_view, const List*, Format>;

/// The slot for each argument, given their names. An empty name takes the next slot in order. The slot
/// `piped` is filled already.
std::vector<int> match_arguments(const opdef::Definition& op, std::span<const std::string_view> names,
                                 int piped = -1);

/// Checks what can be checked without the images, and returns a parameter's value or its default.
Operand read_argument(const opdef::Slot& slot, const Given& given);

/// The shape of the array that a list spells.
Shape shape_of(const List& list);

/// Whether an image that is passed by this name goes to a composite's `further_inputs`.
bool names_further_input(const opdef::Definition& op, std::string_view name);

}  // namespace cloom::graph
