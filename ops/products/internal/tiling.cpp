#include "products/internal/tiling.hpp"

#include "base/shape.hpp"
#include "opdef/slots.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cloom::composite {
namespace {

/// A part shorter than this would spend more on its partial sums than on its products.
constexpr int shortest_part = 256;

int part_depth_for(const ProductSize& size, Size side, std::int64_t wanted_blocks) {
    const auto parts = static_cast<int>(std::max<std::int64_t>(wanted_blocks / count_blocks(size, side), 1));
    return round_up(divide_up(size.depth, parts), shortest_part);
}

/// The side of equal blocks of at most `most`, which are a multiple of `step`.
int even_share(int length, int most, int step) {
    return round_up(divide_up(length, divide_up(length, most)), step);
}

int lanes_of(Type sum, const DeviceLimits& limits) {
    return std::clamp(limits.vector_bytes, 16, 64) / static_cast<int>(size_of(sum));
}

ProductTiling in_one_row(const ProductSize& size, Type sum, const DeviceLimits& limits) {
    constexpr int widest_block = 2048, narrowest_block = 256, longest_part = 1 << 15;
    const int lanes = lanes_of(sum, limits);
    const int share =
        std::clamp(divide_up(size.columns, limits.compute_units), narrowest_block, widest_block);
    const Size side{even_share(size.columns, share, lanes), 1};
    const int part_depth = std::min(part_depth_for(size, side, limits.compute_units), longest_part);
    return {"one_row.cl",
            fmt::format("Scalar={} LANES={} WIDEST_BLOCK={}", opdef::c_name(sum), lanes, widest_block),
            side,
            1,
            size_of(sum) * static_cast<std::size_t>(part_depth),
            part_depth};
}

ProductTiling in_panels(const ProductSize& size, Type sum, const DeviceLimits& limits) {
    // A left panel stays in the first cache, and a block's panels and sums in the second.
    constexpr int depth = 128, most_rows = 286, widest_bytes = 1536, narrowest_block = 64;
    const auto bytes = static_cast<int>(size_of(sum));
    const int lanes = lanes_of(sum, limits);
    // AVX-512 has 32 registers, and the others at least 16. Three hold the operands.
    const int most_panel_rows = limits.vector_bytes >= 64 ? 13 : 6;
    const int rows = size.rows <= 4 ? 4 : most_panel_rows;
    Size side{even_share(size.columns, widest_bytes / bytes, 2 * lanes),
              even_share(size.rows, most_rows, rows)};
    // Smaller blocks share the work among the cores, and let them finish together.
    const auto is_uneven = [&] {
        const std::int64_t blocks = count_blocks(size, side), units = limits.compute_units;
        return 8 * blocks < 7 * round_up(blocks, units);
    };
    while (is_uneven() && std::max(side.width, side.height) > narrowest_block) {
        if (side.width >= side.height) {
            side.width = even_share(size.columns, side.width - 2 * lanes, 2 * lanes);
        } else {
            side.height = even_share(size.rows, side.height - rows, rows);
        }
    }
    const std::string_view scalar = sum == Type::f64 ? "double" : "float";
    return {"panels.cl",
            fmt::format("Scalar={} LANES={} ROWS={} DEPTH={} TO_SUMS={}", scalar, lanes, rows, depth,
                        sum == Type::i32 ? fmt::format("convert_int{}", lanes) : "(Sums)"),
            side,
            1,
            size_of(sum) * static_cast<std::size_t>(side.width * side.height +
                                                    depth * (side.width + round_up(side.height, lanes))),
            part_depth_for(size, side, limits.compute_units)};
}

/// The work-items down and across a group, the entries that each sums, and the steps in local memory.
struct TileClass {
    int down, across, rows, columns, depth;

    Size side() const { return {across * columns, down * rows}; }
};

TileClass tile_class_for(const ProductSize& size, Type sum, const DeviceLimits& limits, bool is_integrated) {
    constexpr TileClass large{16, 16, 8, 8, 8}, medium{16, 16, 4, 4, 16}, small{8, 8, 4, 4, 16},
        flat{4, 16, 1, 4, 16}, tiny{4, 8, 4, 4, 8};
    // Such devices run a kernel with many registers only in small groups.
    if (limits.work_group_size < 64 || limits.local_memory_bytes < 16384) return tiny;
    if (size.rows <= flat.side().height) return flat;
    if (is_integrated || limits.work_group_size < 256 || size.rows <= small.side().height || sum == Type::f64)
        return small;
    const bool fills_large =
        size.rows > medium.side().height && count_blocks(size, large.side()) >= limits.compute_units;
    return fills_large ? large : medium;
}

ProductTiling in_tiles(const ProductSize& size, Type sum, const DeviceLimits& limits, bool is_integrated) {
    // Longer parts would pass the turns that llvmpipe allows a work-item.
    constexpr int longest_part = 1 << 16, items_per_unit = 512, padding = 4;
    const TileClass tile = tile_class_for(size, sum, limits, is_integrated);
    const Size side = tile.side();
    const int items = tile.down * tile.across;
    return {
        "tiles.cl",
        fmt::format("Scalar={} LANES=1 DOWN={} ACROSS={} ROWS={} COLUMNS={} DEPTH={} IS_WHOLE={:d}",
                    opdef::c_name(sum), tile.down, tile.across, tile.rows, tile.columns, tile.depth,
                    sum == Type::i32),
        side,
        items,
        2 * size_of(sum) * static_cast<std::size_t>(tile.depth * (side.width + side.height + 2 * padding)),
        std::min(part_depth_for(size, side, limits.compute_units * items_per_unit / items), longest_part)};
}

}  // namespace

std::int64_t count_blocks(const ProductSize& size, Size side) {
    return std::int64_t{size.matrices} * divide_up(size.rows, side.height) *
           divide_up(size.columns, side.width);
}

ProductTiling choose_product_tiling(const ProductSize& size, Type sum, const DeviceLimits& limits,
                                    bool is_integrated) {
    if (!limits.is_cpu) return in_tiles(size, sum, limits, is_integrated);
    return size.rows == 1 ? in_one_row(size, sum, limits) : in_panels(size, sum, limits);
}

}  // namespace cloom::composite
