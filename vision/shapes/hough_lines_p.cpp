#include "shapes/hough.hpp"

#include <algorithm>

namespace cloom::composite {

/// Segments along the pixels that are not 0: rows of x1, y1, x2 and y2, in i32, longest first.
/// @opencv HoughLinesP
/// @bound always within=2 share=0.03 farthest=30  That is of the pixels that the segments cover, in a drawing, with a min_line_length of 30. OpenCV takes pixels at random; here, of segments that share pixels, the one with the most stays.
/// @columns return x1 y1 x2 y2
/// @types T = u8
/// @channels 1
/// @param rho range=0.001..1e6  The step between distances, in pixels.
/// @param theta range=1e-5..4  The step between angles, in radians.
/// @param threshold range=0..  The votes that a segment's line needs.
/// @param min_line_length default=0 range=0..1e6  Along x or y, whichever is longer.
/// @param max_line_gap default=0 range=0..1e6  The most pixels that may be missing in a row.
OP Image hough_lines_p(const Image& src, double rho, double theta, int threshold, double min_line_length,
                       double max_line_gap) {
    HoughVotes hough(src, rho, theta, 0, std::numbers::pi);
    WholeKernel& node = hough.node;
    const Size size = hough.size;
    const Marks transposed(node, node.input(cloom::transpose(src)), {size.height, size.width});
    const Array owners = node.zeros(Type::u32, size),
                found = node.list(Type::i32, 4, room_for(size, 1.0 / 256));
    for (const int lists : {0, 1})
        node.launch("walk_lines",
                    {size.width + size.height + 2, hough.cells.height, std::max(size.width, size.height)},
                    hough.marks.bits, transposed.bits, size, hough.directions, hough.votes, hough.cells,
                    threshold, static_cast<int>(std::lrint(min_line_length)),
                    static_cast<int>(std::lrint(max_line_gap)), lists, owners, found);
    const auto sort_segments = [](std::span<const ConstView> inputs) {
        auto segments = rows_in<std::array<int, 4>>(inputs[0]);
        std::ranges::sort(segments, {}, [](const std::array<int, 4>& ends) {
            const int dx = ends[2] - ends[0], dy = ends[3] - ends[1];
            return std::pair(-(dx * dx + dy * dy), ends);
        });
        return HostResults{bytes_of(segments)};
    };
    return joined(host_step("sort_segments", {node.finish(found)},
                            {list_format(Type::i32, 4, src.shape().batch)}, sort_segments))
        .front();
}

}  // namespace cloom::composite
