#pragma once

#include "lower/operators/calls.hpp"

namespace cloom::lower::reduce {

inline constexpr int chunk_length = 256;
/// So many of a GPU's work-items run in step, and should read neighbouring tiles.
inline constexpr int team_size = 32;

/// What a kernel does as it walks over its tiles.
struct Visitor {
    /// Gets the anchor's results at each position, and its place in the tile.
    std::function<void(const Site& site, const Expr& place)> position;
    ir::Builder::Body tile_start = [] {};
    ir::Builder::Body tile_end = [] {};
    /// If it is set, a CPU goes through a tile in chunks. `position` then only notes each result at its place
    /// in the chunk, which leaves that loop free to run in lanes, and this takes so many of them.
    std::function<void(const Expr& count)> chunk_end = {};
    /// For a CPU's loop over positions.
    ir::Hint hint = {};
    /// Each team takes one stretch of the image, where otherwise each work-item takes every `items`-th tile.
    bool in_stretches = false;
    /// It gets short code rather than fast code.
    bool is_rare = false;
};

/// Computes the group at each position of the work-item's tiles.
void walk(Writer& out, const Visitor& visitor);

/// A second command costs more than a small reduction does. So where the device allows it, the work-group
/// that ends last completes the result.
bool may_end_in_one(const plan::Group& group, const DeviceLimits& limits);

/// Runs `body` in that work-group, if the launch has anything `folded`. `arrivals` points at the image's own
/// word of zeros.
void in_the_last_group(Writer& out, const Expr& folded, const Expr& arrivals, const ir::Builder::Body& body);

/// The counts of a histogram that a work-group keeps in local memory.
int local_counts(const plan::Group& group, const DeviceLimits& limits);

/// On a GPU, the work-items whose totals are combined in local memory. It is a power of two.
int crew_size(const graph::Call& call, const DeviceLimits& limits);

/// The most bytes in the totals of one work-item.
std::size_t partial_bytes(const graph::Call& call);

/// The kernels for sums and extremes, and the one for a histogram.
void lower_totals(Writer& out);
void lower_counts(Writer& out);

}  // namespace cloom::lower::reduce
