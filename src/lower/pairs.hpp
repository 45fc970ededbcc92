#pragma once

#include <functional>

#include "lower/writer.hpp"

namespace cloom::emit {

/// One row of a paired window, whose positions count samples.
struct PairedRow {
    int count;
    /// The pair of the input that lies so many samples right of position 0, and so many rows down.
    std::function<std::string(int right, int down)> input;
    std::function<std::string(int position)> result;
};

/// Writes what the stage's header declares, as straight code in which neighbours share what they can.
void write_paired(Writer& out, int stage, const PairedRow& row);

}  // namespace cloom::emit
