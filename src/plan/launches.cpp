#include "plan/launches.hpp"

#include "base/shape.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

/// Tall tiles repeat less of their halo; short ones keep every compute unit busy.
std::int64_t tile_rows(const Group& group, const graph::Call& leader, std::int64_t tile_rows_in_all,
                       const DeviceLimits& limits) {
    const Tuning& tuning = limits.tuning;
    const std::int64_t units = limits.compute_units;
    if (group.flat && group.block > 1) return group.block;
    const std::int64_t reach = group.flat ? leader.operands[leader.first_image()].radius.y : group.reach().y;
    if (group.serial) {
        return std::clamp<std::int64_t>(tile_rows_in_all / (tuning.strips_per_unit * units), 1 + 4 * reach,
                                        std::max(16, 8192 / group.tile_width) + 24 * reach);
    }
    if (group.flat)
        return std::min<std::int64_t>(std::max(tile_rows_in_all / (1280 * units), 2 + reach), 128);
    const std::int64_t busy = tile_rows_in_all / (tuning.patches_per_unit * units);
    // What a gather reads for a column serves all its rows.
    if (group.schedule == Schedule::gather && leader.op->has(opdef::Role::sampler))
        return std::clamp<std::int64_t>(busy / 2, 1, tuning.gather_rows);
    return reach == 0
               ? 1
               : round_up<std::int64_t>(std::clamp<std::int64_t>(busy, 2 + reach, tuning.tallest_patch),
                                        std::max(group.rows_at_once, 1));
}

/// About a quarter of a second on a phone's compute unit. Windows resets a GPU after two.
std::size_t piece_for(const Group& group, const Graph& graph, const DeviceLimits& limits,
                      double pixels_per_item) {
    constexpr double taps_per_unit = 0x1p27;
    constexpr double taps_per_stage = 4;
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
            taps += input.channels * (call.slot(slot).role == opdef::Role::sampler
                                          ? 16 + shrinkage + (input.radius.x + 1.0) * (input.radius.y + 1)
                                          : (2.0 * input.radius.x + 1) * (2.0 * input.radius.y + 1));
        });
    }
    return static_cast<std::size_t>(
        std::clamp(taps_per_unit * limits.compute_units / (taps * pixels_per_item), 1.0, 0x1p31));
}

Launches plan_reduction(const Group& group, const graph::Call& call, std::int64_t tiles,
                        std::size_t group_size) {
    constexpr int last_fold = 256;
    const Shape& domain = call.domain;
    // Work-items that leave no partial results may be more.
    const std::int64_t most_items = group.serial ? 64
                                                 : std::int64_t{call.op->writes()   ? 64
                                                                : call.op->counts() ? 2
                                                                                    : 1} *
                                                       last_fold * last_fold;
    const auto items = static_cast<int>(
        std::min(divide_up<std::int64_t>(tiles * domain.height,
                                         group.serial || call.op->writes() ? 1 : 64 / group.tile_width),
                 most_items));
    Launches launches{{Launch{0, items, 1, group_size}}, 1};
    if (call.op->scatters()) return launches;
    if (items > last_fold) launches.list.at(launches.count++) = {1, last_fold, items, group_size};
    launches.list.at(launches.count++) = {1, 1, std::min(items, last_fold), group_size};
    for (const int result : call.op->results) {
        launches.scratch_bytes +=
            static_cast<std::size_t>(8 * domain.batch * items * call.operands[result].channels);
    }
    return launches;
}

}  // namespace

Launches plan_launches(const Group& group, const Graph& graph, const DeviceLimits& limits,
                       std::int64_t slice_rows) {
    const graph::Call& call = graph.call(group.leader());
    const Shape& domain = call.domain;
    const std::int64_t height = slice_rows > 0 ? slice_rows : domain.height;
    const auto tiles = divide_up<std::int64_t>(group.columns_of(domain), group.tile_width);
    const std::size_t group_size =
        group.serial ? 1
                     : std::min(static_cast<std::size_t>(limits.tuning.group_size), limits.work_group_size);
    const std::int64_t rows =
        tile_rows(group, call, tiles * height * (slice_rows > 0 ? 1 : domain.batch), limits);
    // A reduction's work-items never depend on the slice, so that a float sum keeps its order.
    Launches launches =
        group.schedule == Schedule::reduce
            ? plan_reduction(group, call, tiles, group_size)
            : Launches{
                  {Launch{0, static_cast<int>(tiles * divide_up(height, rows * group.stack) * group.stack),
                          static_cast<int>(rows), group_size}},
                  1};
    Launch& first = launches.list[0];
    first.piece = piece_for(group, graph, limits, static_cast<double>(domain.width * height) / first.items);
    return launches;
}

}  // namespace cloom::plan
