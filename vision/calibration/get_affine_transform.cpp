#include "calibration/internal/fitting.hpp"

namespace cloom::composite {

/// The matrix for warp_affine that takes three points to three others: 2 rows of 3, in f64.
/// @opencv getAffineTransform
/// @types T = f32 f64 i32 i64
/// @input src  Rows that start with x and y.
/// @table to  Where they go.
OP Image get_affine_transform(const Image& src, const ImageOrNumbers& to) {
    return fitted(src, to, Motion::affine, {}, true).front();
}

}  // namespace cloom::composite
