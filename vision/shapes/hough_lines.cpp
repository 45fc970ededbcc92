#include "shapes/hough.hpp"

#include <algorithm>

namespace cloom::composite {

/// Lines through the pixels that are not 0: rows of distance from the origin, angle of the normal in radians,
/// and votes, in f32, most votes first.
/// @opencv HoughLines
/// @bound always share=0.01 tie=1e-4  That is of the lines. A vote so many pixels from the edge of a cell may go to the next, where OpenCV's build fuses a multiply with an add.
/// @types T = u8
/// @channels 1
/// @param rho range=0.001..1e6  The step between distances, in pixels.
/// @param theta range=1e-5..4  The step between angles, in radians.
/// @param threshold range=0..  A line needs more votes than this.
/// @param min_theta default=0 range=-7..7  The first angle.
/// @param max_theta default=auto range=-7..7  The last; half a turn unless you say.
OP Image hough_lines(const Image& src, double rho, double theta, int threshold, double min_theta,
                     std::optional<double> max_theta) {
    const HoughVotes hough(src, rho, theta, min_theta, max_theta.value_or(std::numbers::pi));
    const Image marked = hough.kernels.blank(Type::u8, hough.cells);
    hough.kernels.run("mark_peaks", {hough.cells}, hough.votes, hough.cells, threshold, marked);
    const Marks peaks = find_marks(marked);
    if (peaks.count == 0) return list_from<float>({}, 3, src.device());
    const Image keyed = hough.kernels.blank(Type::i64, {peaks.count, 1});
    hough.kernels.run("key_peaks", {{peaks.count, 1}}, peaks.places, peaks.count, hough.votes, hough.cells,
                      keyed);
    std::vector<std::int64_t> keys = keyed.to_vector<std::int64_t>();
    std::ranges::sort(keys);
    std::vector<float> lines;
    for (const std::int64_t key : keys) {
        const std::div_t cell = std::div(static_cast<int>(key & INT32_MAX), hough.cells.width);
        const int steps = cell.rem - (hough.cells.width - 1) / 2;
        lines.insert(lines.end(),
                     {static_cast<float>(steps * rho), static_cast<float>(min_theta + cell.quot * theta),
                      static_cast<float>(-(key >> 32))});
    }
    return list_from(lines, 3, src.device());
}

}  // namespace cloom::composite
