#pragma once

#include "plan/plan.hpp"

#include <optional>

// How a work-group computes a tile: its phases, which barriers part, and what each keeps in local memory.
namespace cloom::lower::tile {

using graph::Reach;

/// The work-items that a layout is made for. Any other number gives the same results.
inline constexpr int planned_items = 256;
/// Local memory is read and written in vectors of up to so many bytes.
inline constexpr int widest_vector = 16;

/// A larger share would leave room for too few work-groups.
inline std::uint64_t usable_local_memory(const DeviceLimits& limits) {
    return std::min<std::uint64_t>(limits.local_memory_bytes, 49152);
}

/// How a step gets at its windows.
enum class Method {
    none,
    registers,  ///< the function reads a copy of all that the block's windows cover
    pairs,      ///< a sorting network runs on that copy, two samples at a time
    declared,   ///< what the header says is worked out tap by tap for the whole block
    running,    ///< likewise, for a line of integers whose neighbouring windows share their middle
    ranked,     ///< likewise, for a median of integers, which is found bit by bit
    in_place,   ///< the function reads local memory, for one pixel at a time
};

Method method_of(const plan::Step& step, const graph::Graph& graph);

/// Steps that a work-item runs on a block of pixels, passing their values in registers.
struct Phase {
    std::vector<plan::Step> steps;
    Reach reach;
    /// The columns and rows of a block, and the blocks across and down the tile and its halo.
    Reach block, count;
    /// The columns left of the tile at which the first block starts.
    int margin = 0;
    /// Neighbouring work-items take blocks in so many rows, which spreads their reads over the banks.
    int stack = 1;
    /// In the order of the steps, so that the source does not depend on where in a graph the group stands.
    std::vector<int> written;
    /// Read at the position, from an earlier phase.
    std::vector<int> read;
    /// The border that its windows put around each value, which has room for one.
    std::map<int, Border> borders;

    bool writes(int value) const;
};

/// The rows in a block of a ranked step, as in ranks.cl.
inline constexpr int ranked_rows = 4;

/// Whether the call is a median that is best found bit by bit.
bool is_ranked(const graph::Call& call);

/// A ranked step keeps a word for each bit of each sample of a row, for each band of its rows.
struct BitPlanes {
    BitPlanes(const graph::Operand& window, const Phase& phase);

    int bits, samples, rows, bands;
};

/// A value in local memory.
struct Plane {
    /// In bytes: the start of the tile's first pixel, and the distance between rows.
    int origin = 0, pitch = 0;
    int pixel_bytes = 1;
};

struct Layout {
    std::vector<Phase> phases;
    std::map<int, Plane> planes;
    /// For each stage that has them: its weights that are not compiled in, or its `BitPlanes`.
    std::map<int, Plane> workspaces;
    int bytes = 0;
    /// Estimated instructions for each pixel of the tile, and how many of them its halo causes.
    double cost = 0, halo_cost = 0;
};

/// `group` has its steps and regions.
Layout lay_out(const plan::Group& group, const graph::Graph& graph, Reach tile);

/// The cheapest tile that fits the local memory, if any does.
std::optional<Reach> best_tile(const plan::Group& group, const graph::Graph& graph,
                               const DeviceLimits& limits);

}  // namespace cloom::lower::tile
