#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// Each sample's bin as an i32, or -1 outside them all. `low` and `high` are as `histogram` takes them.
Image bins_of(const Image& src, int bins, std::optional<double> low, std::optional<double> high);

}  // namespace cloom::composite
