// The schedule for a reduction, with the point stages before it. Each work-item combines every `items`-th
// tile, or on a CPU every `items`-th stretch of tiles, and the partial results are then folded, if there are
// several. No step depends on the work-group size, so a float sum has one order on a device.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/operators.hpp"
#include "lower/reduction/walk.hpp"
#include "plan/schedule.hpp"

#include <algorithm>
#include <bit>

namespace cloom::lower::reduce {
namespace {

/// Enough for the threads of any CPU to share, and enough to fill any GPU.
constexpr int most_serial_items = 64, most_items = 1 << 17;
/// A GPU's work-item takes enough pixels to outweigh its partial result. A sum of floats takes them four at a
/// time, whatever fuses before it.
constexpr int float_tile_width = 4, pixels_per_item = 64;
/// One that counts has no partial result of its own.
constexpr int pixels_per_counter = 16;

bool sums_floats(const graph::Call& call) {
    return std::ranges::any_of(call.op->results, [&](int slot) {
        return call.slot(slot).reduction == opdef::Reduction::sum && is_float(call.operands[slot].type);
    });
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    int widest = 1;
    for (const int value : group.inputs) widest = std::max(widest, pixel_bytes(graph.values[value].format));
    // The tile fixes the order of a float sum, so nothing but the kind of device may choose it.
    group.serial = limits.is_cpu;
    group.tile_width = limits.is_cpu                           ? plan::serial_tile_width(limits)
                       : sums_floats(graph.call(group.anchor)) ? float_tile_width
                                                               : width_for_pixels_of(widest);
}

/// Each work-group adds all its counts to the result, and those additions wait for each other. So a GPU's
/// work-groups grow for so long as each compute unit keeps one.
std::size_t counting_group(const plan::Grid& grid, int items) {
    constexpr std::size_t largest = 512;
    const std::size_t share = std::bit_floor(static_cast<std::size_t>(items / grid.limits.compute_units));
    return std::max(std::min({share, largest, grid.limits.work_group_size}), grid.group_size);
}

/// Whether the last work-group can complete the result, if each image needs so many words of zeros.
bool fits_one_launch(const plan::Grid& grid, std::int64_t words) {
    return may_end_in_one(grid.group, grid.limits) &&
           sizeof(std::uint32_t) * static_cast<std::uint64_t>(grid.call.domain.batch * words) <= zeros_bytes;
}

plan::Launches counting_launches(const plan::Grid& grid, int items) {
    const graph::Operand& result = grid.call.operands[grid.call.op->results.front()];
    const std::int64_t counts = result.format.shape.width * result.channels;
    const bool in_one = counts <= local_counts(grid.group, grid.limits) && fits_one_launch(grid, counts + 1);
    return {.list = {plan::Launch{.items = items,
                                  .group_size = grid.group.serial ? 1 : counting_group(grid, items),
                                  .folded = in_one ? static_cast<int>(counts) : 0}},
            .count = 1};
}

plan::Launches folding_launches(const plan::Grid& grid, int items, int together) {
    const std::size_t group_size = std::min(static_cast<std::size_t>(together), grid.limits.work_group_size);
    const int partials = items / together;
    const bool needs_fold = partials > 1 || grid.group.banded,
               in_one = needs_fold && fits_one_launch(grid, 1);
    return {.list = {plan::Launch{.items = items, .group_size = group_size, .folded = in_one ? partials : 0},
                     plan::Launch{.entry = 1, .items = 1, .group_size = group_size, .folded = partials}},
            .count = needs_fold && !in_one ? 2U : 1U,
            .scratch_bytes =
                2 * static_cast<std::size_t>(grid.call.domain.batch * items) * partial_bytes(grid.call)};
}

/// The work-items never depend on the slice, so that a float sum keeps its order.
plan::Launches launches(const plan::Grid& grid) {
    const graph::Call& call = grid.call;
    const bool serial = grid.group.serial, counts = call.op->counts();
    const int tiles_per_item =
        serial ? 1 : divide_up(counts ? pixels_per_counter : pixels_per_item, grid.group.tile_width);
    const int together = serial ? 1 : counts ? team_size : crew_size(call, grid.limits);
    // Each of a CPU's work-items clears all the counts and adds them to the result, and their order is free.
    const int serial_items =
        counts ? std::min(4 * grid.limits.compute_units, most_serial_items) : most_serial_items;
    const auto items = static_cast<int>(std::min<std::int64_t>(
        round_up<std::int64_t>(
            divide_up<std::int64_t>(grid.tiles_across * call.domain.height, tiles_per_item), together),
        serial ? serial_items : most_items));
    return counts ? counting_launches(grid, items) : folding_launches(grid, items, together);
}

void lower_reduction(Writer& out) {
    define_operators(out);
    out.graph.call(out.group.anchor).op->counts() ? lower_counts(out) : lower_totals(out);
}

}  // namespace
}  // namespace cloom::lower::reduce

namespace cloom::schedules {

extern const plan::Schedule reduce{.name = "reduce",
                                   .accepts = [](const graph::Call& call, const DeviceLimits&,
                                                 const plan::Options&) { return call.op->reduces(); },
                                   .ends_kernel = "a reduction must end before its result is read",
                                   .obstacle_before = [](const plan::Fusion& fusion) -> std::string_view {
                                       return fusion.is_point ? ""
                                                              : "only point operators fuse into a reduction";
                                   },
                                   .choose_tile = lower::reduce::choose_tile,
                                   .launches = lower::reduce::launches,
                                   .lower = lower::reduce::lower_reduction};

}  // namespace cloom::schedules
