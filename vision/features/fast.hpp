#pragma once

#include "parts/lists.hpp"

namespace cloom::vision {

/// One more than FAST's score at each corner, and 0 elsewhere.
inline Image corner_contrasts(const Kernels& fast, const Image& src, Size size, int threshold,
                              bool peaks_only) {
    Image contrasts = fast.blank(Type::u8, size);
    fast.run("rate_corners", {size, 17}, src, size, threshold, contrasts);
    if (!peaks_only) return contrasts;
    Image peaks = fast.blank(Type::u8, size);
    fast.run("keep_peaks", {size, 9}, contrasts, size, peaks);
    return peaks;
}

}  // namespace cloom::vision
