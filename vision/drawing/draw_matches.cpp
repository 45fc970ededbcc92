#include "drawing/canvas.hpp"

namespace cloom::composite {

/// Two pictures side by side, in colour, with a line for each match.
/// @types T = u8
/// @types U = f32 f64 i32 i64
/// @types V = f32 f64 i32 i64
/// @types W = f32 f64 i32 i64
/// @channels 1 3 4
/// @input points type=U  The first picture's, in rows that start with x and y.
/// @input other  The second picture.
/// @input other_points type=V  Its points.
/// @input matches type=W  Rows that start with a row of each list, as match_descriptors gives.
/// @param color default=auto  Red, green and blue; green unless you say.
OP Image draw_matches(const Image& src, const Image& points, const Image& other, const Image& other_points,
                      const Image& matches, const std::optional<List>& color) {
    const Size first = size_of_picture("src", src), second = size_of_picture("other", other);
    const auto in_rgb = [&](const Image& picture, Size size) {
        const List order = picture.shape().channels < 3 ? List{{0, 0, 0}} : List{{0, 1, 2}};
        return cloom::copy_make_border(cloom::reorder_channels(picture, order), 0,
                                       std::max(first.height, second.height) - size.height, 0, 0);
    };
    Canvas canvas(cloom::hconcat(in_rgb(src, first), in_rgb(other, second)), color);
    const std::array lists{Rows("points", points, 2), Rows("other_points", other_points, 2)};
    const Rows pairs("matches", matches, 2);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto end = [&](int side) {
            const float row = pairs[i][side];
            const bool is_listed = row >= 0 && row < static_cast<float>(lists.at(side).size());
            if (!is_listed)
                refuse_argument("matches", "a match names the row {} of a list of {} points", row,
                                lists.at(side).size());
            const float* point = lists.at(side)[static_cast<std::size_t>(row)];
            return std::pair(point[0] + static_cast<float>(side * first.width), point[1]);
        };
        const auto [x1, y1] = end(0);
        const auto [x2, y2] = end(1);
        canvas.circle(x1, y1);
        canvas.circle(x2, y2);
        canvas.segment(x1, y1, x2, y2);
    }
    return canvas.finish();
}

}  // namespace cloom::composite
