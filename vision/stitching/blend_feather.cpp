#include "stitching/internal/blending.hpp"

namespace cloom::composite {

/// Lays pictures on one RGB canvas, and fades each out towards its edge where they overlap. What none covers
/// is black. Unlike OpenCV's, it counts a picture's own sides as its edge, and rounds only once; OpenCV's is
/// darker, by up to a level for each picture over the sum of their weights.
/// @opencv detail::FeatherBlender
/// @types T = u8
/// @channels 4
/// @input pictures  RGBA pictures, as warp_projection gives them. Alpha says where each counts.
/// @table corners  A row for each: the x and y of its top left pixel.
/// @param sharpness default=0.02 range=1e-6..1  A picture's weight grows by this with each pixel from its edge, up to 1.
OP Image blend_feather(const Images& pictures, const ImageOrNumbers& corners, double sharpness) {
    return feathered(pieces_at(pictures, corners), sharpness, 3);
}

}  // namespace cloom::composite
