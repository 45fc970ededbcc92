#include "drawing/canvas.hpp"

namespace cloom::composite {

/// The picture in colour, with lines on it.
/// @types T = u8
/// @types U = f32 f64 i32 i64
/// @channels 1 3 4
/// @input lines type=U  Rows of four for segments, as hough_lines_p gives, or of two or three for whole lines, as hough_lines does.
/// @param color default=auto  Red, green and blue; green unless you say.
OP Image draw_lines(const Image& src, const Image& lines, const std::optional<List>& color) {
    Canvas canvas(src, color);
    const std::int64_t batch = src.shape().batch;
    const Image rows = floats_per_image("lines", lines, 2, batch);
    if (columns_of(rows) > 4)
        refuse_argument("lines", "lines must have rows of 2 to 4 numbers, but has {}", columns_of(rows));
    const auto clip = [size = canvas.size(),
                       are_segments = columns_of(rows) == 4](std::span<const ConstView> inputs) {
        std::vector<float> segments;
        for (std::int64_t i = 0; i < inputs[0].shape.height; ++i) {
            const auto* row = row_of<float>(inputs[0], i);
            if (are_segments) {
                add_clipped(segments, size, row[0], row[1], row[2], row[3]);
                continue;
            }
            constexpr double past_any_picture = 1e5;
            const double cosine = std::cos(double{row[1]}), sine = std::sin(double{row[1]});
            const double x = row[0] * cosine, y = row[0] * sine, dx = -past_any_picture * sine,
                         dy = past_any_picture * cosine;
            add_clipped(segments, size, x - dx, y - dy, x + dx, y + dy);
        }
        return HostResults{bytes_of(segments)};
    };
    canvas.segments(host_step("clip", {rows}, {list_format(Type::f32, 4, batch)}, clip).front());
    return canvas.finish();
}

}  // namespace cloom::composite
