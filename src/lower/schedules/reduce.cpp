// The schedule for a reduction, with the point stages before it. Each work-item combines every `items`-th
// tile, and a second kernel folds the partial results. No step depends on the work-group size, so a float sum
// has one order on a device.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/operators.hpp"
#include "lower/reduction/walk.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::reduce {
namespace {

/// One work-item folds at most so many partial results, and there are at most two rounds of folding.
constexpr int fold_length = 256;
/// Enough for the threads of any CPU to share.
constexpr int most_serial_items = 64;
/// A GPU's work-item takes enough pixels to outweigh its partial result. A sum of floats takes them four at
/// a time.
constexpr int float_tile_width = 4, pixels_per_item = 64;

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

/// The work-items never depend on the slice, so that a float sum keeps its order.
plan::Launches launches(const plan::Grid& grid) {
    const graph::Call& call = grid.call;
    const bool serial = grid.group.serial, counts = call.op->counts();
    // Work-items that leave no partial results may be more.
    const int most_items = serial ? most_serial_items : (counts ? 2 : 1) * fold_length * fold_length;
    const int tiles_per_item = serial ? 1 : pixels_per_item / grid.group.tile_width;
    const auto items = static_cast<int>(std::min<std::int64_t>(
        divide_up<std::int64_t>(grid.tiles_across * call.domain.height, tiles_per_item), most_items));
    plan::Launches all{
        {plan::Launch{0, counts && !serial ? round_up(items, team_size) : items, 1, grid.group_size}}, 1};
    if (counts) return all;
    // Small work-groups spread the reads of the first fold over several compute units.
    const std::size_t small_group = std::min<std::size_t>(grid.group_size, team_size);
    if (items > fold_length) all.list.at(all.count++) = {1, fold_length, items, small_group};
    all.list.at(all.count++) = {1, 1, std::min(items, fold_length), grid.group_size};
    for (const int result : call.op->results)
        all.scratch_bytes +=
            static_cast<std::size_t>(8 * call.domain.batch * items * call.operands[result].channels);
    return all;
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
