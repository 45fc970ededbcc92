#pragma once

#include "stitching/internal/camera.hpp"

namespace cloom::vision {

/// Pixels of a surface.
struct Region {
    int left, top, width, height;

    int right() const { return left + width; }
    int bottom() const { return top + height; }
    Size size() const { return {width, height}; }
};

/// The smallest that holds them all. Throws if no picture could be that large.
Region union_of(const std::vector<Region>& regions);

/// What a panorama is drawn on. Its coordinates are OpenCV's.
class Surface {
public:
    /// `scale` is its radius in pixels.
    Surface(Projection projection, double scale) : projection_(projection), scale_(scale) {}

    /// What a picture covers. Throws if that has no end, or is too large.
    Region region_of(const Camera& camera, Size size) const;

    /// A region as a camera saw it, in RGBA. Alpha is 255 inside the picture, and 0 outside, where the
    /// colours are a reflection.
    Image warped(const Image& picture, const Camera& camera, const Region& region) const;

private:
    Point place_of(Ray ray) const;

    Projection projection_;
    double scale_;
};

}  // namespace cloom::vision
