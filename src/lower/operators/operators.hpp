#pragma once

#include "lower/operators/readers.hpp"

namespace cloom::lower {

/// How a schedule lets the operators of its group read images.
struct OperatorOptions {
    /// For each window and sampler. It may define more before it returns.
    std::function<Reader(int stage, int slot)> reader_for = {};
    /// The loop around the operators is vectorised, so a branch in one runs both its sides.
    bool runs_in_lanes = false;
    /// False if the schedule never calls the anchor's function, nor that of a slide after it.
    bool with_anchor = true;
};

/// Defines each stage's operator, with its types bound, and all that its body may use.
void define_operators(Writer& out, const OperatorOptions& options = {});

}  // namespace cloom::lower
