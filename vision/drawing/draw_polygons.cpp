#include "drawing/internal/pen.hpp"

namespace cloom::composite {

/// The picture with polygons or open lines on it. Filled polygons are one shape, so one inside another is a
/// hole. Unlike OpenCV's, a smooth edge is not blurred, and that of a thick slanting line may lie one pixel
/// off.
/// @opencv polylines
/// @types T = u8
/// @types U = i32 i64
/// @channels 1 3 4
/// @table points  Rows that start with x and y.
/// @input color default=auto  Red, green and blue, or one level, which keeps a gray picture gray; green unless you say.
/// @param thickness default=1 range=-1..32767  Of the lines; -1 fills.
/// @param smooth default=false  Gives each pixel its share of the shape, and keeps the coordinates' fractions.
/// @param closed default=true  Joins the last point of each to its first.
/// @input contours default=auto type=U  Rows that start with a polygon's first row in points and its length. Without it, all points are one polygon.
OP Image draw_polygons(const Image& src, const ImageOrNumbers& points,
                       const std::optional<ImageOrNumbers>& color, int thickness, bool smooth, bool closed,
                       const std::optional<Image>& contours) {
    const Pen pen(thickness, smooth);
    const auto draw = [=](Spans& spans, std::span<const ConstView> inputs) {
        const Points all = points_in(inputs[0]);
        pen.paths(spans, contours_in(all, inputs), closed);
    };
    return painted(src, colour_of(color),
                   contour_inputs("points", as_list(points, src), contours, src.shape().batch), draw);
}

}  // namespace cloom::composite
