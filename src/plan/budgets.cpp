// What any kernel may cost before it is split.
#include "plan/passes.hpp"
#include "plan/schedule.hpp"

#include <set>

namespace cloom::plan {
namespace {

/// Build time grows faster than the source.
constexpr std::size_t most_stages = 48;
constexpr std::size_t most_stages_when_small = 16;

/// An upper bound: every result is counted as stored, and every argument as eight bytes.
std::size_t argument_bytes(const Group& group, const Graph& graph) {
    // The sizes of the launch, and the few that a schedule adds.
    constexpr std::size_t common_arguments = 8;
    constexpr std::size_t slice_arguments = 4;
    std::set<int> buffers;
    std::size_t arguments = common_arguments;
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        for (int slot = 0; slot < call.slot_count(); ++slot) {
            const opdef::Role role = call.slot(slot).role;
            if (graph.value_at(stage, slot) >= 0) buffers.insert(graph.value_at(stage, slot));
            if (call.passed_at_launch(slot) || role == opdef::Role::window) ++arguments;
            if (role == opdef::Role::sampler || (role == opdef::Role::table && call.takes_image(slot)))
                arguments += 2;
        }
    }
    for (const int value : buffers) arguments += graph.values[value].holder == graph::Holder::foreign ? 1 : 0;
    return 8 * (arguments + 2 * buffers.size() + (group.banded ? slice_arguments + buffers.size() : 0));
}

}  // namespace

std::string_view broken_budget(const Group& group, const Graph& graph, const DeviceLimits& limits) {
    if (group.stages.size() > most_stages) return "the kernel would take too long to build";
    if (limits.keeps_programs_small && group.stages.size() > most_stages_when_small)
        return "the device's compiler fails on large kernels";
    if (argument_bytes(group, graph) > limits.argument_bytes)
        return "the kernel would have more arguments than the device takes";
    return group.schedule->broken_budget != nullptr ? group.schedule->broken_budget(group, graph, limits)
                                                    : "";
}

}  // namespace cloom::plan
