#include "internal/pictures.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// See farneback.cl.
std::vector<float> bell_for_fits(int reach, double sigma) {
    const auto height = [&](int x) { return std::exp(-x * x / (2 * sigma * sigma)); };
    double total = 0, second = 0, fourth = 0;
    for (int x = -reach; x <= reach; ++x) total += height(x);
    std::vector<double> table;
    for (int x = 0; x <= reach; ++x) {
        const double g = height(x) / total;
        table.insert(table.end(), {g, x * g, x * x * g, 0});
        second += 2 * g * x * x;
        fourth += 2 * g * x * x * x * x;
    }
    const double spread = fourth - second * second;
    table.insert(table.end(), {1 / second, -second / spread, 1 / spread, 1 / (second * second)});
    return {table.begin(), table.end()};
}

/// Five numbers for each pixel: the terms of a quadratic, or of the normal equations.
struct Terms {
    Terms(WholeKernel& node, Size size)
        : four(node.blank(Type::f32, size, 4)), rest(node.blank(Type::f32, size)) {}

    Array four, rest;
};

/// `sums` is scratch memory of four floats a pixel.
Terms fit_quadratics(WholeKernel& node, const Image& picture, double scale, Size size, const Image& bell,
                     Array sums) {
    const double sigma = (1 / scale - 1) / 2;
    const int side = std::max(static_cast<int>(std::lrint(5 * sigma)) | 1, 3);
    Image level = cloom::gaussian_blur(cloom::convert(picture, Type::f32), side, sigma);
    if (scale < 1) level = cloom::resize(level, size.width, size.height);
    const Terms terms(node, size);
    node.launch("fit_down", {size, 16}, level, size, bell, sums);
    node.launch("fit_across", {size, 64}, sums, size, bell, terms.four, terms.rest);
    return terms;
}

}  // namespace

/// How far each pixel moves into the next picture, by Farneback's method: x and y, as two channels of f32.
/// @opencv calcOpticalFlowFarneback
/// @bound always within=0.01 share=0.01 farthest=0.25  That is in pixels.
/// @types T = u8
/// @channels 1
/// @input next  The next picture.
/// @param pyr_scale default=0.5 range=0.1..0.99  From one level to the next.
/// @param levels default=3 range=0..64  Smaller pictures to start from, as far as they keep 32 pixels a side.
/// @param win_size default=15 range=1..255  The side of the window that is averaged.
/// @param iterations default=3 range=1..100  At each level.
/// @param poly_n default=5 range=1..15  How far the neighbourhood reaches that is fitted with a quadratic.
/// @param poly_sigma default=1.2 range=0.3..100  The standard deviation of its weights.
OP Image optical_flow_farneback(const Image& src, const Image& next, double pyr_scale, int levels,
                                int win_size, int iterations, int poly_n, double poly_sigma) {
    const Size whole = size_of_picture("src", src);
    check_alike(src, "next", next);
    const Image bell(bell_for_fits(poly_n, poly_sigma), src.device());
    while (levels > 0 && std::min(whole.width, whole.height) * std::pow(pyr_scale, levels) < 32) --levels;

    std::optional<Image> flow;
    for (int level = levels; level >= 0; --level) {
        const double scale = std::pow(pyr_scale, level);
        const Size size{static_cast<int>(std::lrint(whole.width * scale)),
                        static_cast<int>(std::lrint(whole.height * scale))};
        WholeKernel node(src, {kernel_source("farneback.cl")}, fmt::format("REACH={}", poly_n));
        const Array guess = flow ? node.input(cloom::convert(cloom::resize(*flow, size.width, size.height),
                                                             Type::f32, 1 / pyr_scale))
                                 : node.zeros(Type::f32, size, 2);
        const Terms equations(node, size), sums(node, size);
        const Terms first = fit_quadratics(node, src, scale, size, bell, sums.four),
                    second = fit_quadratics(node, next, scale, size, bell, sums.four);
        const Array found = node.blank(Type::f32, size, 2);
        node.launch("start", {size, 32}, first.four, first.rest, second.four, second.rest, size, guess,
                    equations.four, equations.rest);
        for (int left = iterations; left-- > 0;) {
            node.launch("sum_down", {size.width, divide_up(size.height, 4), 5.0 * win_size}, equations.four,
                        equations.rest, size, win_size / 2, sums.four, sums.rest);
            node.launch("solve", {size, 5.0 * win_size + 32}, sums.four, sums.rest, size, win_size / 2,
                        1.0 / (win_size * win_size), left == 0 ? 1 : 0, first.four, first.rest, second.four,
                        second.rest, equations.four, equations.rest, found);
        }
        flow = node.finish(found);
    }
    return *flow;
}

}  // namespace cloom::composite
