#include "internal/pictures.hpp"

namespace cloom::composite {

/// Follows points into the next picture, by Lucas and Kanade's method. For each it gives x and y in f32, 1 if
/// it was found, and the mean difference that is left.
/// @opencv calcOpticalFlowPyrLK
/// @bound always within=0.1 share=0.01 farthest=2 tie=0.01  That is of the points, in pixels. One may be lost or found if moving it that far, or min_eig_threshold by that share, would do the same in OpenCV.
/// @columns points_found x y
/// @types T = u8
/// @types U = f32 f64 i32 i64
/// @channels 1
/// @results points_found status error
/// @input next  The next picture.
/// @input points type=U  Rows that start with x and y.
/// @param win_size default=21 range=3..63  The window that is compared.
/// @param max_level default=3 range=0..15  How often the pictures are halved.
/// @param iterations default=30 range=0..100  The most at each level.
/// @param epsilon default=0.01 range=0..10  A smaller step ends them.
/// @param min_eig_threshold default=1e-4 range=0..  A point with less texture is not found.
OP Images optical_flow_pyr_lk(const Image& src, const Image& next, const Image& points, Size win_size,
                              int max_level, int iterations, double epsilon, double min_eig_threshold) {
    std::vector sizes{size_of_picture("src", src)};
    check_alike(src, "next", next);
    const Image starts = floats_per_image("points", points, 2, src.shape().batch);
    std::vector<std::array<Image, 2>> levels{{src, next}};
    while (std::ssize(levels) <= max_level) {
        const Size half{(sizes.back().width + 1) / 2, (sizes.back().height + 1) / 2};
        if (half.width <= win_size.width || half.height <= win_size.height) break;
        levels.push_back({cloom::pyr_down(levels.back()[0]), cloom::pyr_down(levels.back()[1])});
        sizes.push_back(half);
    }
    // A warp follows each point.
    const int group =
        limits_for(src).is_cpu
            ? 1
            : static_cast<int>(std::min<std::size_t>(32, src.device().info().largest_work_group));
    WholeKernel node(src, {kernel_source("lucas_kanade.cl")},
                     fmt::format("WIDTH={} HEIGHT={} GROUP={}", win_size.width, win_size.height, group));
    const Array given = node.input(starts);
    const std::vector results{node.list_like(Type::f32, 2, given), node.list_like(Type::u8, 1, given),
                              node.list_like(Type::f32, 1, given)};
    Grid grid = work_groups(1, given.rows(), group,
                            4.0 * win_size.width * win_size.height * (iterations + 5) / group);
    grid.is_group_fixed = true;
    for (auto level = static_cast<int>(levels.size()); level-- > 0;)
        node.launch("follow", grid, levels[level][0], levels[level][1], sizes[level], starts, level,
                    level + 1 == std::ssize(levels) ? 1 : 0, iterations, epsilon, min_eig_threshold,
                    results[0], results[1], results[2], LocalBytes{group * sizeof(float) * 4});
    return joined(node.finish(results));
}

}  // namespace cloom::composite
