#pragma once

#include "base/samples.hpp"
#include "primitives.hpp"

#include <vector>

// Weighted sums of windows. On integers with whole weights they are exact, in the narrowest type that is sure
// to hold them.
namespace cloom::composite {

using Weights = std::vector<double>;

struct Filtering {
    Border border;
    double border_value;
    /// False for weights that follow a slider: they go to the device as a table, so that they cause no build.
    bool compiled_in = true;
    /// How many such sums the result's type must be able to add up.
    int headroom = 1;
    Size anchor = -1;
    /// Sums in floats, whatever the input.
    bool in_floats = false;
};

/// The anchor, with the centre in place of -1. Throws if it lies outside the window.
Size anchor_in(Size ksize, Size anchor);

/// The size of the window that a parameter's rows of numbers make.
Size window_of(const char* name, const Shape& shape);
Size window_of(const char* name, const List& rows);

/// Whether a user's weights must be summed in integers for an exact result. If not, f32 serves whole weights
/// and others alike, so that new weights cause no build. `down` is for a second pass.
bool needs_integers(Type input, Type result, const Weights& across, const Weights& down = {1});

/// The image as `Filtering::in_floats` takes it. Samples that an f32 holds need no pass of their own.
Image for_float_sums(const Image& src);

/// The image in the narrower of f32 and f64 that holds every sample.
Image in_floats(const Image& src);

Image box_sum(const Image& src, Size ksize, const Filtering& how);

Image weighted_sum(const Image& src, const Weights& weights, Size ksize, const Filtering& how);

/// Rows first, then columns, with the border of one window over both.
Image separable_sum(const Image& src, const Weights& across, const Weights& down, const Filtering& how);

/// Sobel's weights along one axis: `order` differences, and smoothing for the rest of `ksize`.
Weights derivative_weights(int order, int ksize);

}  // namespace cloom::composite
