#include "internal/marks.hpp"
#include "internal/planes.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace cloom::composite {
namespace {

/// The steps of one cycle of fast explicit diffusion that lasts so long. Half of them are unstable alone, so
/// they come in an order that keeps rounding errors small.
std::vector<double> diffusion_steps(double time) {
    constexpr double longest_stable = 0.25;
    const auto count = static_cast<int>(std::ceil(std::sqrt(3 * time / longest_stable + 0.25) - 0.5 - 1e-8));
    int stride = std::max(static_cast<int>(std::lrint(count * (2 - std::numbers::phi))), 1);
    while (std::gcd(stride, count) != 1) ++stride;
    std::vector<double> steps;
    for (int i = 0; i < count; ++i)
        steps.push_back(
            1.5 * time / (count * (count + 1)) /
            std::pow(std::cos(std::numbers::pi * (2 * (i * stride % count) + 1) / (4 * count + 2)), 2));
    return steps;
}

/// For each of a descriptor's 486 bits, the two sums of akaze.cl that it compares. Users store descriptors,
/// so these never change.
std::vector<std::uint8_t> compared_cells() {
    constexpr int cells = 29, bytes = 61;
    std::vector<std::uint8_t> pairs;
    for (const auto& [first, end] : {std::pair(0, 4), std::pair(4, 13), std::pair(13, cells)}) {
        for (int kind = 0; kind < 3; ++kind) {
            for (int a = first; a < end; ++a) {
                for (int b = a + 1; b < end; ++b)
                    pairs.insert(pairs.end(), {static_cast<std::uint8_t>(kind * cells + a),
                                               static_cast<std::uint8_t>(kind * cells + b)});
            }
        }
    }
    pairs.resize(std::size_t{16} * bytes);
    return pairs;
}

/// Launches scale_space.cl's kernels.
class ScaleSpace {
public:
    struct Level {
        Size size;
        /// The side of its pixels and its scale, in pixels of the picture.
        double pixel, sigma;
        Array brightness, slopes, strengths;

        int reach() const { return static_cast<int>(std::lrint(1.5 * sigma / pixel)); }
    };

    ScaleSpace(PlaneKernels& node, const Image& src, int octaves, int layers)
        : node_(node),
          whole_(size_of_picture("src", src)),
          soft_(node.planes(whole_, 1)),
          conductivity_(node.planes(whole_, 1)),
          spare_(node.planes(whole_, 1)),
          contrast_(node.blank(Type::f32, 1)) {
        constexpr double first_sigma = 1.6;
        const Image picture = cloom::convert(src, Type::f32, 1.0 / 255);
        const Array counts = node.zeros(Type::i32, {512, 1});
        node.launch("soften", node.in_lanes(whole_), picture, whole_, soft_);
        node.launch("count_slopes", Size(divide_up(whole_.width, 4), divide_up(whole_.height, 4)), soft_,
                    whole_, counts);
        node.launch("find_contrast", work_groups(1, 1, 1), counts, contrast_);
        const Array first = node.input(cloom::gaussian_blur(picture, 9, first_sigma, 0, Border::replicate));
        add_level(whole_, 0, first_sigma, first, first);
        for (int i = 1; i < octaves * layers; ++i) {
            const int octave = i / layers;
            const Size size{whole_.width >> octave, whole_.height >> octave};
            if (octave > 0 && (size.width < 80 || size.height < 40)) break;
            evolve(size, octave, first_sigma * std::exp2(1.0 * i / layers));
        }
    }

    std::vector<Level> levels;

private:
    void add_level(Size size, int octave, double sigma, Array soft, Array brightness) {
        const Level& level = levels.emplace_back(
            Level{size, std::exp2(octave), sigma, brightness, node_.planes(size, 2), node_.planes(size, 1)});
        // The slope that counts as an edge falls by a quarter with each octave.
        node_.launch("take_slopes", node_.in_lanes(size), soft, size, level.reach(), contrast_,
                     std::pow(0.75, -2 * octave), conductivity_, level.slopes);
        node_.launch("take_strengths", node_.in_lanes(size), level.slopes, size, level.reach(),
                     level.strengths);
    }

