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
    const Rows rows("lines", lines, 2);
    if (rows.columns > 4)
        refuse_argument("lines", "lines must have rows of 2 to 4 numbers, but has {}", rows.columns);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const float* row = rows[i];
        if (rows.columns == 4) {
            canvas.segment(row[0], row[1], row[2], row[3]);
            continue;
        }
        constexpr double past_any_picture = 1e5;
        const double cosine = std::cos(double{row[1]}), sine = std::sin(double{row[1]});
        const double x = row[0] * cosine, y = row[0] * sine, dx = -past_any_picture * sine,
                     dy = past_any_picture * cosine;
        canvas.segment(x - dx, y - dy, x + dx, y + dy);
    }
    return canvas.finish();
}

}  // namespace cloom::composite
