#include "products/internal/tiling.hpp"

#include "base/shape.hpp"
#include "opdef/slots.hpp"
#include "products/internal/product_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

/// The work-items or warps down and across a group, the entries that each sums, and the steps in local
/// memory.
struct TileClass {
    int down, across, rows, columns, depth;
    /// The multiply-adds in a clock of a compute unit that is kept busy, as measured on an H100.
    double speed;

    Size side() const { return {across * columns, down * rows}; }
};

constexpr TileClass tiny_tile{4, 8, 4, 4, 8, 40};
constexpr std::array small_tiles{TileClass{8, 8, 4, 4, 16, 64}, TileClass{4, 16, 1, 4, 16, 19}};
constexpr std::array large_tiles{TileClass{16, 16, 8, 8, 8, 94}, TileClass{16, 8, 8, 8, 8, 90},
                                 TileClass{16, 16, 4, 4, 16, 73}, TileClass{16, 8, 8, 4, 16, 79}};
constexpr std::array tensor_tiles{TileClass{2, 2, 64, 64, 32, 520}, TileClass{2, 2, 64, 32, 32, 450},
                                  TileClass{2, 2, 32, 32, 32, 355}, TileClass{4, 1, 32, 32, 32, 275}};

bool uses_tensor_cores(Type entry, const DeviceLimits& limits) {
    return entry == Type::f16 && limits.nvidia_generation >= 8 && !limits.is_cpu;
}

/// The cost model, in clocks. Blocks go round the compute units, and each turn of one waits for memory unless
/// other blocks fill the time. Parts of the depth cost a second kernel, and a trip through memory.
double clocks_for(const ProductSize& size, const TileClass& tile, int part_depth,
                  const DeviceLimits& limits) {
    constexpr double wait = 600, launch = 7000, sums_per_clock = 2, held_sums = 32768;
    const int parts = divide_up(size.depth, part_depth);
    const auto rounds = static_cast<double>(
        divide_up<std::int64_t>(count_blocks(size, tile.side()) * parts, limits.compute_units));
    const double area = tile.side().width * tile.side().height;
    const double together = std::min({rounds, held_sums / area, 6.0}), work = area * tile.depth / tile.speed;
    const double turns = divide_up(std::min(part_depth, size.depth), tile.depth) + 3;
    const double folding = launch + static_cast<double>(size.matrices) * size.rows * size.columns * parts /
                                        (sums_per_clock * limits.compute_units);
    return rounds * turns * std::hypot(work, wait / together) + (parts > 1 ? folding : 0);
}

std::vector<TileClass> tile_classes_for(Type entry, const DeviceLimits& limits, bool is_integrated) {
    if (uses_tensor_cores(entry, limits)) return {tensor_tiles.begin(), tensor_tiles.end()};
    // Such devices run a kernel with many registers only in small groups.
    if (limits.work_group_size < 64 || limits.local_memory_bytes < 16384) return {tiny_tile};
    std::vector<TileClass> all(small_tiles.begin(), small_tiles.end());
    if (!is_integrated && limits.work_group_size >= 256 && limits.local_memory_bytes >= 32768 &&
        entry != Type::f64)
        all.insert(all.end(), large_tiles.begin(), large_tiles.end());
    return all;
}

ProductTiling in_tiles(const ProductSize& size, Type entry, const DeviceLimits& limits, bool is_integrated) {
    // Longer parts would pass the turns that llvmpipe allows a work-item.
    constexpr int longest_part = 1 << 16, part_step = 32, warp = 32;
    TileClass tile = tiny_tile;
    int part_depth = 0;
    double least = HUGE_VAL;
    for (const TileClass& each : tile_classes_for(entry, limits, is_integrated)) {
        for (int parts = 1; parts <= size.depth && parts <= 4 * limits.compute_units;
             parts += 1 + parts / 8) {
            const int depth = std::min(round_up(divide_up(size.depth, parts), part_step), longest_part);
            if (const double clocks = clocks_for(size, each, depth, limits); clocks < least)
                std::tie(least, tile, part_depth) = std::tuple(clocks, each, depth);
        }
    }
    const bool has_warps = uses_tensor_cores(entry, limits);
    const Size side = tile.side();
    const int items = tile.down * tile.across * (has_warps ? warp : 1);
    const Type sum = sum_type_for(entry);
    // Both kernels have two buffers, and pad their rows by up to 16 bytes.
    const std::size_t bytes =
        2 * static_cast<std::size_t>(
                has_warps ? (2 * tile.depth + 16) * (side.width + side.height) + 16 * tile.depth
                          : static_cast<int>(size_of(sum)) * tile.depth * (side.width + side.height + 8));
    return {
        has_warps ? "tensor_cores.cl" : "tiles.cl",
        fmt::format(
            "Scalar={} LANES=1 DOWN={} ACROSS={} ITEMS={} ROWS={} COLUMNS={} DEPTH={} RUN={} ENTRY_BYTES={}",
            opdef::c_name(sum), tile.down, tile.across, items, tile.rows, tile.columns, tile.depth,
            run_length(entry, limits), size_of(entry)),
        side,
        items,
        bytes,
        part_depth};
}

}  // namespace

std::int64_t count_blocks(const ProductSize& size, Size side) {
    return std::int64_t{size.matrices} * divide_up(size.rows, side.height) *
           divide_up(size.columns, side.width);
}

int run_length(Type entry, const DeviceLimits& limits) {
    return limits.is_cpu ? 0 : uses_tensor_cores(entry, limits) ? 8 : 4;
}

ProductTiling choose_product_tiling(const ProductSize& size, Type entry, const DeviceLimits& limits,
                                    bool is_integrated) {
    if (!limits.is_cpu) return in_tiles(size, entry, limits, is_integrated);
    const Type sum = sum_type_for(entry);
    return size.rows == 1 ? in_one_row(size, sum, limits) : in_panels(size, sum, limits);
}

}  // namespace cloom::composite
