#include "detection/internal/boxes.hpp"

namespace cloom::composite {

/// Merges each group of similar rectangles into their mean, as a detector does. It gives rows of left, top,
/// width, height and the size of the group, in i32.
/// @opencv groupRectangles
/// @columns return left top width height members
/// @types T = i32 f32 i64 f64
/// @input src  Rows that start with left, top, width and height. They are rounded.
/// @param group_threshold range=0..  A group needs more rectangles than this. With 0, they all stay as they are.
/// @param eps default=0.2 range=0..100  Two are similar if no edges lie farther apart than this share of their size.
OP Image group_rectangles(const Image& src, int group_threshold, double eps) {
    const auto group = [=](std::span<const ConstView> inputs) {
        std::vector<Box> boxes;
        for (std::int64_t row = 0; row < inputs[0].shape.height; ++row) {
            const auto whole = [&](int column) {
                const double number = number_at(inputs[0], row, column);
                if (const bool fits = std::abs(number) <= 1 << 24; !fits)
                    refuse("a rectangle's numbers must lie within 2^24 of 0, but row {} has {}", row, number);
                return static_cast<int>(std::lrint(number));
            };
            boxes.push_back({whole(0), whole(1), whole(2), whole(3)});
        }
        std::vector<int> rows;
        for (const Box& box : grouped(boxes, group_threshold, eps))
            rows.insert(rows.end(), {box.left, box.top, box.width, box.height, box.members});
        return HostResults{bytes_of(rows)};
    };
    return joined(host_step("group_boxes", {list_per_image("src", src, 4, images_in(src))},
                            {list_format(Type::i32, 5, images_in(src))}, group)
                      .front());
}

}  // namespace cloom::composite
