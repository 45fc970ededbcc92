#include "drawing/canvas.hpp"

namespace cloom::composite {
namespace {

/// The centres of the circles, and the segments between them. The inputs are both lists of points, and the
/// matches.
HostResults strokes_of(std::span<const ConstView> inputs, Size size, int first_width) {
    std::vector<float> centres, segments;
    for (const auto& match : rows_in<std::array<float, 2>>(inputs[2])) {
        for (const int side : {0, 1}) {
            const float row = match.at(side);
            const std::int64_t count = inputs[side].shape.height;
            const bool is_listed = row >= 0 && row < static_cast<float>(count);
            if (!is_listed) refuse("a match names the row {} of a list of {} points", row, count);
            const auto* point = row_of<float>(inputs[side], static_cast<std::int64_t>(row));
            centres.insert(centres.end(), {point[0] + static_cast<float>(side * first_width), point[1]});
        }
        const std::span ends = std::span(centres).last(4);
        add_clipped(segments, size, ends[0], ends[1], ends[2], ends[3]);
    }
    return {bytes_of(centres), bytes_of(segments)};
}

}  // namespace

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
    const std::int64_t batch = src.shape().batch;
    const Images strokes = host_step("strokes",
                                     {floats_per_image("points", points, 2, batch),
                                      floats_per_image("other_points", other_points, 2, batch),
                                      floats_per_image("matches", matches, 2, batch)},
                                     {list_format(Type::f32, 2, batch), list_format(Type::f32, 4, batch)},
                                     [size = canvas.size(), first](std::span<const ConstView> inputs) {
                                         return strokes_of(inputs, size, first.width);
                                     });
    // Lists that are at hand are refused at the call.
    if (is_computed(points) && is_computed(other_points) && is_computed(matches))
        evaluate(strokes, {.wait = false});
    canvas.segments(strokes[1]);
    canvas.circles(strokes[0], 3);
    return canvas.finish();
}

}  // namespace cloom::composite
