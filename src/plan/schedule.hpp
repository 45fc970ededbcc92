#pragma once

#include "plan/launches.hpp"

namespace cloom::lower {
class Writer;
}

namespace cloom::plan {

/// A stage, and the group of its first reader, which the planner would like it to join.
struct Fusion {
    const Graph& graph;
    const DeviceLimits& limits;
    const Group& group;
    int stage = 0;
    /// The stage reads only the position that it computes.
    bool is_point = false;
    /// So does every stage of the group.
    bool has_only_points = false;
    bool is_read_in_window = false;
    /// The group's anchor reads it through a sampler, directly or not.
    bool is_sampled = false;
    /// The caller wants it, or something reads it in another way than that.
    bool is_needed_whole = false;
};

/// One way to run a group as a kernel. Each is a file in src/lower/schedules, and has a place in the list in
/// schedules.cpp. An obstacle is the reason that `explain` gives for a split, and is empty if there is none.
struct Schedule {
    std::string_view name;
    /// Whether it can run the stage. Which schedule gets each stage is part of the plan's key.
    bool (*accepts)(const graph::Call& call, const DeviceLimits& limits, const Options& options) = nullptr;
    /// For a schedule that pays only at some sizes.
    bool (*suits_size)(const Shape& domain, const DeviceLimits& limits) = nullptr;

    /// Its group is one stage that it accepts, the anchor, with point stages around it. If not, its group is
    /// any number of stages that it accepts, and it needs no `ends_kernel` and no obstacles.
    bool has_anchor = true;
    /// It has no anchor, and compiles in the sizes of its windows, large ones too. A group that gets a stage
    /// of this schedule runs on it.
    bool takes_any_window = false;
    /// Why no stage can run after its anchor, if none can.
    std::string_view ends_kernel = {};
    /// Why the group, which has no anchor yet, cannot run after the stage as its anchor.
    std::string_view (*obstacle_after)(const Fusion& fusion) = nullptr;
    /// Why the stage cannot run before the group's anchor.
    std::string_view (*obstacle_before)(const Fusion& fusion) = nullptr;

    /// The limit of its own that the group would break, for a schedule that has some.
    std::string_view (*broken_budget)(Group group, const Graph& graph, const DeviceLimits& limits) = nullptr;
    /// Sets `tile_width`, and whatever else of the group its launches and its lowering need.
    void (*choose_tile)(Group& group, const Graph& graph, const DeviceLimits& limits) = nullptr;
    Launches (*launches)(const Grid& grid) = nullptr;
    /// Defines the group's operators and entry points.
    void (*lower)(cloom::lower::Writer& out) = nullptr;
};

/// The widest tile for a long work-item. On a CPU, a few lines of it stay in the first cache. A GPU sets
/// private memory aside for every thread that it could run.
inline int serial_tile_width(const DeviceLimits& limits) {
    return limits.is_cpu ? 2048 : 32;
}

/// The `obstacle_before` of a schedule that computes point stages wherever its anchor samples them.
std::string_view sampling_obstacle(const Fusion& fusion);

}  // namespace cloom::plan
