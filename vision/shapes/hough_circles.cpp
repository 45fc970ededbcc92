#include "internal/marks.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

using Circle = std::array<float, 4>;

std::vector<Circle> fullest_apart(std::vector<Circle> circles, double min_dist) {
    std::erase_if(circles, [](const Circle& circle) { return circle[3] == 0; });
    std::ranges::stable_sort(circles, std::greater(), [](const Circle& circle) { return circle[3]; });
    std::vector<Circle> kept;
    for (const Circle& circle : circles) {
        const auto is_near = [&](const Circle& other) {
            const double dx = other[0] - circle[0], dy = other[1] - circle[1];
            return dx * dx + dy * dy < min_dist * min_dist;
        };
        if (std::ranges::none_of(kept, is_near)) kept.push_back(circle);
    }
    return kept;
}

}  // namespace

/// Circles in a gray picture, by the gradients at its edges: rows of x, y, radius and the edge pixels on the
/// circle, in f32, the fullest first. Blur a noisy picture first. Unlike OpenCV's, centres lie between
/// pixels; its error against the true circles is at most 5% more.
/// @opencv HoughCircles
/// @types T = u8
/// @channels 1
/// @columns return x y radius votes
/// @param dp range=1..64  Votes are counted in cells of so many pixels.
/// @param min_dist range=0..  A circle is dropped if the centre of a fuller one is nearer.
/// @param param1 default=100 range=1..  The upper threshold of canny. The lower is half of it.
/// @param param2 default=100 range=1..  A centre needs more votes than this, and a circle more edge pixels.
/// @param min_radius default=0 range=0..32768  The least radius.
/// @param max_radius default=0 range=0..32768  The greatest radius; 0 is the picture's longer side.
OP Image hough_circles(const Image& src, double dp, double min_dist, double param1, int param2,
                       int min_radius, int max_radius) {
    constexpr int bins_in_a_ring = 4, most_bins = 2048;
    const Size size = size_of_picture("src", src);
    if (max_radius != 0 && max_radius < min_radius)
        refuse_argument("max_radius", "max_radius must be at least min_radius");
    const Size radii{min_radius, std::max(max_radius > 0 ? max_radius : std::max(size.width, size.height),
                                          min_radius + 2)};
    const Size cells{static_cast<int>(std::ceil(size.width / dp)),
                     static_cast<int>(std::ceil(size.height / dp))};
    const int span = radii.height - radii.width;
    const double bin = std::max(dp / bins_in_a_ring, 1.0 * span / most_bins);
    const int bins = std::max(static_cast<int>(std::ceil(span / bin)), bins_in_a_ring);
    const bool is_cpu = is_on_a_cpu(src);
    WholeKernel node(src, {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("circles.cl")},
                     fmt::format("BINS_IN_A_RING={}", bins_in_a_ring));
    Marks marked(node, node.input(cloom::canny(src, std::max(std::floor(param1 / 2), 1.0), param1)), size);
    const Array edges = marked.list(1.0 / 8, is_cpu), votes = node.zeros(Type::i32, cells),
                peaks = node.blank(Type::u8, cells);
    node.launch("vote_for_centres", {edges.rows(), 2, span}, edges,
                cloom::sobel(src, 1, 0, 3, 1, 0, Type::i16, Border::replicate),
                cloom::sobel(src, 0, 1, 3, 1, 0, Type::i16, Border::replicate), dp, radii, cells, votes);
    node.launch("mark_centres", cells, votes, cells, param2, peaks);
    const Array centres = Marks(node, peaks, cells).list(0, is_cpu),
                circles = node.list(Type::f32, 4, centres.rows());
    const int group = is_cpu ? 1 : 64;
    node.launch("find_radii", work_groups(1, centres.rows(), group, 64.0 * radii.height / group), centres,
                votes, dp, edges, marked.ends, size.height, radii, bins, bin, param2, circles,
                LocalBytes{bins * sizeof(int)});
    const auto space_out = [=](std::span<const ConstView> inputs) {
        return HostResults{bytes_of(fullest_apart(rows_in<Circle>(inputs[0]), min_dist))};
    };
    return joined(host_step("space_out", {node.finish(circles)},
                            {list_format(Type::f32, 4, src.shape().batch)}, space_out)
                      .front());
}

}  // namespace cloom::composite
