#include "plan/slices.hpp"

#include "graph/routine.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

using opdef::Role;

Rows widened(Rows rows, std::int64_t margin) {
    return {rows.first - margin, rows.last + margin};
}

Rows hull(Rows a, Rows b) {
    return {std::min(a.first, b.first), std::max(a.last, b.last)};
}

Rows sampled_rows(const graph::Call& anchor, std::int64_t height, Rows slice) {
    if (anchor.routine) {
        const auto [step, span] = anchor.routine->row_blocks.value();
        return {slice.first / step * step, (slice.last - 1) / step * step + span};
    }
    int radius = 0;
    for (int slot = 0; slot < anchor.slot_count(); ++slot) {
        if (anchor.slot(slot).role != Role::sampler) continue;
        if (anchor.slot(slot).before.empty() || anchor.border() == Border::wrap) return {0, height};
        radius = std::max(radius, anchor.operands[slot].radius.y);
    }
    // The rest allows for coordinates that were worked out in f32.
    return widened(
        {slice.first * height / anchor.domain.height, slice.last * height / anchor.domain.height + 1},
        radius + (height >> 22));
}

}  // namespace

Rows rows_read(const Group& group, const Graph& graph, int input, Rows slice) {
    const std::int64_t height = graph.values[input].format.shape.height;
    Rows rows{INT64_MAX, INT64_MIN};
    bool wraps = false;
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        graph.for_inputs(stage, [&](int slot, int value) {
            if (value != input) return;
            if (group.is_stencil()) {
                // A patch fetches one row ahead.
                rows = widened(slice, group.regions.at(input).reach.y + 1);
            } else if (call.slot(slot).role == Role::sampler ||
                       std::ranges::count(group.sampled, stage) != 0) {
                rows = hull(rows, sampled_rows(graph.call(group.anchor), height, slice));
            } else {
                rows = hull(rows, widened(slice, call.operands[slot].radius.y));
                wraps = wraps || call.border() == Border::wrap;
            }
        });
    }
    if (!wraps) return {std::max<std::int64_t>(rows.first, 0), std::min(rows.last, height)};
    return rows.count() < height ? rows : Rows{0, height};
}

bool is_needed_whole(const Group& group, const Graph& graph, int input) {
    bool found = graph.call(group.leader()).shares_source;
    for (const int stage : group.stages)
        graph.for_inputs(stage, [&](int slot, int value) {
            found = found || (value == input && graph.call(stage).slot(slot).role == Role::table);
        });
    return found;
}

}  // namespace cloom::plan
