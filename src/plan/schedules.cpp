// The planner's list of schedules.
#include "plan/passes.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::schedules {

extern const plan::Schedule routine, reduce, scan, tile, small_tile, slide, strip, patch, copy, copy_words,
    gather_in_runs, gather;

}  // namespace cloom::schedules

namespace cloom::plan {
namespace {

/// The most particular come first. A gather can run any stage that is left.
constexpr std::array all_schedules{&schedules::routine,    &schedules::reduce,         &schedules::scan,
                                   &schedules::tile,       &schedules::small_tile,     &schedules::slide,
                                   &schedules::strip,      &schedules::patch,          &schedules::copy,
                                   &schedules::copy_words, &schedules::gather_in_runs, &schedules::gather};

bool suits(const Schedule& schedule, const Shape& domain, const DeviceLimits& limits) {
    return schedule.suits_size == nullptr || schedule.suits_size(domain, limits);
}

/// A structure cannot hold an OpenCL image, so one must be passed beside the sampler.
bool takes_texture(const Group& group, const Graph& graph) {
    const opdef::Definition& op = *graph.call(group.anchor).op;
    return op.builtin && std::ranges::count(op.slots, opdef::Role::sampler, &opdef::Slot::role) == 1 &&
           std::ranges::none_of(group.sampled, [&](int other) { return graph.has_texture(other); });
}

}  // namespace

const Schedule* choose_schedule(const graph::Call& call, const DeviceLimits& limits, const Options& options) {
    return *std::ranges::find_if(all_schedules, [&](const Schedule* schedule) {
        return schedule->accepts(call, limits, options) && suits(*schedule, call.domain, limits);
    });
}

std::string_view sampling_obstacle(const Fusion& fusion) {
    if (!fusion.is_point) return "only point operators fuse around a resampling or a large window";
    if (!fusion.is_sampled) return {};
    if (fusion.is_needed_whole) return "it is both resampled and needed whole";
    if (fusion.graph.has_texture(fusion.stage) && !takes_texture(fusion.group, fusion.graph))
        return "only a built-in with one source resamples an OpenCL image in place";
    return {};
}

}  // namespace cloom::plan
