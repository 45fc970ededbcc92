#include "contours/internal/contours.hpp"

#include <numbers>

namespace cloom::composite {

/// The four corners of each turned rectangle, as contours of f32.
/// @opencv boxPoints
/// @bound always relative=1e-6  It is worked out in f64.
/// @types T = f32 f64
/// @results points contours
/// @columns points x y
/// @columns contours start length
/// @input src  Rows as min_area_rect gives them.
OP Images box_points(const Image& src) {
    const auto corners = [](std::span<const ConstView> inputs) {
        std::vector<float> points;
        std::vector<int> rows;
        for (int row = 0; row < inputs[0].shape.height; ++row) {
            const auto number = [&](int column) { return number_at(inputs[0], row, column); };
            const double angle = number(4) * (std::numbers::pi / 180);
            const Point along = Point{std::cos(angle), std::sin(angle)} * (number(2) / 2);
            const Point across = Point{-std::sin(angle), std::cos(angle)} * (number(3) / 2);
            for (const Point way : {across - along, (across + along) * -1, along - across, along + across})
                points.insert(points.end(),
                              {static_cast<float>(number(0) + way.x), static_cast<float>(number(1) + way.y)});
            rows.insert(rows.end(), {4 * row, 4});
        }
        return HostResults{bytes_of(points), bytes_of(rows)};
    };
    const std::int64_t batch = images_in(src);
    return joined(host_step("corners", {list_per_image("src", src, 5, batch)},
                            {list_format(Type::f32, 2, batch), list_format(Type::i32, 2, batch)}, corners));
}

}  // namespace cloom::composite
