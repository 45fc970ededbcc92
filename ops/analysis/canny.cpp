#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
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
    const Image marks =
        primitive::thin_edges(strength, direction, level(std::min(low, high)), level(std::max(low, high)));
    const Size size = extent_of(src), runs{divide_up(size.width, 32), size.height};
    const int tiles = runs.width * divide_up(runs.height, 16);
    detail::WholeKernel node(marks, {core::kernel_source("flood_edges.cl")});
    const detail::Array bits = node.blank(Type::u32, runs, 2),
                        state = node.statistic(Type::i32, runs.width * runs.height + tiles, true);
    node.launch("pack_edges", {runs, 32}, marks, size, bits);
    node.launch("flood_edges", {tiles, 1}, bits, runs, state);
    const Images flooded = node.finish({bits, state});
    return primitive::own_bit(primitive::byte_of_bits(flooded[0], flooded[1], size));
}

}  // namespace cloom::composite
