#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "layout/internal/extent.hpp"
#include "primitives.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

constexpr int words_on_a_gpu = 8;

/// The size of the `Tile` of flood_tiles.cl.
std::size_t tile_bytes(int rows) {
    return sizeof(int) * static_cast<std::size_t>(3 * (rows + 2) * (words_on_a_gpu + 2) + 12);
}

int rows_that_fit(const DeviceLimits& limits) {
    int rows = 128;
    while (rows > 4 && 2 * tile_bytes(rows) > limits.local_memory_bytes) rows /= 2;
    return rows;
}

/// The edges that lead to a strong one. `marks` has 2 at a strong edge, and 1 at a weak one.
Image reached_edges(const Image& marks) {
    const DeviceLimits limits = detail::limits_for(marks);
    const bool is_cpu = limits.is_cpu;
    // The shape of a tile, as the kernels name it.
    const int words = is_cpu ? 1 : words_on_a_gpu, rows = is_cpu ? 16 : rows_that_fit(limits), band = 4;
    const Size size = extent_of(marks), runs{divide_up(size.width, 32), size.height};
    const int tiles = divide_up(runs.width, words) * divide_up(runs.height, rows);
    detail::WholeKernel node(marks,
                             {core::kernel_source("edge_bits.cl"),
                              core::kernel_source(is_cpu ? "flood_edges.cl" : "flood_tiles.cl")},
                             fmt::format("WORDS={} ROWS={} BAND={}", words, rows, band));
    const detail::Array bits = node.blank(Type::u32, runs, 2),
                        state = node.statistic(Type::i32, runs.width * runs.height + tiles, is_cpu);
    if (is_cpu) {
        node.launch("pack_edges", {runs, 32}, marks, size, bits);
        node.launch("flood_edges", {tiles, 1}, bits, runs, state);
    } else {
        const detail::Grid grid = detail::work_groups(tiles, 1, rows / band * words, 32 * band);
        const detail::LocalBytes room{tile_bytes(rows)};
        node.launch("flood_tiles", grid, marks, size.width, runs, room, bits, state);
        node.launch("flood_across", grid, bits, runs, room, state);
    }
    const Images flooded = node.finish({bits, state});
    return primitive::own_bit(primitive::byte_of_bits(flooded[0], flooded[1], size));
}

}  // namespace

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
    const auto [strength, direction] =
        primitive::strongest_gradient(slope(1), slope(0), l2_gradient, src.shape().channels);
    const Image marks =
        primitive::thin_edges(strength, direction, level(std::min(low, high)), level(std::max(low, high)));
    return reached_edges(marks);
}

}  // namespace cloom::composite
