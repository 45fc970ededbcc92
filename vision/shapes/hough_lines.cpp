#include "shapes/hough.hpp"

#include <algorithm>

namespace cloom::composite {

/// Lines through the pixels that are not 0: rows of distance from the origin, angle of the normal in radians,
/// and votes, in f32, most votes first.
/// @opencv HoughLines
/// @bound always share=0.01 tie=1e-4  That is of the lines. A vote so many pixels from the edge of a cell may go to the next, where OpenCV's build fuses a multiply with an add.
/// @columns return rho theta votes
/// @types T = u8
/// @channels 1
/// @param rho range=0.001..1e6  The step between distances, in pixels.
/// @param theta range=1e-5..4  The step between angles, in radians.
/// @param threshold range=0..  A line needs more votes than this.
/// @param min_theta default=0 range=-7..7  The first angle.
/// @param max_theta default=auto range=-7..7  The last; half a turn unless you say.
OP Image hough_lines(const Image& src, double rho, double theta, int threshold, double min_theta,
                     std::optional<double> max_theta) {
    HoughVotes hough(src, rho, theta, min_theta, max_theta.value_or(std::numbers::pi));
    WholeKernel& node = hough.node;
    const Array marked = node.blank(Type::u8, hough.cells);
    node.launch("mark_peaks", hough.cells, hough.votes, hough.cells, threshold, marked);
    const Array peaks = Marks(node, marked, hough.cells).list(1.0 / 256, is_on_a_cpu(src)),
                keys = node.list(Type::i64, 1, peaks.rows());
    node.launch("key_peaks", {peaks.rows(), 1}, peaks, hough.votes, hough.cells, keys);
    // The distances and the angles are worked out in doubles, which a device need not have.
    const auto sort_lines = [=, distances = hough.cells.width](std::span<const ConstView> inputs) {
        std::vector<std::int64_t> sorted = rows_in<std::int64_t>(inputs[0]);
        std::ranges::sort(sorted);
        std::vector<float> lines;
        for (const std::int64_t key : sorted) {
            const std::div_t cell = std::div(static_cast<int>(key & INT32_MAX), distances);
            const int steps = cell.rem - (distances - 1) / 2;
            lines.insert(lines.end(),
                         {static_cast<float>(steps * rho), static_cast<float>(min_theta + cell.quot * theta),
                          static_cast<float>(-(key >> 32))});
        }
        return HostResults{bytes_of(lines)};
    };
    return joined(host_step("sort_lines", {node.finish(keys)}, {list_format(Type::f32, 3, src.shape().batch)},
                            sort_lines))
        .front();
}

}  // namespace cloom::composite
