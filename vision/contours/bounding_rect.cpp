#include "contours/internal/contours.hpp"

#include <algorithm>

namespace cloom::composite {

/// The smallest upright rectangle of pixels around each contour: rows of left, top, width and height, in i32.
/// @opencv boundingRect
/// @columns return left top width height
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @input src  Rows that start with x and y.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Image bounding_rect(const Image& src, const std::optional<Image>& contours) {
    return measure_contours(src, contours, Type::i32, 4, [](Contour contour) {
        const auto [left, right] = std::ranges::minmax(contour, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(contour, {}, &Point::y);
        const double x = std::floor(left.x), y = std::floor(top.y);
        return std::vector{x, y, std::floor(right.x) - x + 1, std::floor(bottom.y) - y + 1};
    });
}

}  // namespace cloom::composite
