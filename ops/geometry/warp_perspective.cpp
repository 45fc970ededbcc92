#include "geometry/internal/warps.hpp"

namespace cloom::composite {

/// Moves the pixels by a homography.
/// @opencv warpPerspective
/// @bound interpolation=linear,cubic within=1 relative=3e-4  Coordinates are f32, and OpenCV's own depend on the processor's multiply-add.
/// @bound interpolation=lanczos4 within=3 relative=1e-2  OpenCV's weights come from a table.
/// @bound always share=0.002 tie=0.002  A coordinate so many pixels from a tie may round to the next pixel, or to the next 32nd of one where OpenCV rounds so.
/// @bound doubles=no share=0.02 tie=0.002  Likewise.
/// @types T = u8 u16 i16 f16 f32 f64
/// @sampler src border=constant
/// @param m  The matrix, in 3 rows of 3, or one for each image of the batch. It may be on the device; one there that has no inverse gives only the border.
/// @param dsize default=auto range=1..16777216  The result's size; the input's unless you say.
/// @param interpolation default=linear values=nearest,linear,cubic,area,lanczos4,linear_exact,nearest_exact,lanczos  nearest, linear, cubic or lanczos4.
/// @param inverse_map default=false  The matrix takes the result's places to the input's.
OP Image warp_perspective(const Image& src, const ImageOrNumbers& m, std::optional<Size> dsize,
                          Interpolation interpolation, bool inverse_map, Border border, double border_value) {
    return warp(src, m, 3, dsize, inverse_map, {interpolation, border, border_value});
}

}  // namespace cloom::composite
