#include "drawing/internal/pen.hpp"

namespace cloom::composite {

/// The picture with upright rectangles on it.
/// Unlike OpenCV's, a smooth edge is not blurred.
/// @opencv rectangle
/// @types T = u8
/// @channels 1 3 4
/// @table rectangles  Rows that start with left, top, width and height, as bounding_rect and connected_components give them.
/// @input color default=auto  Red, green and blue, or one level, which keeps a gray picture gray; green unless you say.
/// @param thickness default=1 range=-1..32767  Of the lines; -1 fills.
/// @param smooth default=false  Gives each pixel its share of the shape, and keeps the coordinates' fractions.
OP Image draw_rectangles(const Image& src, const ImageOrNumbers& rectangles,
                         const std::optional<ImageOrNumbers>& color, int thickness, bool smooth) {
    const Pen pen(thickness, smooth);
    const auto draw = [=](Spans& spans, std::span<const ConstView> inputs) {
        for (std::int64_t row = 0; row < inputs[0].shape.height; ++row) {
            const auto number = [&](int column) { return number_at(inputs[0], row, column); };
            const Point corner{number(0), number(1)}, size{number(2), number(3)};
            if (size.x > 0 && size.y > 0) pen.rectangle(spans, corner, corner + size - Point{1, 1});
        }
    };
    return painted(src, colour_of(color),
                   {list_per_image("rectangles", as_list(rectangles, src), 4, src.shape().batch)}, draw);
}

}  // namespace cloom::composite
