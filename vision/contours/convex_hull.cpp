#include "contours/internal/contours.hpp"

#include <algorithm>

namespace cloom::composite {

/// The corners of each contour's convex hull, as find_contours gives contours.
/// Unlike OpenCV's, the list may start at any of them.
/// @opencv convexHull
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @results points outlines
/// @columns points x y
/// @columns outlines start length next previous child parent
/// @input src  Rows that start with x and y.
/// @param clockwise default=false  As in OpenCV, that is with y pointing up, so the default is clockwise in a picture.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Images convex_hull(const Image& src, bool clockwise, const std::optional<Image>& contours) {
    return change_contours(src, contours, [=](Contour contour) {
        Points corners = hull_of(contour);
        if (clockwise) std::ranges::reverse(corners);
        return corners;
    });
}

}  // namespace cloom::composite
