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
    /// Rows in a tile.
    int rows = 1;
    /// The work-group size, unless the built kernel allows less.
    std::size_t group_size = 1;
    /// The most work-items to queue as one command, so that none runs long enough for a watchdog to fire.
    std::size_t piece = SIZE_MAX;
    /// For each image, the partial results of a reduction that it folds, or the counts that it gathers.
    int folded = 0;
};

struct Launches {
    std::array<Launch, 3> list;
    std::size_t count = 0;
    /// Memory for partial results.
    std::size_t scratch_bytes = 0;

    /// The work-group that ends last completes the result, so nothing need clear it before or fold it after.
    bool ends_in_one() const { return list[0].folded > 0; }
};

/// The positions that a group is launched over: a whole batch, or a slice of one image.
struct Grid {
    const Group& group;
    const Graph& graph;
    const DeviceLimits& limits;
    /// The call of the group's leader.
    const graph::Call& call;
    std::int64_t height = 0;
    std::int64_t tiles_across = 0;
    /// The number of tiles in all its images, if each tile were one row tall.
    std::int64_t tile_rows = 0;
    std::size_t group_size = 1;

    /// A work-item for each tile of so many rows.
    Launches in_tiles(std::int64_t rows) const;
    /// The rows in a CPU's tile, which must compute `reach` more rows above and below.
    std::int64_t serial_rows(int reach) const;
    /// The most rows in a tile with which each compute unit of a GPU still has enough work-items.
    std::int64_t rows_while_busy() const;
};

/// How to run a group at the sizes that the graph has now. `slice_rows` is for a group that is banded.
Launches plan_launches(const Group& group, const Graph& graph, const DeviceLimits& limits,
                       std::int64_t slice_rows = 0);

}  // namespace cloom::plan
