#pragma once

#include "lower/writer.hpp"

namespace cloom::lower {

/// The types that an expression can have on this device.
std::vector<Type> c_types(const DeviceLimits& limits);

/// The function that `narrow` stands for in a stage: it gives the type of the first result.
std::string narrow_function(const graph::Call& call);

/// Defines `widen`, `real_of` and the `narrow` functions, as far as the group's operators mention them.
void define_conversions(Writer& out);

/// The float nearest to `value` that an f16 can hold.
Expr rounded_to_half(const Expr& value);

/// The greatest value of a type: infinity for a float.
Expr greatest_of(Type type);
Expr least_of(Type type);

}  // namespace cloom::lower
