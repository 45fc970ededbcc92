#include "drawing/canvas.hpp"

namespace cloom::composite {

/// The picture in colour, with a circle around each point.
/// @types T = u8
/// @types U = f32 f64 i32 i64
/// @channels 1 3 4
/// @input points type=U  Rows that start with x and y.
/// @param color default=auto  Red, green and blue; green unless you say.
/// @param radius default=3 range=0..1000  Of the circles; 0 sets one pixel.
OP Image draw_points(const Image& src, const Image& points, const std::optional<List>& color, int radius) {
    Canvas canvas(src, color);
    canvas.circles(floats_per_image("points", points, 2, src.shape().batch), radius);
    return canvas.finish();
}

}  // namespace cloom::composite
