#pragma once

#include "lower/operators/calls.hpp"

namespace cloom::lower {

/// Adds the argument with the columns and rows that the anchor's window has before the position, and in all.
Expr declare_extent(Writer& out);

/// Works out what the anchor's header says of its window with `is=`, and reports a `Fault` if the result that
/// its function has given at the site is another. Windows that hold a NaN or an infinity pass.
void check_property(Writer& out, const Site& site);

}  // namespace cloom::lower
