#pragma once

#include "lower/schedules/slide_window.hpp"

namespace cloom::lower::slide {

/// On a CPU, fills `totals` for the tile's part of row `y`, a few taps at a time.
void combine_taps(const SlidingWindow& window, const Expr& y, const Expr& totals);

}  // namespace cloom::lower::slide
