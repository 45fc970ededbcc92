#include "shapes/hough.hpp"

#include <algorithm>

namespace cloom::composite {

/// Segments along the pixels that are not 0: rows of x1, y1, x2 and y2, in i32, longest first.
/// @opencv HoughLinesP
/// @bound always within=2 share=0.03 farthest=30  That is of the pixels that the segments cover, in a drawing, with a min_line_length of 30. OpenCV takes pixels at random; here, of segments that share pixels, the one with the most stays.
/// @types T = u8
/// @channels 1
/// @param rho range=0.001..1e6  The step between distances, in pixels.
/// @param theta range=1e-5..4  The step between angles, in radians.
/// @param threshold range=0..  The votes that a segment's line needs.
/// @param min_line_length default=0 range=0..1e6  Along x or y, whichever is longer.
/// @param max_line_gap default=0 range=0..1e6  The most pixels that may be missing in a row.
OP Image hough_lines_p(const Image& src, double rho, double theta, int threshold, double min_line_length,
                       double max_line_gap) {
    const HoughVotes hough(src, rho, theta, 0, std::numbers::pi);
    if (hough.marks.count == 0) return list_from<int>({}, 4, src.device());
    const Kernels& kernels = hough.kernels;
    const Size size = hough.size;
    const Image transposed = pack_marks(cloom::transpose(src));
    const Image owners = kernels.zeros(Type::u32, size), counter = kernels.zeros(Type::i32, 1);
    // Each segment owns a pixel, so there are no more of them than of those.
    const Image found = kernels.blank(Type::i32, {hough.marks.count, 1}, 4);
    for (const int lists : {0, 1})
        kernels.run(
            "walk_lines",
            {{size.width + size.height + 2, hough.cells.height}, 1.0 * std::max(size.width, size.height)},
            hough.marks.bits, transposed, size, hough.directions, hough.votes, hough.cells, threshold,
            static_cast<int>(std::lrint(min_line_length)), static_cast<int>(std::lrint(max_line_gap)), lists,
            owners, counter, found);
    std::vector<std::array<int, 4>> segments(counter.to_vector<int>().front());
    const auto count = static_cast<int>(segments.size());
    if (count > 0) cloom::crop(found, 0, 0, count, 1).read({segments.data(), Type::i32, {count, 1, 4}});
    std::ranges::sort(segments, {}, [](const std::array<int, 4>& ends) {
        const int dx = ends[2] - ends[0], dy = ends[3] - ends[1];
        return std::pair(-(dx * dx + dy * dy), ends);
    });
    return Image({segments.data(), Type::i32, {4, count}}, src.device());
}

}  // namespace cloom::composite
