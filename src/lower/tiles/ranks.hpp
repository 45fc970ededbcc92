#pragma once

#include "lower/tiles/declared.hpp"

// Medians of large windows, from a plane of words for each bit; see ranks.cl.
namespace cloom::lower::tile {

/// Fills the stage's words from its window's plane, with the help of all work-items.
void split_into_bits(Writer& out, int stage, const Layout& layout, const Phase& phase);

/// Fills `results` with the block's samples, row by row.
void compute_ranked(Writer& out, int stage, const Block& block, const Expr& results);

}  // namespace cloom::lower::tile
