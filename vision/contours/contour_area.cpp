#include "contours/internal/contours.hpp"

namespace cloom::composite {

/// The area inside each contour, as a column of f32.
/// @opencv contourArea
/// @columns return area
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @input src  Rows that start with x and y.
/// @param oriented default=false  Makes it negative for a contour that runs anticlockwise in the picture.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Image contour_area(const Image& src, bool oriented, const std::optional<Image>& contours) {
    return measure_contours(src, contours, Type::f32, 1, [=](Contour contour) {
        return std::vector{oriented ? signed_area(contour) : std::abs(signed_area(contour))};
    });
}

}  // namespace cloom::composite
