#include "drawing/internal/pen.hpp"

namespace cloom::composite {

/// The picture with circles on it.
/// Unlike OpenCV's, a smooth edge is not blurred, and that of a thick slanting line may lie one pixel off.
/// @opencv circle
/// @types T = u8
/// @channels 1 3 4
/// @table circles  Rows that start with x, y and radius, as hough_circles gives them.
/// @input color default=auto  Red, green and blue, or one level, which keeps a gray picture gray; green unless you say.
/// @param thickness default=1 range=-1..32767  Of the lines; -1 fills.
/// @param smooth default=false  Gives each pixel its share of the shape, and keeps the coordinates' fractions.
OP Image draw_circles(const Image& src, const ImageOrNumbers& circles,
                      const std::optional<ImageOrNumbers>& color, int thickness, bool smooth) {
    const Pen pen(thickness, smooth);
    const auto draw = [=](Spans& spans, std::span<const ConstView> inputs) {
        for (std::int64_t row = 0; row < inputs[0].shape.height; ++row) {
            const auto number = [&](int column) { return number_at(inputs[0], row, column); };
            pen.circle(spans, {number(0), number(1)}, number(2));
        }
    };
    return painted(src, colour_of(color),
                   {list_per_image("circles", as_list(circles, src), 3, src.shape().batch)}, draw);
}

}  // namespace cloom::composite
