#include "internal/pictures.hpp"

namespace cloom::composite {

/// The picture with the contours that find_contours gives. When they are filled, holes stay holes. To draw
/// only some, choose their rows with take or compress. Unlike OpenCV's, a smooth edge is not blurred, and
/// that of a thick slanting line may lie one pixel off.
/// @opencv drawContours
/// @types T = u8
/// @types U = f32 f64 i32 i64
/// @types V = i32 i64
/// @channels 1 3 4
/// @input points type=U  Rows that start with x and y.
/// @input contours type=V  Rows that start with a contour's first row in points and its length.
/// @input color default=auto  Red, green and blue, or one level, which keeps a gray picture gray; green unless you say.
/// @param thickness default=1 range=-1..32767  Of the lines; -1 fills.
/// @param smooth default=false  Gives each pixel its share of the shape, and keeps the coordinates' fractions.
OP Image draw_contours(const Image& src, const Image& points, const Image& contours,
                       const std::optional<ImageOrNumbers>& color, int thickness, bool smooth) {
    return cloom::draw_polygons(src, points, color, thickness, smooth, true, contours);
}

}  // namespace cloom::composite
