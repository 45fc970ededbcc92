#include "internal/marks.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// Stats and centroids, from the sums of component_sums.cl.
HostResults measures_of(std::span<const ConstView> inputs) {
    if (inputs[0].shape.height - 1 > 1 << 24)
        refuse("there may be 2^24 components, but there are {}", inputs[0].shape.height - 1);
    std::vector<int> stats;
    std::vector<double> centroids;
    for (const auto& sums : rows_in<std::array<std::uint32_t, 9>>(inputs[0])) {
        const std::uint32_t left = ~sums[0], top = ~sums[1], area = sums[4];
        for (const std::uint32_t each : {left, top, sums[2] - left + 1, sums[3] - top + 1, area})
            stats.push_back(area > 0 ? static_cast<int>(each) : 0);
        for (const std::size_t low : {5, 7})
            centroids.push_back(area > 0 ? (sums.at(low) + 0x1p32 * sums.at(low + 1)) / area : NAN);
    }
    return {bytes_of(stats), bytes_of(centroids)};
}

/// The labels, and the last of them.
Images labels_of(const Image& src, Size size, bool has_diagonals) {
    WholeKernel node(src,
                     {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("components.cl")});
    const Array parents = node.blank(Type::i32, {size.width * size.height, 1}),
                marked = node.blank(Type::u8, size);
    node.launch("link_runs", {divide_up(size.width, 32), size.height, 32}, src, size, parents);
    const int band = limits_for(src).is_cpu ? 32 : 1, bands = divide_up(size.height, band),
              diagonals = has_diagonals ? 1 : 0;
    if (band > 1)
        node.launch("link_bands", work_groups(1, bands, 1, 8.0 * band * size.width), src, size, band,
                    diagonals, parents);
    node.launch("link_rows", {size.width, bands, 8}, src, size, band, diagonals, parents);
    node.launch("mark_roots", size, parents, size, marked);
    Marks roots(node, marked, size);
    roots.count(is_on_a_cpu(src));
    const Array labels = node.blank(Type::i32, size), last_label = node.blank(Type::i32, 1);
    node.launch("number_roots", {roots.words, 32}, roots.bits, roots.words, roots.ends, size.width, parents,
                last_label);
    node.launch("label", {size, 8}, parents, size, labels);
    return node.finish({labels, last_label});
}

}  // namespace

/// Numbers the regions of pixels that are not 0, from 1 and by their first pixel, as i32. For each label, 0
/// too, stats has left, top, width, height and area, and centroids has x and y in f64.
/// @opencv connectedComponentsWithStats
/// @columns stats left top width height area
/// @columns centroids x y
/// @types T = u8
/// @channels 1
/// @results labels stats centroids
/// @param connectivity default=8 range=4..8  4 joins pixels by their sides, and 8 by their corners too.
OP Images connected_components(const Image& src, int connectivity) {
    if (connectivity % 4 != 0)
        refuse_argument("connectivity", "connectivity must be 4 or 8, but is {}", connectivity);
    const Size size = size_of_picture("src", src);
    const Images labelled = labels_of(src, size, connectivity == 8);
    WholeKernel node(src, {kernel_source("component_sums.cl")});
    const Array sums = node.list(Type::u32, 9, room_for(size, 1.0 / 256), true);
    // Long stretches spare the background's sums from many atomic additions.
    constexpr int stretch = 64;
    node.launch("measure", {divide_up(size.width, stretch), size.height, stretch}, labelled[0], size, stretch,
                labelled[1], sums);
    const std::int64_t batch = node.batch();
    const Images measures =
        joined(host_step("measures", {node.finish(sums)},
                         {list_format(Type::i32, 5, batch), list_format(Type::f64, 2, batch)}, measures_of));
    return {labelled[0], measures[0], measures[1]};
}

}  // namespace cloom::composite
