#pragma once

#include "record/steps/step.hpp"

namespace cloom::exec {

/// How an array lies in its buffer.
struct Layout {
    std::size_t pitch = 0;
    /// For each image.
    std::int64_t rows = 0;
    /// Where its counts lie in `ListCounts`; -1 if all its rows are in use.
    int counter = -1;

    bool operator==(const Layout&) const = default;
};

/// Where a routine's array is while its kernels run.
struct Placement {
    Layout layout;
    /// Null for an array that only fused steps hold.
    const runtime::Buffer* buffer = nullptr;
    /// Owns the buffer, unless that is an input's or a result's own.
    runtime::Buffer temporary;
};

/// Gives each array of the group's routine its memory and its first content.
void place_arrays(std::vector<Placement>& placements, const plan::Group& group, Run& run);

/// Queues the copy of each result that was written with no gaps into its padded rows.
void unpack_results(const std::vector<Placement>& placements, const plan::Group& group, Run& run);

double resolve(const graph::Length& length, const std::vector<Placement>& placements);

}  // namespace cloom::exec
