#include "base/environment.hpp"
#include "base/lru.hpp"
#include "plan/passes.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::plan {

std::string_view name_of(const Schedule* schedule) {
    return schedule->name;
}

Reach Group::reach() const {
    Reach most;
    for (const Step& step : steps) most = {std::max(most.x, step.reach.x), std::max(most.y, step.reach.y)};
    return most;
}

bool prefers_serial(const DeviceLimits& limits) {
    return debug_switch("strip") || (limits.is_cpu && !debug_switch("patch") && !debug_switch("tile"));
}

bool prefers_tiles(const DeviceLimits& limits) {
    if (prefers_serial(limits) || debug_switch("patch")) return false;
    return debug_switch("tile") || (limits.tuning.tiled_kilopixels > 0 && !limits.keeps_programs_small);
}

void append_plan_key(std::string& key, const Graph& graph, const DeviceLimits& limits,
                     const Options& options) {
    append_bytes(key, options.fuse, options.serial, options.tiles, options.check, options.banded,
                 limits.tuning);
    append_topology(key, graph);
    for (int stage = 0; stage < graph.stage_count(); ++stage) {
        const graph::Call& call = graph.call(stage);
        const Schedule* schedule = choose_schedule(call, limits, options);
        append_bytes(key, schedule);
        if (schedule->takes_any_window) append_windows(key, call);
    }
}

std::vector<Group> make_plan(const Graph& graph, const DeviceLimits& limits, const Options& options) {
    std::vector<Group> groups = group_stages(graph, limits, options);
    assign_buffers(groups, graph);
    // After buffers: a value that is also stored must be kept longer, which may narrow the tile.
    for (Group& group : groups) group.schedule->choose_tile(group, graph, limits);
    return groups;
}

}  // namespace cloom::plan
