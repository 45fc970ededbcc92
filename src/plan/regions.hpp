#pragma once

#include "plan/plan.hpp"

// For schedules that fuse chains of points and small windows, and so have no anchor.
namespace cloom::plan {

/// Whether the stage reads only within a radius of its position, and may share a tile with others.
bool reads_nearby(const graph::Call& call, const Options& options);

/// The same, for a radius that is small enough for any schedule to compile in.
bool is_stencil(const graph::Call& call, const Options& options);

/// Sets the group's `steps` and `regions`.
void infer_regions(Group& group, const Graph& graph);

/// Says so, if the halo of a group with regions is wider than a schedule allows.
std::string_view halo_obstacle(const Group& group, int longest_reach);

}  // namespace cloom::plan
