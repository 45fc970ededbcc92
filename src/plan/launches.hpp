#pragma once

#include "plan/plan.hpp"

#include <array>

namespace cloom::plan {

/// One run of a kernel, over each image of a batch.
struct Launch {
    /// 0 for the group's own kernel, 1 for the one that folds a reduction's partial results.
    int entry = 0;
    /// Work-items that have work, for each image.
    int items = 0;
    /// Rows in a tile; when folding, the partial results to fold.
    int rows = 1;
    /// The work-group size, unless the built kernel allows less.
    std::size_t group_size = 1;
    /// The most work-items to queue as one command, so that none runs long enough for a watchdog to fire.
    std::size_t piece = SIZE_MAX;
};

struct Launches {
    std::array<Launch, 3> list;
    std::size_t count = 0;
    /// Memory for partial results.
    std::size_t scratch_bytes = 0;
};

/// How to run a group at the sizes that the graph has now. `slice_rows` is for a group that is banded.
Launches plan_launches(const Group& group, const Graph& graph, const DeviceLimits& limits,
                       std::int64_t slice_rows = 0);

}  // namespace cloom::plan
