#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// The image with its rows and columns swapped. Each of `step` is -1 to read that axis backwards, and else 1.
Image turned(const Image& src, Size step);

}  // namespace cloom::composite
