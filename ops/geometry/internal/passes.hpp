#pragma once

#include "detail/routines.hpp"
#include "geometry/internal/taps.hpp"
#include "primitives.hpp"

// Resampling along the rows, and then down the columns. The sums are those of `resample`, in its order.
namespace cloom::composite {

/// A CPU loads scattered samples one by one, but those of the second pass in whole vectors. That pays if it
/// saves half of the scattered loads.
inline bool suits_two_passes(const Image& src, const Taps& down) {
    return detail::is_on_a_cpu(src) && 2 * src.shape().height <= std::ssize(down.weights.numbers);
}

inline Image along_rows(const Image& src, const Taps& across) {
    const Size size{static_cast<int>(across.first.numbers.size()), static_cast<int>(src.shape().height)};
    return primitive::resample_across(src, across.first, across.weights, across.count, size);
}

/// `nudge` is added before rounding.
inline Image in_two_passes(const Image& src, const Taps& across, const Taps& down, double nudge = 0) {
    const Size size{static_cast<int>(across.first.numbers.size()),
                    static_cast<int>(down.first.numbers.size())};
    return primitive::resample_down(along_rows(src, across), down.first, down.weights, down.count, nudge,
                                    size, src.type());
}

}  // namespace cloom::composite