    void evolve(Size size, int octave, double sigma) {
        const Level last = levels.back();
        const std::vector<double> steps = diffusion_steps((sigma * sigma - last.sigma * last.sigma) / 2);
        const Array own = node_.planes(size, 1);
        // The steps go back and forth between two arrays, and end in the level's own.
        const auto target = [&](std::size_t left) { return left % 2 == 0 ? own : spare_; };
        Array current = last.brightness;
        if (size.width < last.size.width)
            node_.launch("halve", size, last.brightness, size, current = target(steps.size()));
        node_.launch("soften", node_.in_lanes(size), current, size, soft_);
        add_level(size, octave, sigma, soft_, own);
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Array next = target(steps.size() - 1 - i);
            node_.launch("diffuse", node_.in_lanes(size), std::exchange(current, next), conductivity_, size,
                         steps[i], next);
        }
    }

    PlaneKernels& node_;
    Size whole_;
    Array soft_, conductivity_, spare_, contrast_;
};

}  // namespace

/// Oriented blobs in a scale space that keeps edges, by level and then in the order of reading. A point is x,
/// y, size, angle in degrees, strength and level, in f32; its descriptor is 61 bytes. The descriptors match
/// only cloom's. They give as many right matches as OpenCV's, less 5% at most.
/// @opencv AKAZE
/// @columns points x y size angle strength level
/// @types T = u8
/// @channels 1
/// @results points descriptors
/// @param threshold default=0.001 range=0..  The least strength of a point.
/// @param octaves default=4 range=1..6  Each has half the size of the last, as far as that keeps 80 by 40 pixels.
/// @param octave_layers default=4 range=1..8  The levels in each octave.
/// @param upright default=false  Leaves the angles at 0, which matches better if the camera has not turned.
OP Images akaze(const Image& src, double threshold, int octaves, int octave_layers, bool upright) {
    constexpr int cell_count = 29, bytes = 61;
    const Size whole = size_of_picture("src", src);
    PlaneKernels node(src, {core_source("sort.cl"), kernel_source("scale_space.cl"),
                            kernel_source("keypoints.cl"), kernel_source("akaze.cl")});
    const std::vector<ScaleSpace::Level> levels = ScaleSpace(node, src, octaves, octave_layers).levels;
    const auto count = static_cast<int>(levels.size());
    const Array keys = node.list(Type::u32, 4, room_for(whole, 1.0 / 256));
    for (int i = 0; i < count; ++i) {
        const auto &own = levels[i], &finer = levels[std::max(i - 1, 0)],
                   &coarser = levels[std::min(i + 1, count - 1)];
        node.launch("find_keypoints", node.in_lanes(own.size), own.strengths, own.size, own.reach(),
                    finer.strengths, i > 0 ? finer.size : 0, coarser.strengths,
                    i + 1 < count ? coarser.size : 0, Size(finer.reach(), coarser.reach()), i, threshold,
                    keys);
    }
    const Array sorted =
        sorted_keys(node, keys, std::int64_t{whole.width} * whole.height * octave_layers / 3);
    const Array points = node.list(Type::f32, 6, keys.rows()),
                descriptors = node.list(Type::u8, bytes, keys.rows()),
                frames = node.scratch(Type::f32, 4, keys.rows()),
                cells = node.scratch(Type::f32, std::int64_t{3} * cell_count, keys.rows());
    for (int i = 0; i < count; ++i) {
        const ScaleSpace::Level& own = levels[i];
        node.launch("orient_keypoints", {keys.rows(), 1, 256}, keys, sorted, i, own.strengths, own.slopes,
                    own.size, own.reach(), own.pixel, 3 * own.sigma, upright ? 1 : 0, frames, points);
        node.launch("sum_cells", {cell_count, keys.rows(), 128}, keys, sorted, i, frames, own.brightness,
                    own.slopes, own.size, own.reach(), cells);
    }
    node.launch("compare_cells", {bytes, keys.rows(), 16}, keys, cells, Image(compared_cells(), src.device()),
                descriptors);
    return joined(node.finish({points, descriptors}));
}

}  // namespace cloom::composite
