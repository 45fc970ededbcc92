#include "parts/lists.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// Stats and centroids, from the sums of components.cl.
std::array<Image, 2> measures_of(const std::vector<std::uint32_t>& sums, const Device& device) {
    std::vector<int> stats;
    std::vector<double> centroids;
    for (std::size_t i = 0; i < sums.size(); i += 9) {
        const std::uint32_t left = ~sums[i], top = ~sums[i + 1], area = sums[i + 4];
        for (const std::uint32_t each : {left, top, sums[i + 2] - left + 1, sums[i + 3] - top + 1, area})
            stats.push_back(area > 0 ? static_cast<int>(each) : 0);
        for (const std::size_t low : {i + 5, i + 7})
            centroids.push_back(area > 0 ? (sums[low] + 0x1p32 * sums[low + 1]) / area : NAN);
    }
    return {list_from(stats, 5, device), list_from(centroids, 2, device)};
}

}  // namespace

/// Numbers the regions of pixels that are not 0, from 1 and by their first pixel, as i32. For each label, 0
/// too, stats has left, top, width, height and area, and centroids has x and y in f64.
/// @opencv connectedComponentsWithStats
/// @types T = u8
/// @channels 1
/// @results labels stats centroids
/// @param connectivity default=8 range=4..8  4 joins pixels by their sides, and 8 by their corners too.
OP Images connected_components(const Image& src, int connectivity) {
    if (connectivity % 4 != 0)
        refuse_argument("connectivity", "connectivity must be 4 or 8, but is {}", connectivity);
    const Size size = size_of_picture("src", src);
    const Kernels kernels(src.device(), "components.cl");
    const Image parents = kernels.blank(Type::i32, {size.width * size.height, 1}),
                marked = kernels.blank(Type::u8, size);
    kernels.run("link_runs", {{divide_up(size.width, 32), size.height}, 32}, src, size, parents);
    kernels.run("link_rows", {size, 8}, src, size, connectivity == 8 ? 1 : 0, parents);
    kernels.run("mark_roots", {size}, parents, size, marked);
    const Marks roots = find_marks(marked);
    if (roots.count > 1 << 24) refuse("there may be 2^24 components, but there are {}", roots.count);
    if (roots.count > 0)
        kernels.run("number_roots", {{roots.count, 1}}, roots.places, roots.count, size, parents);
    const Image labels = kernels.blank(Type::i32, size),
                sums = kernels.zeros(Type::u32, {9 * (roots.count + 1), 1});
    kernels.run("label", {size, 8}, parents, size, labels);
    // Long stretches spare the background's sums from many atomic additions.
    constexpr int stretch = 64;
    kernels.run("measure", {{divide_up(size.width, stretch), size.height}, stretch}, labels, size, stretch,
                sums);
    const auto [stats, centroids] = measures_of(sums.to_vector<std::uint32_t>(), src.device());
    return {labels, stats, centroids};
}

}  // namespace cloom::composite
