#pragma once

#include "plan/plan.hpp"

namespace cloom::plan {

/// The rows of one image from `first` up to `last`, itself left out.
struct Rows {
    std::int64_t first = 0;
    std::int64_t last = 0;

    std::int64_t count() const { return last - first; }
};

/// The rows of an input that the group reads for a slice of its own. They run past the image's edge, and go
/// on from the other, only for a wrapped border.
Rows rows_read(const Group& group, const Graph& graph, int input, Rows slice);

/// Whether the input is read anywhere, and must lie in one buffer.
bool is_needed_whole(const Group& group, const Graph& graph, int input);

}  // namespace cloom::plan
