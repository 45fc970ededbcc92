#pragma once

#include "base/samples.hpp"
#include "primitives.hpp"

#include <cmath>

namespace cloom::composite {

/// A corner measure of the gradients around each pixel: Harris's with a `k`, and else the lesser eigenvalue.
inline Image corner_measure(const Image& src, int block_size, int ksize, std::optional<double> k,
                            Border border, double border_value) {
    const double scale = 1 / (std::ldexp(block_size, ksize > 0 ? ksize - 1 : 3) * white_of(src.type()));
    const Image dx = cloom::sobel(src, 1, 0, ksize, scale, 0, Type::f32, border, border_value);
    const Image dy = cloom::sobel(src, 0, 1, ksize, scale, 0, Type::f32, border, border_value);
    const auto summed = [&](const Image& a, const Image& b) {
        return cloom::box_filter(cloom::multiply(a, b), block_size, -1, false, Type::f32, border);
    };
    return primitive::corner_response(summed(dx, dx), summed(dx, dy), summed(dy, dy), k.has_value(),
                                      k.value_or(0));
}

}  // namespace cloom::composite
