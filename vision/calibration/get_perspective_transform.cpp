#include "calibration/internal/fitting.hpp"

namespace cloom::composite {

/// The matrix for warp_perspective that takes four points to four others: 3 rows of 3, in f64.
/// @opencv getPerspectiveTransform
/// @types T = f32 f64 i32 i64
/// @input src  Rows that start with x and y.
/// @table to  Where they go.
OP Image get_perspective_transform(const Image& src, const ImageOrNumbers& to) {
    return fitted(src, to, Motion::homography, {}, true).front();
}

}  // namespace cloom::composite
