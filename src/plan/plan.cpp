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
    return debug_switch("strip") || (limits.is_cpu && !debug_switch("patch"));
}

void append_plan_key(std::string& key, const Graph& graph, const DeviceLimits& limits,
                     const Options& options) {
    append_bytes(key, options.fuse, options.serial, options.check, options.banded, limits.tuning);
    append_topology(key, graph);
    for (int stage = 0; stage < graph.stage_count(); ++stage)
        append_bytes(key, size_class(graph.call(stage).domain, limits));
}

std::vector<Group> make_plan(const Graph& graph, const DeviceLimits& limits, const Options& options) {
    std::vector<Group> groups = group_stages(graph, limits, options);
    assign_buffers(groups, graph);
    // After buffers: a value that is also stored must be kept longer, which may narrow the tile.
    for (Group& group : groups) group.schedule->choose_tile(group, graph, limits);
    return groups;
}

}  // namespace cloom::plan
