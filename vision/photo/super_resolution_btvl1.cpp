#include "internal/planes.hpp"

#include <cmath>
#include <numeric>

namespace cloom::composite {
namespace {

/// How a frame's pixel sees the fine grid along one axis: a Gaussian lens, and then the mean over its own
/// width.
std::vector<float> sensor_taps(int scale, double sigma) {
    const int reach = static_cast<int>(std::ceil(scale / 2.0 + 2.5 * sigma));
    const double width = std::max(sigma, 1e-3) * std::sqrt(2.0);
    std::vector<double> taps;
    for (int i = -reach; i <= reach; ++i)
        taps.push_back(std::erf((i + scale / 2.0) / width) - std::erf((i - scale / 2.0) / width));
    const double total = std::accumulate(taps.begin(), taps.end(), 0.0);
    for (double& tap : taps) tap /= total;
    return {taps.begin(), taps.end()};
}

}  // namespace

/// One larger and sharper picture from several frames of a scene that moves a little, by bilateral total
/// variation with an L1 norm. Unlike OpenCV's, it lays the frames on the fine grid once, so its parameters
/// have other scales; it gains at least as much over cubic resizing.
/// @opencv superres::createSuperResolution_BTVL1
/// @types T = u8
/// @channels 1 3
/// @input pictures  The frames, of one size. Nine is a usual number.
/// @param scale default=4 range=1..8  Each side grows by this factor.
/// @param iterations default=60 range=0..10000  The steps of the descent.
/// @param smoothness default=0.01 range=0..1  OpenCV's lambda: more gives flatter regions, and less noise.
/// @param alpha default=0.7 range=0..1  How much less a neighbour counts in that for each pixel that it lies farther off.
/// @param btv_kernel_size default=3 range=1..15 parity=odd  The side of the window of those neighbours.
/// @param blur_sigma default=0.5 range=0..16  The blur of the lens, in pixels of the result.
/// @param reference default=auto range=0..  The index of the frame to enlarge. It is the middle one unless you say.
OP Image super_resolution_btvl1(const Images& pictures, int scale, int iterations, double smoothness,
                                double alpha, int btv_kernel_size, double blur_sigma,
                                std::optional<int> reference) {
    const Images frames = pictures_of_one_size(pictures, 1);
    const int chosen = reference.value_or(static_cast<int>(frames.size() / 2)),
              channels = frames[0].shape().channels;
    if (chosen >= std::ssize(frames))
        refuse_argument("reference", "reference must name a frame from 0 to {}, but is {}", frames.size() - 1,
                        chosen);
    const Size coarse = size_of_picture("pictures", frames[0]), size = scaled(coarse, scale);
    const Image guess = cloom::resize(frames[chosen], size.width, size.height, Interpolation::cubic),
                gray = cloom::gray(frames[chosen]);
    size_of_picture("the result", guess);
    const std::vector<float> weights = sensor_taps(scale, blur_sigma);
    const Image taps(weights, guess.device());
    const auto reach = static_cast<int>(weights.size() / 2);

    PlaneKernels node(guess, {kernel_source("btvl1.cl")},
                      fmt::format("CHANNELS={} RADIUS={}", channels, btv_kernel_size / 2));
    const Array seen = node.zero_planes(size, channels + 1), half_blurred = node.planes(size, channels),
                result = node.blank(Type::u8, size, channels);
    Array picture = node.planes(size, channels), other = node.planes(size, channels);
    for (int i = 0; i < std::ssize(frames); ++i) {
        const Array flow = i == chosen
                               ? node.zeros(Type::f32, coarse, 2)
                               : node.input(cloom::optical_flow_farneback(gray, cloom::gray(frames[i])));
        node.launch("lay_frame", size, frames[i], flow, coarse, scale, guess, size, seen);
    }
    node.launch("start_descent", size, guess, size, seen, picture);
    const Grid grid = node.in_lanes(size, channels * (2 * reach + btv_kernel_size * btv_kernel_size));
    // With this, the weights of the frames' pixels come to about 1 for each fine pixel.
    const double per_sample = 1.0 * scale * scale / static_cast<double>(frames.size());
    for (int i = 0; i < iterations; ++i) {
        // Steps in levels, which shrink as it settles.
        const double step = 1 + 7.0 * (iterations - i) / iterations;
        node.launch("blur_across", grid, picture, size, taps, reach, half_blurred);
        node.launch("find_misses", grid, half_blurred, seen, size, taps, reach, other);
        node.launch("blur_across", grid, other, size, taps, reach, half_blurred);
        node.launch("descend", grid, picture, half_blurred, size, taps, reach, step * per_sample,
                    step * smoothness, alpha, other);
        std::swap(picture, other);
    }
    node.launch("join_channels", size, picture, size, result);
    return node.finish(result);
}

}  // namespace cloom::composite
