#pragma once

#include "lower/tiles/planes.hpp"

// Sums and extremes whose header says what they are. The function is never called.
namespace cloom::lower::tile {

/// A block of a phase, by its first column and row in the tile.
struct Block {
    const Layout& layout;
    const Phase& phase;
    Expr column, row;
};

/// Copies the stage's weights to local memory, with the help of all work-items.
void share_weights(Writer& out, int stage, const Plane& plane);

/// Fills `results` with the block's samples, row by row.
void compute_declared(Writer& out, const plan::Step& step, const Block& block, const Expr& results);

}  // namespace cloom::lower::tile
