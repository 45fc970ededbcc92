#pragma once

#include "lower/writer.hpp"

// Windows that work on two 16-bit samples in each 32-bit register.
namespace cloom::lower {

/// Marks the steps and the regions of a group that are `paired`.
void choose_pairs(plan::Group& group, const graph::Graph& graph, const Tuning& tuning);

/// One row of a paired window, whose positions count samples.
struct PairedRow {
    int count;
    /// The pair of the input that lies so many samples right of position 0, and so many rows down.
    std::function<Expr(int right, int down)> input;
    Expr results;
};

/// Computes what the stage's header declares, as straight code in which neighbours share what they can.
void compute_paired(Writer& out, int stage, const PairedRow& row);

}  // namespace cloom::lower
