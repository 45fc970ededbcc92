#include "contours/internal/contours.hpp"

namespace cloom::composite {

/// The length of each contour, as a column of f32.
/// @opencv arcLength
/// @bound always relative=1e-6  OpenCV rounds the length of each side to f32.
/// @columns return length
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @input src  Rows that start with x and y.
/// @param closed default=true  Counts the side from the last point to the first.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Image arc_length(const Image& src, bool closed, const std::optional<Image>& contours) {
    return measure_contours(src, contours, Type::f32, 1,
                            [=](Contour contour) { return std::vector{length_along(contour, closed)}; });
}

}  // namespace cloom::composite
