#include "base/fail.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "primitives.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {

/// Thin edges, as a mask: those whose gradient is over high, and those over low that lead to one.
/// @opencv Canny
/// @types T = u8
/// @param low  The lower level.
/// @param high  The higher level.
/// @param aperture_size default=3 range=3..7 parity=odd  The side of Sobel's window.
/// @param l2_gradient default=false  Takes the gradient's length in place of |dx| + |dy|.
OP Image canny(const Image& src, double low, double high, int aperture_size, bool l2_gradient) {
    const std::int64_t pixels = src.shape().width * src.shape().height;
    if (pixels > 1 << 28) refuse("the image may have 2^28 pixels, but has {}", pixels);
    // The largest window's sums would not fit i16.
    const double scale = aperture_size == 7 ? 1.0 / 16 : 1;
    const auto level = [&](double given) {
        const double scaled = std::clamp(given * scale, -1.0, l2_gradient ? 32767.0 : 1e9);
        return static_cast<int>(std::floor(l2_gradient && scaled > 0 ? scaled * scaled : scaled));
    };
    const auto slope = [&](int dx) {
        return cloom::sobel(src, dx, 1 - dx, aperture_size, scale, 0, Type::i16, Border::replicate);
    };
    const auto [strength, direction] = primitive::strongest_gradient(slope(1), slope(0), l2_gradient);
    const Image bits = primitive::edge_bits(
        primitive::thin_edges(strength, direction, level(std::min(low, high)), level(std::max(low, high))));
    const auto [columns, rows] = extent_of(bits);
    const Image reached = primitive::flood_edges(bits, columns * (rows + divide_up(rows, 16)));
    return primitive::own_bit(primitive::byte_of_bits(bits, reached, extent_of(src)));
}

}  // namespace cloom::composite
