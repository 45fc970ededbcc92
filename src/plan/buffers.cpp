#include "graph/routine.hpp"
#include "plan/passes.hpp"

#include <algorithm>

namespace cloom::plan {

void assign_buffers(std::vector<Group>& groups, const Graph& graph) {
    std::vector<bool> read_later(graph.values.size());
    for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
        for (const int stage : group->stages) {
            const graph::Routine* routine = graph.call(stage).routine.get();
            graph.for_results(stage, [&](int slot, int value) {
                // A reduction writes all its results, as they cost nothing, and a routine has no choice.
                const bool needed = graph.values[value].wanted || read_later[value];
                if (needed || graph.call(stage).op->reduces() ||
                    (routine != nullptr && !routine->fuses(slot)))
                    group->outputs.push_back(value);
            });
            graph.for_inputs(stage, [&](int, int value) {
                const bool inside = std::ranges::count(group->stages, graph.values[value].stage) != 0;
                if (!inside && std::ranges::count(group->inputs, value) == 0) group->inputs.push_back(value);
            });
        }
        for (const int value : group->inputs) {
            if (!read_later[value] && !graph.values[value].wanted) group->last_uses.push_back(value);
            read_later[value] = true;
        }
    }
}

}  // namespace cloom::plan
