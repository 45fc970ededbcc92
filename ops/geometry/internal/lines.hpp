#pragma once

#include "geometry/internal/taps.hpp"

#include <optional>

namespace cloom::composite {

/// How the weighted sums of a resampling become samples.
struct Rounding {
    /// The sum is multiplied by `gain`. For integers, the result is rounded to even.
    double gain = 1;
    /// If `sum_bits` is not 0, the weights are whole and the sums down are of integers. So many bits are
    /// dropped from each row's sum and from each term, and so many are rounded off the sum, half up.
    int row_bits = 0;
    int term_bits = 0;
    int sum_bits = 0;
};

/// What lies outside the source.
struct Edges {
    Border border = Border::replicate;
    /// Before the first row and column, the source is mirrored whatever the border.
    bool mirrors_start = false;
};

/// Resamples along the rows and then down the columns, in one kernel that works in a CPU's vectors or in a
/// GPU's local memory. It gives nothing where a gather is the better way: in bands, if few of the source's
/// pixels are read, or on a GPU if few taps are shared.
std::optional<Image> resample_in_lines(const Image& src, const Taps& across, const Taps& down,
                                       const Rounding& rounding = {}, const Edges& edges = {});

}  // namespace cloom::composite
