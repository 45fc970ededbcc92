#include "stitching/internal/blending.hpp"

namespace cloom::composite {

/// Lays pictures on one RGB canvas. Where they meet, it mixes fine detail over a short way and brightness
/// over a long one, so that no seam shows. What none covers is black.
/// @opencv detail::MultiBandBlender
/// @bound always within=8 share=0.005 farthest=24  OpenCV works in whole numbers, and pads the canvas.
/// @types T = u8
/// @channels 4
/// @input pictures  RGBA pictures, as warp_projection gives them. Alpha says where each counts.
/// @table corners  A row for each: the x and y of its top left pixel.
/// @param bands default=5 range=0..15  The levels of the pyramid. Brightness is mixed over about 2^bands pixels each way.
OP Image blend_multi_band(const Images& pictures, const ImageOrNumbers& corners, int bands) {
    return blended_in_bands(pieces_at(pictures, corners), bands, std::nullopt, 3);
}

}  // namespace cloom::composite
