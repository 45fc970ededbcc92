#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// The image, with `fill` wherever there is a mask and it is 0.
inline Image masked(const Image& src, const std::optional<Image>& mask, double fill = 0) {
    return mask ? cloom::select(src, *mask, fill) : src;
}

/// How many pixels count, as a table.
inline ImageOrNumbers pixels_under(const Image& src, const std::optional<Image>& mask) {
    if (mask) return cloom::count_non_zero(*mask);
    return List{{static_cast<double>(src.shape().width * src.shape().height)}};
}

}  // namespace cloom::composite
