#include "features/fast.hpp"
#include "internal/points.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

/// A patch's side, and the margin that leaves room to turn it.
constexpr int orb_patch = 31;

/// The 256 pairs of pixels that a descriptor compares. Users store descriptors, so these never change. Pairs
/// up to 6 apart matched best on warped photographs.
std::vector<std::int8_t> compared_pairs() {
    std::uint32_t state = 1;
    const auto up_to = [&](int reach) {
        state = state * 1664525 + 1013904223;
        return static_cast<int>(state >> 16U) % (2 * reach + 1) - reach;
    };
    std::vector<std::int8_t> pairs;
    while (pairs.size() < 1024) {
        const int x = up_to(13), y = up_to(13), dx = up_to(6), dy = up_to(6);
        if (std::max(std::abs(x + dx), std::abs(y + dy)) > 13 || std::abs(dx) + std::abs(dy) < 4) continue;
        for (const int each : {x, y, x + dx, y + dy}) pairs.push_back(static_cast<std::int8_t>(each));
    }
    return pairs;
}

/// The levels of the pyramid that are large enough for a patch.
struct Pyramid {
    Pyramid(Size whole, double scale_factor, int count, int max_features) : size(whole.width, 0) {
        const double share = max_features * (1 - 1 / scale_factor) / (1 - std::pow(scale_factor, -count));
        for (int i = 0, left = max_features; i < count; ++i) {
            const double scale = std::pow(scale_factor, i);
            const auto shrunk = [&](int side) { return static_cast<int>(std::lrint(side / scale)); };
            if (std::min(shrunk(whole.width), shrunk(whole.height)) <= 2 * orb_patch) break;
            scales.push_back(static_cast<float>(scale));
            const int wanted =
                i + 1 == count
                    ? left
                    : static_cast<int>(std::min<double>(left, std::nearbyint(share / scales.back())));
            levels.push_back({size.height, shrunk(whole.width), shrunk(whole.height), wanted});
            left -= wanted;
            size.height += shrunk(whole.height);
        }
    }

    /// As orb.cl reads it.
    struct Level {
        int top, width, height, wanted;
    };

    /// Of the atlas.
    Size size;
    std::vector<Level> levels;
    std::vector<float> scales;
};

/// OpenCV's patterns keep within this, so a turned pair stays inside the margin.
constexpr int farthest_in_a_pattern = 15;

std::vector<std::int8_t> pairs_in(const ImageOrNumbers& pattern) {
    std::vector<std::int8_t> pairs;
    for (const std::vector<double>& row : rows_of("pattern", pattern, 4)) {
        for (const double offset : row) {
            if (std::abs(offset) > farthest_in_a_pattern || offset != std::floor(offset))
                refuse_argument("pattern", "pattern must hold whole numbers from -{0} to {0}, but has {1}",
                                farthest_in_a_pattern, offset);
            pairs.push_back(static_cast<std::int8_t>(offset));
        }
    }
    if (pairs.size() != 1024)
        refuse_argument("pattern", "pattern must have 256 rows, but has {}", pairs.size() / 4);
    return pairs;
}

Image levels_in_one(const Image& src, const Pyramid& pyramid) {
    std::vector<Image> levels;
    std::vector<Size> corners;
    for (const Pyramid::Level& level : pyramid.levels) {
        levels.push_back(levels.empty() ? src
                                        : cloom::resize(levels.back(), level.width, level.height,
                                                        Interpolation::linear_exact));
        corners.emplace_back(0, level.top);
    }
    return atlas_of(levels, corners, pyramid.size);
}

Images features_in(const Image& atlas, const Pyramid& pyramid, int max_features, int threshold,
                   const Image& pairs) {
    const Device device = atlas.device();
    const auto count = static_cast<int>(pyramid.levels.size());
    const Image levels({pyramid.levels.data(), Type::i32, {4, count}}, device),
        scales(pyramid.scales, device);
    WholeKernel node(atlas, {core_source("scan.cl"), kernel_source("marks.cl"), core_source("sort.cl"),
                             kernel_source("fast.cl"), kernel_source("orb.cl")});
    const Array contrasts = corner_contrasts(node, atlas, pyramid.size, threshold, true);
    const Array places = Marks(node, contrasts, pyramid.size).list(share_of_corners, is_on_a_cpu(atlas));
    const Array corners = node.scratch(Type::i32, 4, places.rows()),
                histograms = node.zeros(Type::i32, {256, count}), shares = node.blank(Type::i32, {4, count});
    node.launch("measure_corners", {places.rows(), 1}, places, levels, orb_patch, atlas, contrasts, corners,
                histograms);
    node.launch("share_out", work_groups(count, 1, 1), levels, histograms, shares);
    const Array keys = node.list(Type::u32, 4, places.rows());
    node.launch("key_candidates", {places.rows(), 1}, places, corners, shares, keys);
    // No two corners are neighbours.
    const Array sorted = sorted_keys(node, keys, std::int64_t{pyramid.size.width} * pyramid.size.height / 4);

    const Length room = std::min<double>(max_features, room_for(pyramid.size, share_of_corners).factor);
    const Array points = node.list(Type::f32, 6, room), descriptors = node.list(Type::u8, 32, points.rows()),
                centres = node.scratch(Type::i32, 2, points.rows());
    node.launch("list_points", {keys.rows(), 1}, keys, sorted, places, corners, levels, scales, shares,
                orb_patch, centres, points, descriptors);
    node.launch("orient", {points.rows(), 1}, centres, atlas, points);
    node.launch("describe", {32, points.rows(), 16}, centres, points, cloom::gaussian_blur(atlas, 7, 2),
                pairs, descriptors);
    return node.finish({points, descriptors});
}

}  // namespace

/// Oriented corners at several scales, by level and then strongest first. A point is x, y, size, angle in
/// degrees, measure and level, in f32; its descriptor is 32 bytes.
/// @opencv ORB
/// @bound always share=0.02 tie=1e-5  That is of the points, whose angles are within half a degree. A point may give way to one whose strength differs by that share. The descriptors compare other pixels than OpenCV's, so they match those only with OpenCV's pattern.
/// @columns points x y size angle strength level
/// @types T = u8
/// @channels 1
/// @results points descriptors
/// @param max_features default=500 range=1..  How many to give at most, shared among the levels.
/// @param scale_factor default=1.2 range=1.01..4  From one level to the next.
/// @param levels default=8 range=1..32  Of the pyramid.
/// @param fast_threshold default=20 range=0..255  As for fast.
/// @table pattern default=auto  256 rows of x1, y1, x2 and y2: the pixels that each bit compares. It is cloom's own unless you say.
OP Images orb(const Image& src, int max_features, double scale_factor, int levels, int fast_threshold,
              const std::optional<ImageOrNumbers>& pattern) {
    const Image pairs(pattern ? pairs_in(*pattern) : compared_pairs(), src.device());
    const Pyramid pyramid(size_of_picture("src", src), scale_factor, levels, max_features);
    if (!pyramid.levels.empty())
        return joined(features_in(levels_in_one(src, pyramid), pyramid, max_features, fast_threshold, pairs));
    WholeKernel nothing(src, {});
    return joined(nothing.finish({nothing.list(Type::f32, 6, 1), nothing.list(Type::u8, 32, 1)}));
}

}  // namespace cloom::composite
