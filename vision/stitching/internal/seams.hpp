#pragma once

#include "stitching/internal/surface.hpp"

// The work that is done on small copies of the warped pictures, on the host.
namespace cloom::vision {

struct Thumbnail {
    using Pixel = std::array<std::uint8_t, 4>;

    /// On a canvas that starts at 0.
    Region region;
    std::vector<Pixel> pixels;

    /// Null where the picture does not reach.
    const Pixel* at(int x, int y) const {
        if (x < region.left || y < region.top || x >= region.right() || y >= region.bottom()) return nullptr;
        const Pixel& pixel =
            pixels[static_cast<std::size_t>(y - region.top) * region.width + x - region.left];
        return pixel[3] != 0 ? &pixel : nullptr;
    }
};

/// Brown and Lowe's gains: near 1, and such that the pictures are equally bright where they overlap.
std::vector<double> gains_for(const std::vector<Thumbnail>& pictures);

/// For each pixel of the canvas, the picture that it takes. They meet where they differ least, and not near
/// their edges.
std::vector<std::uint8_t> owners_for(const std::vector<Thumbnail>& pictures, const std::vector<double>& gains,
                                     Size canvas);

}  // namespace cloom::vision
