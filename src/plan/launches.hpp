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
};

struct Launches {
    std::array<Launch, 3> list;
    std::size_t count = 0;
    /// Memory for partial results.
    std::size_t scratch_bytes = 0;
};

/// How to run a group at the sizes that the graph has now.
Launches plan_launches(const Group& group, const Graph& graph, const DeviceLimits& limits);

}  // namespace cloom::plan
