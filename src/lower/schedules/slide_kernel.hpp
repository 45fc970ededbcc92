#pragma once

#include "lower/writer.hpp"

namespace cloom::lower::slide {

/// On a GPU, each work-item of a median has a histogram in local memory, of 256 counts of 16 bits.
inline constexpr int histogram_words = 128, most_histograms = 32;
/// A CPU finds the medians of windows with such sides by bisection. A sorting network is faster for smaller
/// ones, and histograms for large windows of bytes.
inline constexpr int smallest_bisected = 7, largest_bisected = graph::long_slide - 1;

/// The work-items in a median's work-group. They take half of the local memory at most.
int histograms_in(const DeviceLimits& limits);

/// The anchor or, in a box, the stage after it that sums down the columns.
int last_slide(const plan::Group& group, const graph::Graph& graph);

/// Writes the kernel of a group that slide.cpp has planned.
void lower_slide(Writer& out);

}  // namespace cloom::lower::slide
