#pragma once

#include "contours/internal/contours.hpp"
#include "drawing/internal/spans.hpp"

namespace cloom::vision {

/// How shapes are drawn. Whole coordinates are the centres of pixels.
struct Pen {
    /// A negative thickness fills.
    Pen(int stroke_thickness, bool has_smooth_edges)
        : thickness(stroke_thickness), is_smooth(has_smooth_edges) {
        if (thickness == 0) refuse_argument("thickness", "thickness must be at least 1, or -1 to fill");
    }

    /// Filled paths are one shape, in which a path inside another is a hole. What is not finite is left out.
    void paths(Spans& spans, const std::vector<Contour>& all, bool is_closed) const;
    void circle(Spans& spans, Point centre, double radius) const;
    /// Through the pixels at two opposite corners.
    void rectangle(Spans& spans, Point first, Point last) const;

    int thickness;
    bool is_smooth;
};

/// Calls `visit(row, from, to)` for each stretch inside the paths, along the lines y = origin + row /
/// density, for the rows from 0 up to `rows`.
void for_inner_stretches(const std::vector<Points>& paths, double origin, double density, std::int64_t rows,
                         const std::function<void(std::int64_t, double, double)>& visit);

/// OpenCV's pixels. The coordinates are finite and within 2^30, and those of a circle are whole.
void draw_hard_paths(Spans& spans, const std::vector<Points>& paths, bool is_closed, int thickness);
void draw_hard_circle(Spans& spans, Point centre, double radius, int thickness);

/// Each pixel is covered by its share of the shape. A filled shape includes an outline one pixel wide.
void draw_smooth_paths(Spans& spans, const std::vector<Points>& paths, bool is_closed, int thickness);
void draw_smooth_circle(Spans& spans, Point centre, double radius, int thickness);

/// Calls `visit(from, to)` for each side of the paths. A path of one point is a side of no length.
template <class Visit>
void for_sides(const std::vector<Points>& paths, bool is_closed, const Visit& visit) {
    for (const Points& path : paths) {
        for (std::size_t i = is_closed || path.size() == 1 ? 0 : 1; i < path.size(); ++i)
            visit(i > 0 ? path[i - 1] : path.back(), path[i]);
    }
}

/// The rectangle that reaches so far to each side of a segment.
inline std::array<Point, 4> band_along(Point from, Point to, double reach) {
    const Point side = to - from, out = Point{side.y, -side.x} * (from == to ? 0 : reach / norm_of(side));
    return {from + out, from - out, to - out, to + out};
}

}  // namespace cloom::vision
