#pragma once

#include "graph/call.hpp"

#include <string>

namespace cloom::graph {

/// The kind of memory that an image lies in.
enum class Holder : char {
    own,
    foreign,         ///< a caller's buffer, in which the rows start at an offset
    texture,         ///< a caller's OpenCL image, which only a copying stage reads or writes
    scaled_texture,  ///< the same, where kernels see integers as floats from 0 to 1
};

/// An image that a stage gives, or that is in memory already.
struct Value {
    Format format;
    /// The stage that gives it; -1 if it is in memory.
    int stage = -1;
    /// The caller asked for it.
    bool wanted = false;
    /// Each row starts at a multiple of `row_alignment`, and its padding is free to use.
    bool aligned = true;
    Holder holder = Holder::own;

    bool is_texture() const { return holder >= Holder::texture; }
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

    /// Whether the stage reads or writes an OpenCL image.
    bool has_texture(int stage) const {
        bool found = false;
        for (int slot = 0; slot < call(stage).slot_count(); ++slot)
            found = found || (value_at(stage, slot) >= 0 && values[value_at(stage, slot)].is_texture());
        return found;
    }

    /// Calls `visit(slot, value)` for each result of the stage.
    template <class Visit>
    void for_results(int stage, const Visit& visit) const {
        for (const int slot : call(stage).op->results) visit(slot, value_at(stage, slot));
    }
};

/// Adds to `key` all of a call that is compiled in.
void append_call(std::string& key, const Call& call);

/// Adds the sizes of its windows, and the numbers that set them, for a schedule that compiles those in too.
void append_windows(std::string& key, const Call& call);

/// Adds to `key` all that a plan depends on. Sizes and the numbers passed at launch are not part of it.
void append_topology(std::string& key, const Graph& graph);

}  // namespace cloom::graph
