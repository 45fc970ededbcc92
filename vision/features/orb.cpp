#include "features/fast.hpp"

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

struct Atlas {
    Image pixels;
    Size size;
    /// For each level its first row, its width and its height, and a 0.
    std::vector<int> levels;
};

Atlas pyramid_of(const Kernels& kernels, const Image& src, Size size, double scale_factor, int count) {
    std::vector<int> levels;
    int rows = 0;
    for (int i = 0; i < count; ++i) {
        const auto shrunk = [&](int side) {
            return static_cast<int>(std::lrint(side / std::pow(scale_factor, i)));
        };
        if (std::min(shrunk(size.width), shrunk(size.height)) <= 2 * orb_patch) break;
        levels.insert(levels.end(), {rows, shrunk(size.width), shrunk(size.height), 0});
        rows += shrunk(size.height);
    }
    const Image pixels = kernels.zeros(Type::u8, {size.width, rows});
    Image level = src;
    for (std::size_t i = 0; i < levels.size(); i += 4) {
        if (i > 0) level = cloom::resize(level, levels[i + 1], levels[i + 2], Interpolation::linear_exact);
        const Size words{divide_up(levels[i + 1], 16), levels[i + 2]};
        kernels.run("place_level", {words}, level, words, levels[i], pixels);
    }
    return {pixels, {size.width, rows}, levels};
}

struct Corner {
    float x, y, score, measure;
};

/// Twice as many as are wanted by FAST's score, with all that tie, and of those the best by Harris's measure.
std::vector<Corner> best_of(std::span<const Corner> corners, std::size_t wanted) {
    std::array<std::size_t, 257> counts{};
    for (const Corner& corner : corners) ++counts[static_cast<std::size_t>(corner.score + 1)];
    std::size_t least = 256;
    for (std::size_t enough = counts[least]; least > 1 && enough / 2 < wanted;) enough += counts[--least];
    std::vector<Corner> best;
    std::ranges::copy_if(corners, std::back_inserter(best),
                         [&](const Corner& corner) { return corner.score + 1 >= static_cast<float>(least); });
    std::ranges::stable_sort(best, std::greater(), &Corner::measure);
    best.resize(std::min(best.size(), wanted));
    return best;
}

std::vector<Corner> corners_in(const Kernels& kernels, const Atlas& atlas, int threshold) {
    const Device device = atlas.pixels.device();
    const Image contrasts =
        corner_contrasts(Kernels(device, "fast.cl"), atlas.pixels, atlas.size, threshold, true);
    const Marks marks = find_marks(contrasts);
    std::vector<Corner> corners(marks.count);
    if (corners.empty()) return corners;
    const Image measured = kernels.blank(Type::f32, {marks.count, 1}, 4);
    kernels.run("measure_corners", {{marks.count, 1}}, marks.places, marks.count, Image(atlas.levels, device),
                orb_patch, atlas.pixels, contrasts, measured);
    measured.read({corners.data(), Type::f32, measured.shape()});
    return corners;
}

}  // namespace

/// Oriented corners at several scales, by level and then strongest first. A point is x, y, size, angle in
/// degrees, measure and level, in f32; its descriptor is 32 bytes.
/// @opencv ORB
/// @bound always share=0.02 tie=1e-5  That is of the points, whose angles are within half a degree. A point may give way to one whose strength differs by that share. The descriptors compare other pixels than OpenCV's, so match them only with cloom's.
/// @types T = u8
/// @channels 1
/// @results points descriptors
/// @param max_features default=500 range=1..  How many to give at most, shared among the levels.
/// @param scale_factor default=1.2 range=1.01..4  From one level to the next.
/// @param levels default=8 range=1..32  Of the pyramid.
/// @param fast_threshold default=20 range=0..255  As for fast.
OP Images orb(const Image& src, int max_features, double scale_factor, int levels, int fast_threshold) {
    const Size size = size_of_picture("src", src);
    const Device device = src.device();
    const auto none = [&] {
        return Images{list_from<float>({}, 6, device), list_from<std::uint8_t>({}, 32, device)};
    };
    if (std::min(size.width, size.height) <= 2 * orb_patch) return none();
    const Kernels kernels(device, "orb.cl");
    const Atlas atlas = pyramid_of(kernels, src, size, scale_factor, levels);
    const std::vector<Corner> corners = corners_in(kernels, atlas, fast_threshold);
    const Image soft = cloom::gaussian_blur(atlas.pixels, 7, 2);
    evaluate({soft}, {.wait = false});

    std::vector<float> rows;
    std::vector<int> places;
    const double share = max_features * (1 - 1 / scale_factor) / (1 - std::pow(scale_factor, -levels));
    for (int level = 0, left = max_features; 4 * level < std::ssize(atlas.levels); ++level) {
        const auto scale = static_cast<float>(std::pow(scale_factor, level));
        const int wanted = level + 1 == levels
                               ? left
                               : static_cast<int>(std::min<double>(left, std::nearbyint(share / scale)));
        left -= wanted;
        const auto top = static_cast<float>(atlas.levels[4 * level]);
        const auto from = [&](float y) { return std::ranges::lower_bound(corners, y, {}, &Corner::y); };
        for (const Corner& corner :
             best_of({from(top), from(top + static_cast<float>(atlas.levels[4 * level + 2]))}, wanted)) {
            rows.insert(rows.end(), {corner.x * scale, (corner.y - top) * scale, orb_patch * scale, 0,
                                     corner.measure, static_cast<float>(level)});
            places.insert(places.end(), {static_cast<int>(corner.x), static_cast<int>(corner.y)});
        }
    }
    if (places.empty()) return none();

    const int count = static_cast<int>(places.size()) / 2;
    const Image points = list_from(rows, 6, device), centres(places, device), pairs(compared_pairs(), device);
    const Image descriptors = kernels.blank(Type::u8, {32, count});
    kernels.run("orient", {{count, 1}}, centres, count, atlas.pixels, points);
    kernels.run("describe", {{32, count}, 16}, centres, count, points, soft, pairs, descriptors);
    return {points, descriptors};
}

}  // namespace cloom::composite
