#include "plan/passes.hpp"

#include <algorithm>
#include <array>

namespace cloom::plan {

std::string_view name_of(Schedule schedule) {
    return std::array{"patch", "strip", "gather", "reduce", "slide", "routine"}.at(
        static_cast<std::size_t>(schedule));
}

Reach Group::reach() const {
    Reach most;
    for (const Step& step : steps) most = {std::max(most.x, step.reach.x), std::max(most.y, step.reach.y)};
    return most;
}

std::vector<Group> make_plan(const Graph& graph, const DeviceLimits& limits, const Options& options) {
    std::vector<Group> groups = group_stages(graph, limits, options);
    assign_buffers(groups, graph);
    for (Group& group : groups) {
        if (group.schedule == Schedule::routine) continue;
        infer_regions(group, graph);  // after buffers: a value that is also stored must be kept longer
        choose_pairs(group, graph, limits.tuning);
        choose_tile(group, graph, limits);  // after regions and pairs: they decide what a column costs
    }
    return groups;
}

}  // namespace cloom::plan
