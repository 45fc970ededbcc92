#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// The least or the greatest sample of a rectangle. With no border, the pixels outside are ignored.
inline Image rectangle_extreme(const Image& src, Size ksize, bool greatest, std::optional<Border> border,
                               double border_value) {
    // A rectangle that reaches past the edge holds the edge too, so repeating the edge adds nothing.
    const auto pass = [&](const Image& image, Size window) {
        if (window.width * window.height == 1) return image;
        return primitive::window_extreme(image, window, greatest ? 1 : 0, border.value_or(Border::replicate),
                                         border_value);
    };
    return pass(pass(src, {ksize.width, 1}), {1, ksize.height});
}

}  // namespace cloom::composite
