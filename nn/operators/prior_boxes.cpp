#include "base/fail.hpp"
#include "nn_primitives.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {

/// The prior boxes of one feature map of an SSD network: rows of x1, y1, x2 and y2, in f32 and in pixels.
/// Each cell, row by row, has a square of min_size, a larger square if there is a max_size, and then for each
/// aspect ratio a box of that ratio and one of its inverse. Join the maps' priors with vconcat.
/// @opencv dnn::PriorBoxLayer
/// @columns return x1 y1 x2 y2
/// @param grid range=1..1024  The cells of the feature map, across and down.
/// @param size range=1..  The width and height of the network's input.
/// @param min_size range=0..  The side of the small square.
/// @param max_size default=auto range=0..  The larger square's side is the geometric mean of this and min_size.
/// @param aspect_ratios default=auto  Widths over heights, such as [2, 3].
/// @param step default=auto range=0..  The pixels from one cell to the next; size over grid unless you say.
/// @param clip default=false  Cuts the boxes off at the input's edges.
OP Image prior_boxes(Size grid, Size size, double min_size, std::optional<double> max_size,
                     const std::optional<List>& aspect_ratios, std::optional<double> step, bool clip) {
    const std::vector<double> ratios = aspect_ratios.value_or(List()).numbers;
    if (ratios.size() > 16 || !std::ranges::all_of(ratios, [](double ratio) { return ratio > 0; }))
        refuse_argument("aspect_ratios", "there may be 16 aspect ratios, each over 0");
    std::vector<std::array<double, 2>> shapes{{min_size, min_size}};
    if (max_size) shapes.push_back({std::sqrt(min_size * *max_size), std::sqrt(min_size * *max_size)});
    for (const double ratio : ratios) {
        const double wide = min_size * std::sqrt(ratio), narrow = min_size / std::sqrt(ratio);
        shapes.insert(shapes.end(), {{wide, narrow}, {narrow, wide}});
    }
    std::vector<float> rows;
    const auto add_edge = [&](int cell, int cells, int side, double offset) {
        const double place = (cell + 0.5) * step.value_or(1.0 * side / cells) + offset;
        rows.push_back(static_cast<float>(clip ? std::clamp<double>(place, 0, side) : place));
    };
    for (int cell = 0; cell < grid.width * grid.height; ++cell) {
        for (const auto [width, height] : shapes) {
            for (const double half : {-0.5, 0.5}) {
                add_edge(cell % grid.width, grid.width, size.width, half * width);
                add_edge(cell / grid.width, grid.height, size.height, half * height);
            }
        }
    }
    return Image(ConstView{rows.data(), Type::f32, {4, std::ssize(rows) / 4}});
}

}  // namespace cloom::composite
