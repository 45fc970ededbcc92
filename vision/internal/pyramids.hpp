#pragma once

#include "internal/pictures.hpp"

namespace cloom::vision {

/// Blends pictures on a canvas, band by band of their Laplacian pyramids.
class PyramidBlender {
public:
    /// `source` has the caller's own kernels. No picture may be larger than `largest`.
    PyramidBlender(const Image& like, std::string_view source, Size canvas, Size largest, int bands);

    /// Adds what the caller's kernel has just written to `layer`: three colours and a weight for each pixel.
    /// The corner is a multiple of 2^bands.
    void add(Size size, Size corner);

    /// The result in f32, with the first 1 or 3 colours.
    Image finish(int channels);

    WholeKernel node;
    Array layer;

private:
    Size size_;
    /// The levels of one picture, and of the canvas.
    std::vector<Array> levels_, canvas_;
};

}  // namespace cloom::vision
