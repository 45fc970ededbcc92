#include "plan/regions.hpp"

#include <algorithm>
#include <functional>

namespace cloom::plan {
namespace {

Reach widest(Reach a, Reach b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y)};
}

/// Calls `visit(value, radius)` for each image that the step takes from another step.
template <class Visit>
void for_reads(const Step& step, const Graph& graph, const Visit& visit) {
    if (step.kind == Step::Kind::store) visit(step.subject, Reach());
    if (step.kind != Step::Kind::compute) return;
    const graph::Call& call = graph.call(step.subject);
    graph.for_inputs(step.subject, [&](int slot, int value) {
        if (call.slot(slot).role != opdef::Role::table) visit(value, call.operands[slot].radius);
    });
}

/// Each value is loaded just before its first reader, and stored just after it is computed.
void list_steps(Group& group, const Graph& graph) {
    for (const int stage : group.stages) {
        const Step compute{Step::Kind::compute, stage};
        for_reads(compute, graph, [&](int value, Reach) {
            if (group.regions.try_emplace(value).second) group.steps.push_back({Step::Kind::load, value});
        });
        group.steps.push_back(compute);
        graph.for_results(stage, [&](int, int value) {
            group.regions.try_emplace(value);
            if (std::ranges::count(group.outputs, value) != 0)
                group.steps.push_back({Step::Kind::store, value});
        });
    }
}

}  // namespace

bool reads_nearby(const graph::Call& call, const Options& options) {
    if (options.check || call.planar || call.op->has(opdef::Role::sampler)) return false;
    return call.border() != Border::wrap || call.largest_radius() == 0;
}

bool is_stencil(const graph::Call& call, const Options& options) {
    return call.small_windows && reads_nearby(call, options);
}

std::string_view halo_obstacle(const Group& group, int longest_reach) {
    const Reach reach = group.reach();
    return std::max(reach.x, reach.y) > longest_reach ? "too much of each tile would be computed twice" : "";
}

void infer_regions(Group& group, const Graph& graph) {
    list_steps(group, graph);
    auto& regions = group.regions;
    for (auto step = group.steps.rbegin(); step != group.steps.rend(); ++step) {
        if (step->kind == Step::Kind::load) step->reach = regions[step->subject].reach;
        if (step->kind == Step::Kind::compute) {
            graph.for_results(step->subject, [&](int, int value) {
                step->reach = widest(step->reach, regions[value].reach);
            });
            graph.for_results(step->subject, [&](int, int value) { regions[value].reach = step->reach; });
        }
        for_reads(*step, graph, [&](int value, Reach radius) {
            regions[value].reach =
                widest(regions[value].reach, {step->reach.x + radius.x, step->reach.y + radius.y});
        });
    }
    for (const Step& step : group.steps) {
        for_reads(step, graph, [&](int value, Reach radius) {
            Region& region = regions[value];
            region.depth = std::max(region.depth, region.reach.y - step.reach.y + radius.y + 1);
        });
    }
    // A producer reaches at least as far as its readers, so this keeps it before them. While a tile warms up,
    // the steps that have work are then the first few.
    std::ranges::stable_sort(group.steps, std::greater(), [](const Step& step) { return step.reach.y; });
}

}  // namespace cloom::plan
