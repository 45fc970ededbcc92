#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::composite {

/// The direction of motion at each pixel of a motion history, in degrees. The mask is 1 where that is valid,
/// and else both are 0.
/// @opencv motempl::calcMotionGradient
/// @bound always relative=1e-4  The mask is exact.
/// @types T = f32
/// @channels 1
/// @results mask orientation
/// @param delta1 range=0..  A direction is valid where the times in the window differ by an amount between this and delta2.
/// @param delta2 range=0..  The other bound.
/// @param aperture_size default=3 range=3..7 parity=odd  The side of the window.
OP Images calc_motion_gradient(const Image& src, double delta1, double delta2, int aperture_size) {
    const auto slope = [&](int across) {
        return cloom::sobel(src, across, 1 - across, aperture_size, 1, 0, Type::f32, Border::replicate);
    };
    const Image dx = slope(1), dy = slope(0);
    const auto [mask, orientation] =
        primitive::valid_direction(dx, dy, cloom::phase(dx, dy, true), cloom::erode(src, aperture_size),
                                   cloom::dilate(src, aperture_size), 1e-4 * aperture_size * aperture_size,
                                   std::min(delta1, delta2), std::max(delta1, delta2));
    return {mask, orientation};
}

}  // namespace cloom::composite
