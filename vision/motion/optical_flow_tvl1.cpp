#include "internal/planes.hpp"

#include <cmath>

namespace cloom::composite {

/// How far each pixel moves into the next picture, by the dual TV-L1 method: x and y, as two channels of f32.
/// It keeps the edges of moving things sharp. Unlike OpenCV's, it takes a fixed number of turns; its error
/// against the truth is at most 5% more.
/// @opencv DualTVL1OpticalFlow
/// @types T = u8
/// @channels 1
/// @input next  The next picture.
/// @param tau default=0.25 range=0.001..0.25  The step of each turn.
/// @param data_weight default=0.15 range=0.001..100  The weight of the pictures. A smaller one gives a smoother flow.
/// @param theta default=0.3 range=0.001..100  How far the smooth flow may stray from the one that fits the pictures.
/// @param scales default=5 range=1..32  The sizes of the pictures, as far as they keep 16 pixels a side. Larger motions need more.
/// @param warps default=5 range=1..32  How often, at each size, the next picture is warped by the flow so far.
/// @param iterations default=10 range=1..300  The turns for each warp at full size. Smaller sizes take up to 8 times as many, for the same work.
/// @param scale_step default=0.8 range=0.25..0.99  From one size to the next.
OP Image optical_flow_tvl1(const Image& src, const Image& next, double tau, double data_weight, double theta,
                           int scales, int warps, int iterations, double scale_step) {
    struct Level {
        Size size;
        Image first, second;
    };
    check_alike(src, "next", next);
    std::vector<Level> levels{
        {size_of_picture("src", src), cloom::convert(src, Type::f32), cloom::convert(next, Type::f32)}};
    while (std::ssize(levels) < scales) {
        const Level last = levels.back();
        const Size size = scaled(last.size, scale_step);
        if (std::min(size.width, size.height) < 16) break;
        levels.push_back({size, cloom::resize(last.first, size.width, size.height),
                          cloom::resize(last.second, size.width, size.height)});
    }
    std::optional<Image> smaller;
    for (std::size_t index = levels.size(); index-- > 0;) {
        const auto& [size, first, second] = levels[index];
        PlaneKernels node(src, {kernel_source("flow_planes.cl"), kernel_source("tvl1.cl")});
        Array flow = node.zero_planes(size, 2), other_flow = node.planes(size, 2),
              duals = node.zero_planes(size, 4), other_duals = node.planes(size, 4);
        const Array sloped = node.blank(Type::f32, size, 4), terms = node.planes(size, 3);
        if (smaller) node.launch("enlarge_flow", size, *smaller, levels[index + 1].size, size, flow);
        node.launch("add_slopes", size, second, size, sloped);
        const auto turns =
            std::lrint(iterations * std::min(std::pow(scale_step, -2.0 * static_cast<double>(index)), 8.0));
        for (int warp = 0; warp < warps; ++warp) {
            node.launch("linearise", {size, 64}, first, sloped, size, flow, terms);
            for (int turn = 0; turn < turns; ++turn) {
                node.launch("take_a_turn", node.in_lanes(size, 40), terms, flow, duals, size, tau,
                            data_weight, theta, other_flow, other_duals);
                std::swap(flow, other_flow);
                std::swap(duals, other_duals);
            }
            node.launch("take_medians", node.in_lanes(size, 50), flow, size, other_flow);
            std::swap(flow, other_flow);
        }
        const Array result = index > 0 ? flow : node.blank(Type::f32, size, 2);
        if (index == 0) node.launch("interleave_flow", size, flow, size, 1.0, 1.0, result);
        smaller = node.finish(result);
    }
    return *smaller;
}

}  // namespace cloom::composite
