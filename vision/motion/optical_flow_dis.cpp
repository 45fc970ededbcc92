#include "internal/planes.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

struct DisSettings {
    /// The pictures are halved so often at least.
    int finest;
    int stride, steps, rounds;
};

struct DisLevel {
    Size size;
    Image first, second;
};

constexpr int dis_patch = 8;

/// The flow that the patches find, as planes.
Image searched_flow(const DisLevel& level, const std::optional<Image>& smaller, const DisSettings& settings) {
    const auto& [size, first, second] = level;
    const int stride = settings.stride;
    const Size patches{divide_up(size.width - dis_patch, stride) + 1,
                       divide_up(size.height - dis_patch, stride) + 1};
    PlaneKernels node(first, {kernel_source("inverse_search.cl")});
    const Array guesses = smaller ? node.blank(Type::f32, patches, 2) : node.zeros(Type::f32, patches, 2),
                better = node.blank(Type::f32, patches, 2), flow = node.planes(size, 2);
    if (smaller)
        node.launch(
            "guess_patches", patches, *smaller,
            Size(static_cast<int>(smaller->shape().width / 2), static_cast<int>(smaller->shape().height)),
            size, stride, patches, guesses);
    const Grid grid(patches, 128 * (5 + settings.steps));
    node.launch("search_patches", grid, first, second, size, stride, patches, guesses, 2, settings.steps,
                better);
    node.launch("search_patches", grid, first, second, size, stride, patches, better, 1, settings.steps,
                guesses);
    node.launch("spread_patches", {size, 32}, first, second, size, stride, patches, guesses, flow);
    return node.finish(flow);
}

Image refined_flow(const DisLevel& level, const Image& start, int rounds) {
    constexpr int tile_width = 64, tile_height = 32, halo = 4, sweeps = 5;
    const auto& [size, first, second] = level;
    PlaneKernels node(first, {kernel_source("refinement.cl")},
                      fmt::format("TILE_WIDTH={} TILE_HEIGHT={} HALO={}", tile_width, tile_height, halo));
    const Size tiles{divide_up(size.width, tile_width - 2 * halo),
                     divide_up(size.height, tile_height - 2 * halo)};
    const int group = node.is_cpu ? 1 : 256;
    const Workspace room = node.workspace(std::int64_t{tiles.width} * tiles.height, group,
                                          sizeof(float) * 2 * (tile_width + 2) * (tile_height + 2),
                                          32.0 * sweeps * tile_width * tile_height / group);
    const Array pair = node.planes(size, 2), equations = node.planes(size, 6);
    const std::array flows{node.planes(size, 2), node.planes(size, 2)};
    Array flow = node.input(start);
    node.launch("warp_second", size, first, second, size, start, pair);
    for (int round = 0; round < rounds; ++round) {
        node.launch("weigh_aims", node.in_lanes(size, 32), pair, start, flow, size, equations);
        node.launch("relax_tiles", room.grid, equations, flow, size, tiles, sweeps, room.memory,
                    flows[round % 2]);
        flow = flows[round % 2];
    }
    return node.finish(flow);
}

std::vector<DisLevel> dis_levels(const Image& src, const Image& next, Size whole, int finest) {
    // The smallest level is about four patches long, and one patch high at least.
    const int coarsest = std::max(
        std::min(
            static_cast<int>(std::lround(std::log2(std::max(whole.width, whole.height) / (4.0 * dis_patch)))),
            static_cast<int>(std::log2(std::min(whole.width, whole.height) / dis_patch))),
        0);
    std::vector<DisLevel> levels;
    // A small picture still gets three levels.
    for (int level = std::clamp(coarsest - 2, 0, finest); level <= coarsest; ++level) {
        const Size size{whole.width >> level, whole.height >> level};
        const auto shrunk = [&](const Image& picture) {
            return cloom::convert(cloom::resize(picture, size.width, size.height, Interpolation::area),
                                  Type::f32);
        };
        levels.push_back(levels.empty()
                             ? DisLevel{size, shrunk(src), shrunk(next)}
                             : DisLevel{size, shrunk(levels.back().first), shrunk(levels.back().second)});
    }
    return levels;
}

}  // namespace

/// How far each pixel moves into the next picture, by dense inverse search: x and y, as two channels of f32.
/// It is the fastest of the dense flows. Unlike OpenCV's, its patches all search at once; its error against
/// the truth is at most 5% more.
/// @opencv DISOpticalFlow
/// @types T = u8
/// @channels 1
/// @input next  The next picture.
/// @param preset default=fast values=ultrafast,fast,medium  ultrafast searches at a quarter of the size, fast then refines the flow, and medium does both at half the size.
OP Image optical_flow_dis(const Image& src, const Image& next, DisPreset preset) {
    constexpr std::array<DisSettings, 3> presets{{{2, 4, 3, 0}, {2, 4, 4, 5}, {1, 3, 6, 5}}};
    const DisSettings& settings = presets.at(static_cast<std::size_t>(preset));
    const Size whole = size_of_picture("src", src);
    check_alike(src, "next", next);
    if (std::min(whole.width, whole.height) < dis_patch)
        refuse_argument("src", "src must have {} pixels a side at least, but is {}", dis_patch,
                        describe(src.shape()));
    const std::vector<DisLevel> levels = dis_levels(src, next, whole, settings.finest);
    std::optional<Image> flow;
    for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
        flow = searched_flow(*level, flow, settings);
        if (settings.rounds > 0) flow = refined_flow(*level, *flow, settings.rounds);
    }
    const Size size = levels.front().size;
    PlaneKernels node(src, {kernel_source("flow_planes.cl")});
    const Array pairs = node.blank(Type::f32, size, 2);
    node.launch("interleave_flow", size, *flow, size, 1.0 * whole.width / size.width,
                1.0 * whole.height / size.height, pairs);
    return cloom::resize(node.finish(pairs), whole.width, whole.height);
}

}  // namespace cloom::composite
