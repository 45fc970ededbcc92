#pragma once

#include "fourier/internal/passes.hpp"

#include <cloom/fourier.hpp>

// Transforms of a whole image: a pass along the rows, and one down the columns unless it is by rows alone.
namespace cloom::composite {

struct FftOptions {
    bool is_by_rows = false;
    /// Divides the result by the number of pixels that one transform has.
    bool is_scaled = false;
    /// That of a real image's spectrum. An inverse reads the left half of a full one as a plain one.
    SpectrumLayout layout = SpectrumLayout::plain;
};

/// The spectrum of a real image that is padded with zeros to `size`.
Image real_spectrum(const Image& src, Size size, FftOptions options = {});

/// The first `kept` columns and rows of the real image of `size` that has this spectrum, or this half of one.
Image from_real_spectrum(const Image& spectrum, Size size, Size kept, FftOptions options = {});

Image complex_transform(const Image& src, bool is_inverse, FftOptions options);

Image cosine_transform(const Image& src, bool is_inverse, bool is_by_rows);

}  // namespace cloom::composite
