#pragma once

#include "lower/writer.hpp"

namespace cloom::lower {

/// Where a schedule keeps things, at the position being computed.
struct Site {
    /// One sample of a value, to read or to assign.
    std::function<Expr(int value, int channel)> sample = {};
    /// The fields of the `Reader` for a window or a sampler.
    std::function<Exprs(int slot, int channel)> reader = {};
    Expr x = {};
    Expr y = {};
    /// The position is one sample of a run, whatever its channel.
    bool single_sample = false;
    /// The position is known to lie in the image.
    bool is_inside = true;
    /// For a stage that repeats: its run of columns, if there is a plainer way to say it than from `x`.
    Expr run = {};
};

/// Runs a stage at one position.
void call_stage(Writer& out, int stage, const Site& site);

}  // namespace cloom::lower
