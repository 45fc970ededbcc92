#pragma once

#include "graph/graph.hpp"

namespace cloom::plan {

/// For each stage, the number of the piece of a loop that it lies in, or 0. No kernel may hold two pieces.
std::vector<int> cut_loops(const graph::Graph& graph);

/// How many of its first stages to run, when a graph that is still growing has become too large. That is all
/// of them, unless it ends in a loop. Then enough whole turns stay behind to be a loop, wherever it stops.
int stages_to_run_early(const graph::Graph& graph);

}  // namespace cloom::plan
