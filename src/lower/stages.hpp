#pragma once

#include "lower/writer.hpp"

#include <functional>

namespace cloom::emit {

/// How a schedule gives operators their windows and samplers: a structure, and `at` for it.
struct Reader {
    std::string fields;
    /// Statements that `at(w, x, y)` runs first.
    std::vector<std::string> preamble;
    /// The sample at `x` and `y`, `lane` channels on from the one that the structure was made for.
    std::function<std::string(int lane)> sample;
    /// `at` takes `texture` before the structure. See `Writer::sampled_texture`.
    bool has_texture = false;
};

/// Defines each stage's operator, with its types bound. `reader_for` may define more before it returns.
void write_operators(Writer& out, const std::function<Reader(int stage, int slot)>& reader_for);

/// Where a schedule keeps things, at the position being computed.
struct Site {
    /// One sample of a value, to read or to assign.
    std::function<std::string(int value, int channel)> sample = {};
    /// The fields of the structure for a window or a sampler.
    std::function<std::string(int slot, int channel)> reader = {};
    std::string x;
    std::string y;
    /// The position is one sample of a run, whatever its channel.
    bool single_sample = false;
    /// The position is known to lie in the image.
    bool is_inside = true;
    /// For a stage that repeats: its run of columns, if there is a plainer way to say it than from `x`.
    std::string run = {};
};

/// Runs a stage at one position.
void write_call(Writer& out, int stage, const Site& site);

}  // namespace cloom::emit
