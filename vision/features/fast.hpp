#pragma once

#include "internal/marks.hpp"

namespace cloom::vision {

/// Photographs seldom have corners in more of their pixels.
inline constexpr double share_of_corners = 1.0 / 64;

/// Launches fast.cl's kernels for one more than FAST's score at each corner, and 0 elsewhere.
inline Array corner_contrasts(WholeKernel& node, const Image& src, Size size, int threshold,
                              bool peaks_only) {
    const Array contrasts = node.blank(Type::u8, size);
    const bool by_rows = limits_for(src).is_cpu;
    const Grid grid = by_rows ? work_groups(1, size.height, 1, size.width) : Grid(size, 17);
    node.define(by_rows ? "BY_ROWS=1" : "BY_ROWS=0");
    node.launch("rate_corners", grid, src, size, threshold, contrasts);
    if (!peaks_only) return contrasts;
    const Array peaks = node.blank(Type::u8, size);
    node.launch("keep_peaks", grid, contrasts, size, peaks);
    return peaks;
}

}  // namespace cloom::vision
