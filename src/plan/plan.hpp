#pragma once

#include "base/device_limits.hpp"
#include "graph/graph.hpp"

#include <map>
#include <string_view>

namespace cloom::plan {

using graph::Graph;
using graph::Reach;

struct Schedule;

std::string_view name_of(const Schedule* schedule);

/// One thing that a patch or a strip does for each row.
struct Step {
    enum class Kind { load, compute, store };
    Kind kind = Kind::compute;
    /// The stage that it computes, or the value that it loads or stores.
    int subject = 0;
    /// How far past the tile it works. It also runs `reach.y` rows ahead of the stores.
    Reach reach = {};
    /// It works out what its header declares, for two samples at once, and never calls the function.
    bool paired = false;
};

/// The part of a value that a patch or a strip keeps.
struct Region {
    Reach reach;
    /// Rows kept, the newest included.
    int depth = 1;
    /// A register holds two samples: one from each half of the tile.
    bool paired = false;
};

/// The stages that become one kernel.
struct Group {
    const Schedule* schedule = nullptr;
    /// Work-items are few and long, as a CPU likes them.
    bool serial = false;
    /// It reports a read past a radius or outside a table.
    bool checked = false;
    /// It runs on a slice of rows at a time, with buffers that hold only some rows.
    bool banded = false;
    /// Each after those that it reads.
    std::vector<int> stages;
    /// The stage that the schedule was chosen for, such as a reduction; -1 among points and small windows.
    int anchor = -1;
    /// The stages that run wherever the anchor samples, not at the position being computed.
    std::vector<int> sampled;

    /// The values that it reads from memory and writes to it.
    std::vector<int> inputs;
    std::vector<int> outputs;
    /// The values that no later kernel reads.
    std::vector<int> last_uses;

    std::vector<Step> steps;
    std::map<int, Region> regions;
    /// Pixels of a row that one work-item computes, or one work-group of a tile.
    int tile_width = 1;
    /// For a tile that a whole work-group computes, its rows.
    int tile_height = 1;
    /// Rows that a patch computes in one turn of its loop for rows that need no border; 0 if it has no such
    /// loop.
    int rows_at_once = 0;
    /// Rows over which the neighbouring work-items of a gather spread.
    int stack = 1;
    /// Neighbours whose windows a slide combines together.
    int block = 1;
    /// The kernel takes a row for one channel of samples, as a slide down the columns may.
    bool flat = false;

    std::string_view split_reason;

    bool is_stencil() const { return anchor < 0; }
    /// The stage whose positions the work-items cover.
    int leader() const { return is_stencil() ? stages.back() : anchor; }
    Reach reach() const;
    std::int64_t columns_of(const Shape& shape) const { return shape.width * (flat ? shape.channels : 1); }
};

struct Options {
    bool fuse = true;
    /// Use strips and long work-items. See `prefers_serial`.
    bool serial = false;
    /// Use tiles in local memory. See `prefers_tiles`.
    bool tiles = false;
    /// Give each stage a kernel of its own, which reports reads that the operator may not make.
    bool check = false;
    /// Some image is too large for one buffer.
    bool banded = false;
};

/// What `Options::serial` should be. It is true on a CPU, but tests can ask for either on any device.
bool prefers_serial(const DeviceLimits& limits);

/// Likewise for `Options::tiles`, which is true on a GPU whose local memory is worth using.
bool prefers_tiles(const DeviceLimits& limits);

/// Adds to `key` all that the plan for a graph depends on. Of the images' sizes, that is only which schedules
/// they suit.
void append_plan_key(std::string& key, const Graph& graph, const DeviceLimits& limits,
                     const Options& options);

/// The kernels for a graph, in the order in which they run.
std::vector<Group> make_plan(const Graph& graph, const DeviceLimits& limits, const Options& options);

}  // namespace cloom::plan
