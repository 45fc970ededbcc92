#pragma once

#include "graph/graph.hpp"

#include <string_view>
#include <vector>

namespace cloom::plan {

struct Overlap {
    graph::Reach reach;
    /// A stage that no tile can compute by itself, and why; -1 if there is none.
    int obstacle = -1;
    std::string_view reason = {};
};

/// How far the wanted values read of those that are `tiled`, which has a flag for each value.
Overlap find_overlap(const graph::Graph& graph, const std::vector<bool>& tiled);

}  // namespace cloom::plan
