#pragma once

#include "plan/plan.hpp"

namespace cloom::plan {

/// Decides which stages share a kernel. Sets `schedule`, `stages`, `anchor`, `sampled` and `split_reason`.
std::vector<Group> group_stages(const Graph& graph, const DeviceLimits& limits, const Options& options);

/// Sets each group's `inputs`, `outputs` and `last_uses`.
void assign_buffers(std::vector<Group>& groups, const Graph& graph);

/// Sets the `steps` and `regions` of a patch or a strip.
void infer_regions(Group& group, const Graph& graph);

/// Marks the steps and regions of a patch that are `paired`.
void choose_pairs(Group& group, const Graph& graph, const Tuning& tuning);

/// Sets `tile_width` and `rows_at_once`.
void choose_tile(Group& group, const Graph& graph, const DeviceLimits& limits);

/// The limit that the group would break as one kernel; empty if it fits.
std::string_view broken_budget(Group group, const Graph& graph, const DeviceLimits& limits);

}  // namespace cloom::plan
