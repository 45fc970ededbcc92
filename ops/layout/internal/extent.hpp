#pragma once

#include "base/fail.hpp"
#include "detail/grid.hpp"
#include "primitives.hpp"

namespace cloom::composite {

inline Size size_from(std::int64_t width, std::int64_t height) {
    if (width > INT32_MAX || height > INT32_MAX) refuse("the result would be {}x{}", width, height);
    return {static_cast<int>(width), static_cast<int>(height)};
}

inline Size extent_of(const Image& image) {
    return size_from(image.shape().width, image.shape().height);
}

/// The rectangle of `size` whose corner is at `origin`. It may reach outside the image.
inline Image rectangle_of(const Image& src, Size origin, Size size, Border border = Border::replicate,
                          double border_value = 0) {
    return primitive::rearrange(src, size, origin, 1, border, border_value);
}

}  // namespace cloom::composite
