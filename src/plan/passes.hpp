#pragma once

#include "plan/plan.hpp"

namespace cloom::plan {

/// The first schedule in the planner's list that can run the stage.
const Schedule* choose_schedule(const graph::Call& call, const DeviceLimits& limits, const Options& options);

/// Decides which stages share a kernel. Sets `schedule`, `stages`, `anchor`, `sampled` and `split_reason`.
std::vector<Group> group_stages(const Graph& graph, const DeviceLimits& limits, const Options& options);

/// Sets each group's `inputs`, `outputs` and `last_uses`.
void assign_buffers(std::vector<Group>& groups, const Graph& graph);

/// The limit that the group would break as one kernel; empty if it fits.
std::string_view broken_budget(const Group& group, const Graph& graph, const DeviceLimits& limits);

}  // namespace cloom::plan
