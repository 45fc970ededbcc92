#include "contours/internal/contours.hpp"

#include <utility>

namespace cloom::composite {
namespace {

/// The first and the last index of a part of a contour. They may run on past its end, and round again.
using Stretch = std::pair<std::size_t, std::size_t>;

double squared_distance(Point point, Point from, Point to) {
    const Point side = to - from, way = point - from;
    if (dot(way, side) <= 0) return dot(way, way);
    if (dot(way, side) >= dot(side, side)) return dot(point - to, point - to);
    return std::pow(cross(way, side), 2) / dot(side, side);
}

/// The point inside a stretch that lies farthest from the line between its ends, and its squared distance.
std::pair<std::size_t, double> farthest_in(Contour contour, Stretch stretch) {
    const Point from = contour[stretch.first % contour.size()], to = contour[stretch.second % contour.size()];
    std::pair farthest{stretch.first, 0.0};
    for (std::size_t i = stretch.first + 1, at = i % contour.size(); i < stretch.second; ++i) {
        const double distance = squared_distance(contour[at], from, to);
        if (distance > farthest.second) farthest = {i, distance};
        if (++at == contour.size()) at = 0;
    }
    return farthest;
}

/// `limit` is a squared distance.
Points simplified(Contour contour, double limit, bool is_closed) {
    const std::size_t count = contour.size();
    const bool is_loop = is_closed || contour.front() == contour.back();
    std::size_t start = 0;
    // A loop is first cut at two points that are far apart.
    for (int hop = 0; hop < 2 && is_closed; ++hop)
        start = farthest_in(contour, {start, start + count}).first % count;
    Points corners;
    for (std::vector<Stretch> waiting{{start, start + count - (is_loop ? 0 : 1)}}; !waiting.empty();) {
        const Stretch stretch = waiting.back();
        waiting.pop_back();
        if (const auto [index, distance] = farthest_in(contour, stretch); distance > limit)
            waiting.insert(waiting.end(), {{index, stretch.second}, {stretch.first, index}});
        else
            corners.push_back(contour[stretch.first % count]);
    }
    if (!is_loop) corners.push_back(contour.back());
    return corners;
}

/// As OpenCV does, it drops the corners that nearly lie on a slanting line, but never two in a row.
Points without_flat_corners(const Points& corners, double limit, bool is_closed) {
    Points kept;
    std::size_t left = corners.size();
    bool has_dropped = false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const bool is_last = i + 1 == corners.size(), is_end = !is_closed && (i == 0 || is_last);
        if (!std::exchange(has_dropped, false) && !is_end && left > 2) {
            const Point before = kept.empty() ? corners.back() : kept.back(),
                        after = is_last ? kept.front() : corners[i + 1];
            const Point side = after - before, way = corners[i] - before;
            has_dropped = side.x != 0 && side.y != 0 && dot(way, after - corners[i]) >= 0 &&
                          std::pow(cross(way, side), 2) <= 0.5 * limit * dot(side, side);
        }
        if (has_dropped)
            --left;
        else
            kept.push_back(corners[i]);
    }
    return kept;
}

}  // namespace

/// Each contour with fewer corners, by Douglas and Peucker's method, as find_contours gives contours.
/// @opencv approxPolyDP
/// @types T = f32 f64 i32 i64
/// @types U = i32 i64
/// @results points outlines
/// @columns points x y
/// @columns outlines start length next previous child parent
/// @input src  Rows that start with x and y.
/// @param epsilon range=0..1e30  How far the result may lie from the contour.
/// @param closed default=true  The last point joins the first.
/// @param relative default=false  epsilon is a share of each contour's length, such as 0.02.
/// @input contours default=auto type=U  Rows that start with a contour's first row in src and its length, as find_contours gives them. Without it, all points are one contour.
OP Images approx_poly_dp(const Image& src, double epsilon, bool closed, bool relative,
                         const std::optional<Image>& contours) {
    return change_contours(src, contours, [=](Contour contour) {
        const double limit = std::pow(relative ? epsilon * length_along(contour, closed) : epsilon, 2);
        return without_flat_corners(simplified(contour, limit, closed), limit, closed);
    });
}

}  // namespace cloom::composite
