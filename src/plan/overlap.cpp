#include "plan/overlap.hpp"

#include "graph/routine.hpp"

#include <algorithm>
#include <optional>

namespace cloom::plan {

namespace {

/// The radius of a routine's window on an input, or 0.
int routine_radius(const graph::Call& call, int slot) {
    return call.routine && call.routine->fuses(slot) ? call.routine->window_radius : 0;
}

bool is_used(const graph::Graph& graph, int value) {
    bool found = graph.values[value].wanted;
    for (int stage = 0; stage < graph.stage_count(); ++stage)
        graph.for_inputs(stage, [&](int, int input) { found = found || input == value; });
    return found;
}

/// A routine's fused inputs are samplers, unless it declares how it reads them.
opdef::Role role_of(const graph::Graph& graph, int stage, int slot) {
    const graph::Call& call = graph.call(stage);
    if (routine_radius(call, slot) > 0) return opdef::Role::window;
    const bool is_point = call.routine && call.routine->is_pointwise && call.routine->fuses(slot) &&
                          std::none_of(call.op->results.begin() + 1, call.op->results.end(), [&](int result) {
                              return is_used(graph, graph.value_at(stage, result));
                          });
    return is_point ? opdef::Role::point : call.slot(slot).role;
}

std::string_view tiling_obstacle(const graph::Graph& graph, int stage, int slot, bool is_tiled) {
    const graph::Call& call = graph.call(stage);
    const opdef::Role role = role_of(graph, stage, slot);
    if (role == opdef::Role::table && !is_tiled) return {};
    if (call.op->reduces()) return "combines all the pixels";
    if (call.op->scans()) return "combines all the pixels before each";
    if (role == opdef::Role::table || role == opdef::Role::sampler) return "may read anywhere in the image";
    if (!call.op->planar.empty()) return "gives a tensor";
    if (!is_tiled) return "reads an image that is not split with the input";
    if (call.border() == Border::wrap && call.operands[slot].radius != graph::Reach())
        return "has a wrapped border, which reads the far side of the image";
    return opdef::depends_on_place(*call.op) ? "depends on where a pixel is" : "";
}

}  // namespace

Overlap find_overlap(const graph::Graph& graph, const std::vector<bool>& tiled) {
    // Empty for a value that does not depend on the tiles.
    std::vector<std::optional<graph::Reach>> reaches(graph.values.size());
    for (std::size_t value = 0; value < reaches.size(); ++value) {
        if (tiled[value]) reaches[value].emplace();
    }
    Overlap found;
    for (int stage = 0; stage < graph.stage_count(); ++stage) {
        const graph::Call& call = graph.call(stage);
        std::optional<graph::Reach> reach;
        std::string_view reason;
        graph.for_inputs(stage, [&](int slot, int value) {
            if (reason.empty()) reason = tiling_obstacle(graph, stage, slot, reaches[value].has_value());
            if (!reaches[value]) return;
            const int declared = routine_radius(call, slot);
            const graph::Reach radius = declared > 0 ? graph::Reach{declared, declared}
                                                     : call.operands[slot].radius,
                               most = reach.value_or(graph::Reach());
            reach = {std::max(most.x, reaches[value]->x + radius.x),
                     std::max(most.y, reaches[value]->y + radius.y)};
        });
        graph.for_results(stage, [&](int, int value) {
            if (reach) reaches[value] = reach;
            if (graph.values[value].wanted && !reaches[value])
                reason = "gives a result that does not come from the input";
            else if (!reach)
                reason = {};
        });
        if (!reason.empty()) return {{}, stage, reason};
        if (reach) found.reach = {std::max(found.reach.x, reach->x), std::max(found.reach.y, reach->y)};
    }
    return found;
}

}  // namespace cloom::plan
