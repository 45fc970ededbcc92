// The schedule for a whole kernel or a host step, which declares its own launches.
#include "plan/schedule.hpp"

namespace cloom::schedules {

extern const plan::Schedule routine{
    .name = "routine",
    .accepts = [](const graph::Call& call, const DeviceLimits&,
                  const plan::Options&) { return call.routine != nullptr; },
    .ends_kernel = "it writes its results itself",
    .obstacle_before = plan::sampling_obstacle,
    .choose_tile = [](plan::Group&, const graph::Graph&, const DeviceLimits&) {}};

}  // namespace cloom::schedules
