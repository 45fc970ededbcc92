#include "internal/points.hpp"

#include <algorithm>

namespace cloom::composite {

/// The four corners of a page or a screen, from the top left one clockwise: rows of x and y, in f32. That is
/// the order in which to pass them to get_perspective_transform.
/// @types T = f32 f64 i32 i64
/// @columns return x y
/// @input src  Four rows that start with x and y.
OP Image order_corners(const Image& src) {
    const auto order = [](std::span<const ConstView> inputs) {
        Points corners = finite_points_in(inputs[0]);
        if (corners.size() != 4) refuse("there must be 4 corners, but there are {}", corners.size());
        const Point centre = (corners[0] + corners[1] + corners[2] + corners[3]) * 0.25;
        std::ranges::sort(corners, {}, [&](Point p) { return std::atan2(p.y - centre.y, p.x - centre.x); });
        std::ranges::rotate(corners,
                            std::ranges::min_element(corners, {}, [](Point p) { return p.x + p.y; }));
        std::vector<float> rows;
        for (const Point p : corners)
            rows.insert(rows.end(), {static_cast<float>(p.x), static_cast<float>(p.y)});
        return HostResults{bytes_of(rows)};
    };
    const std::int64_t batch = images_in(src);
    return joined(
        host_step("order", {list_per_image("src", src, 2, batch)}, {list_format(Type::f32, 2, batch)}, order)
            .front());
}

}  // namespace cloom::composite
