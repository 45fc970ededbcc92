#include "plan/launches.hpp"

#include "base/shape.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

/// About a quarter of a second on a phone's compute unit. Windows resets a GPU after two.
std::size_t piece_for(const Group& group, const Graph& graph, const DeviceLimits& limits,
                      double pixels_per_item) {
    constexpr double taps_per_unit = 0x1p27;
    constexpr double taps_per_stage = 4;
    // A bicubic read.
    constexpr double taps_per_sampler = 16;
    // A tile or a slide finds a large median without reading its whole window. Neither takes a stage that is
    // checked or planar.
    constexpr double taps_per_median_column = 8;
    if (limits.is_cpu) return SIZE_MAX;
    double taps = 0;
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        graph.for_results(stage,
                          [&](int slot, int) { taps += taps_per_stage * call.operands[slot].channels; });
        graph.for_inputs(stage, [&](int slot, int) {
            const graph::Operand& input = call.operands[slot];
            const double shrinkage = static_cast<double>(input.format.shape.samples()) /
                                     static_cast<double>(call.domain.samples());
            if (call.slot(slot).role == opdef::Role::table) return;
            taps += input.channels *
                    (call.slot(slot).role == opdef::Role::sampler
                         ? taps_per_sampler + shrinkage + (input.radius.x + 1.0) * (input.radius.y + 1)
                     : call.slide == graph::Slide::median && !group.checked && !call.planar
                         ? taps_per_median_column * input.span.x
                         : (2.0 * input.radius.x + 1) * (2.0 * input.radius.y + 1));
        });
    }
    return static_cast<std::size_t>(
        std::clamp(taps_per_unit * limits.compute_units / (taps * pixels_per_item), 1.0, 0x1p31));
}

}  // namespace

Launches Grid::in_tiles(std::int64_t rows) const {
    const std::int64_t items = tiles_across * divide_up(height, rows * group.stack) * group.stack;
    return {{Launch{0, static_cast<int>(items), static_cast<int>(rows), group_size}}, 1};
}

std::int64_t Grid::serial_rows(int reach) const {
    // A tall tile repeats less of its halo, and a short one lets the threads share the work evenly. For each
    // row of reach, these many rows make the halo half of a tile's own work, and a twelfth of it.
    constexpr int fewest_rows_per_reach = 4, most_rows_per_reach = 24;
    // Enough to outweigh the cost of starting a work-item.
    constexpr int enough_rows = 16, enough_pixels = 8192;
    return std::clamp<std::int64_t>(
        tile_rows / (std::int64_t{limits.tuning.strips_per_unit} * limits.compute_units),
        1 + fewest_rows_per_reach * reach,
        std::max(enough_rows, enough_pixels / group.tile_width) + most_rows_per_reach * reach);
}

std::int64_t Grid::rows_while_busy() const {
    return tile_rows / (std::int64_t{limits.tuning.patches_per_unit} * limits.compute_units);
}

Launches plan_launches(const Group& group, const Graph& graph, const DeviceLimits& limits,
                       std::int64_t slice_rows) {
    const graph::Call& call = graph.call(group.leader());
    const Shape& domain = call.domain;
    const std::int64_t height = slice_rows > 0 ? slice_rows : domain.height;
    const auto tiles = divide_up<std::int64_t>(group.columns_of(domain), group.tile_width);
    // A debug switch can put a GPU's schedule on PoCL, which keeps the variables of a whole group on one
    // stack.
    const std::size_t largest_group =
        limits.is_cpu ? std::min<std::size_t>(32, limits.work_group_size) : limits.work_group_size;
    const std::size_t group_size =
        group.serial ? 1 : std::min(static_cast<std::size_t>(limits.tuning.group_size), largest_group);
    Launches launches =
        group.schedule->launches({group, graph, limits, call, height, tiles,
                                  tiles * height * (slice_rows > 0 ? 1 : domain.batch), group_size});
    Launch& first = launches.list[0];
    first.piece = piece_for(group, graph, limits, static_cast<double>(domain.width * height) / first.items);
    return launches;
}

}  // namespace cloom::plan
