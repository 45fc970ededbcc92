#include "contours/internal/contours.hpp"

#include <algorithm>
#include <numbers>

namespace cloom::composite {
namespace {

/// One of its sides lies along a side of the hull. As that side goes round, so do the three corners that the
/// other sides touch.
std::vector<double> smallest_rectangle(Contour contour) {
    const Points hull = hull_of(contour);
    const auto corner = [&](std::size_t i) { return hull[i % hull.size()]; };
    Point centre = corner(0), sides{0, 0}, direction{1, 0};
    double least = HUGE_VAL;
    std::size_t ahead = 0, opposite = 0, behind = 0;
    for (std::size_t i = 0; i < hull.size() && hull.size() > 1; ++i) {
        const Point side = corner(i + 1) - corner(i), normal{-side.y, side.x};
        const auto reach = [&](std::size_t& at, std::size_t from, Point way) {
            at = std::max(at, from);
            while (at < i + hull.size() && dot(corner(at + 1) - corner(at), way) > 0) ++at;
            return dot(corner(at) - corner(i), way) / dot(way, way);
        };
        const double front = reach(ahead, i + 1, side), depth = reach(opposite, ahead, normal);
        const double back = reach(behind, opposite, side * -1);
        const double area = (front + back) * depth * dot(side, side);
        if (area >= least) continue;
        least = area;
        centre = corner(i) + side * ((front - back) / 2) + normal * (depth / 2);
        sides = Point{front + back, depth} * norm_of(side);
        direction = side;
    }
    while (direction.x < 0 || direction.y >= 0) {
        direction = {direction.y, -direction.x};
        std::swap(sides.x, sides.y);
    }
    return {centre.x, centre.y, sides.x, sides.y,
            std::atan2(direction.y, direction.x) * (180 / std::numbers::pi)};
}

}  // namespace

/// The smallest rectangle at any angle around each contour: rows of its centre's x and y, its width, its
/// height and the angle of its width, in f32. The angle is in degrees, clockwise, from -90 up to 0.
/// @opencv minAreaRect
/// @bound always relative=1e-5 tie=1e-5  Of rectangles whose areas differ by that share, it may give the other.
/// @columns return x y width height angle
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @input src  Rows that start with x and y.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Image min_area_rect(const Image& src, const std::optional<Image>& contours) {
    return measure_contours(src, contours, Type::f32, 5, smallest_rectangle);
}

}  // namespace cloom::composite
