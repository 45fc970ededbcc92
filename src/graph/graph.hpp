#pragma once

#include "graph/call.hpp"

#include <string>

namespace cloom::graph {

/// An image that a stage gives, or that is in memory already.
struct Value {
    Format format;
    /// The stage that gives it; -1 if it is in memory.
    int stage = -1;
    /// The caller asked for it.
    bool wanted = false;
    /// Each row starts at a multiple of `row_alignment`, and its padding may be read.
    bool aligned = true;
};

inline constexpr int row_alignment = 16;

struct Stage {
    const Call* call = nullptr;
    /// Where its slots start in `Graph::links`.
    int first_link = 0;
};

/// Work to be done, with every stage after those that it reads. Flat, so that it can be refilled without
/// allocating.
struct Graph {
    std::vector<Value> values;
    std::vector<Stage> stages;
    /// The value in each slot of each stage; -1 for a slot that holds none.
    std::vector<int> links;

    int stage_count() const { return static_cast<int>(stages.size()); }
    const Call& call(int stage) const { return *stages[stage].call; }
    int value_at(int stage, int slot) const { return links[stages[stage].first_link + slot]; }

    /// Calls `visit(slot, value)` for each image or table that the stage reads.
    template <class Visit>
    void for_inputs(int stage, const Visit& visit) const {
        for (int slot = 0; slot < call(stage).slot_count(); ++slot) {
            if (call(stage).takes_image(slot)) visit(slot, value_at(stage, slot));
        }
    }

    /// Calls `visit(slot, value)` for each result of the stage.
    template <class Visit>
    void for_results(int stage, const Visit& visit) const {
        for (const int slot : call(stage).op->results) visit(slot, value_at(stage, slot));
    }
};

/// Adds to `key` all that a plan depends on. Sizes and the numbers passed at launch are not part of it.
void append_topology(std::string& key, const Graph& graph);

}  // namespace cloom::graph
