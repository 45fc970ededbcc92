#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"
#include "detail/grid.hpp"
#include "geometry/internal/antialias.hpp"
#include "geometry/internal/lines.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

constexpr double byte_weight_unit = 2048;
// The sum of a larger block of 16-bit samples could overflow an int.
constexpr std::int64_t largest_block = 1 << 15;
// Along a block of one channel that is this wide, the primitive's loop fills a vector.
constexpr int wide_block = 10;
// A float holds each whole number up to this.
constexpr double largest_exact_sum = 1 << 24;

List in_units(List weights, double scale) {
    for (double& weight : weights.numbers) weight = std::nearbyint(weight * byte_weight_unit) * scale;
    return weights;
}

/// A thumbnail has too few pixels to keep a GPU busy, so each axis is better shrunk in a pass of its own.
bool shrinks_in_two_passes(const Image& src, Size taps, Size size) {
    constexpr std::int64_t fewest_taps = 256, items_per_unit = 128;
    const DeviceLimits limits = detail::limits_for(src);
    return !limits.is_cpu && std::min(taps.width, taps.height) > 1 &&
           std::int64_t{taps.width} * taps.height >= fewest_taps &&
           src.shape().batch * size.width * size.height < items_per_unit * limits.compute_units;
}

Taps block_taps(std::int64_t length, int block) {
    Taps taps{{}, {std::vector<double>(static_cast<std::size_t>(length), 1)}, block};
    for (std::int64_t first = 0; first < length; first += block)
        taps.first.numbers.push_back(static_cast<double>(first));
    return taps;
}

Image by_blocks(const Image& src, Size block) {
    // OpenCV rounds the mean of 2x2 integers half up, unless there are two channels.
    const bool half_up = block.width == 2 && block.height == 2 && src.shape().channels != 2 &&
                         !is_float(src.type()) && src.type() != Type::i8;
    const Rounding mean{1.0 / (block.width * block.height)};
    const Size small_block = std::max(block.width, block.height) <= 4 ? block : 0;
    // The order of a sum matters only if it is not exact. The primitive loads one channel in vectors, across
    // small blocks or along wide ones.
    const bool is_exact = !is_float(src.type()) &&
                          block.width * block.height * (highest_of(src.type()) + 1) <= largest_exact_sum;
    const Size from = extent_of(src);
    if (is_exact &&
        shrinks_in_two_passes(src, block, {from.width / block.width, from.height / block.height})) {
        const Image columns =
            primitive::block_mean(cloom::convert(src, Type::f32), {1, block.height}, 0, 1, false);
        return cloom::convert(primitive::block_mean(columns, {block.width, 1}, 0, mean.gain, false),
                              src.type());
    }
    if (is_exact && (src.shape().channels > 1 || (small_block.width == 0 && block.width < wide_block))) {
        if (auto result = resample_in_lines(src, block_taps(src.shape().width, block.width),
                                            block_taps(src.shape().height, block.height),
                                            half_up ? Rounding{.sum_bits = 2} : mean))
            return *result;
    }
    return primitive::block_mean(src, block, small_block, mean.gain, half_up);
}

Image by_taps(const Image& src, const Taps& x, const Taps& y, Size size) {
    const Size taps{x.count, y.count};
    if (shrinks_in_two_passes(src, taps, size)) {
        // One pass also sums each row first, so the bits are the same.
        const Image real = src.type() == Type::f64 ? src : cloom::convert(src, Type::f32);
        const int height = extent_of(src).height;
        const Image rows = by_taps(real, x, block_taps(height, 1), {size.width, height});
        return cloom::convert(by_taps(rows, block_taps(size.width, 1), y, size), src.type());
    }
    if (auto result = resample_in_lines(src, x, y)) return *result;
    if (std::max(x.count, y.count) <= 4)
        return primitive::resample(src, x.first, x.weights, y.first, y.weights, taps, size);
    return primitive::resample_pixels(src, x.first, x.weights, y.first, y.weights, taps,
                                      y.count <= 8 ? y.count : 0, src.shape().channels, size);
}

// For bytes, OpenCV rounds the weights to so many bits after the point.
Image by_rounded_taps(const Image& src, Taps x, Taps y, int bits, Size size) {
    if (src.type() != Type::u8) return by_taps(src, x, y, size);
    for (Taps* taps : {&x, &y}) {
        for (double& weight : taps->weights.numbers) weight = std::nearbyint(std::ldexp(weight, bits));
    }
    if (auto result = resample_in_lines(src, x, y, {.sum_bits = 2 * bits})) return *result;
    return primitive::resample_whole(src, x.first, x.weights, y.first, y.weights, x.count, 2 * bits, size);
}

Image interpolate(const Image& src, const Axis& x, const Axis& y, Interpolation interpolation) {
    const Size size{static_cast<int>(x.to), static_cast<int>(y.to)};
    const bool is_bytes = src.type() == Type::u8;
    if (interpolation == Interpolation::cubic) {
        const auto taps = [&](const Axis& axis) {
            Taps along = cubic_taps(axis);
            if (is_bytes) along.weights = in_units(along.weights, 1 / byte_weight_unit);
            return along;
        };
        return by_taps(src, taps(x), taps(y), size);
    }
    if (interpolation == Interpolation::lanczos4)
        return by_rounded_taps(src, lanczos_taps(x), lanczos_taps(y), 11, size);
    const bool by_area = interpolation == Interpolation::area;
    const bool halves = x.from == 2 * x.to && y.from == 2 * y.to;
    const bool in_blocks =
        x.from % x.to == 0 && y.from % y.to == 0 && (x.from / x.to) * (y.from / y.to) <= largest_block;
    if (interpolation == Interpolation::linear_exact && !is_float(src.type()))
        return by_rounded_taps(src, exact_linear_taps(x), exact_linear_taps(y), 8, size);
    if (halves || (by_area && in_blocks))
        return by_blocks(src, {static_cast<int>(x.from / x.to), static_cast<int>(y.from / y.to)});
    if (by_area && x.to <= x.from && y.to <= y.from) return by_taps(src, area_taps(x), area_taps(y), size);
    Taps across = linear_taps(x, by_area, true);
    Taps down = linear_taps(y, by_area, false);
    if (!is_bytes) return by_taps(src, across, down, size);
    for (Taps* taps : {&across, &down}) taps->weights = in_units(taps->weights, 1);
    // These are the roundings of `resample_bytes`.
    if (auto result = resample_in_lines(src, across, down, {.row_bits = 4, .term_bits = 16, .sum_bits = 2}))
        return *result;
    return primitive::resample_bytes(src, across.first, across.weights, down.first, down.weights, size);
}

/// Sizes that keep the aspect, but for being rounded, leave the pixels their shape.
detail::GridChange grid_change(const Axis& x, const Axis& y) {
    using enum detail::GridChange::Fields;
    const auto across = static_cast<double>(x.from * y.to), down = static_cast<double>(y.from * x.to);
    const bool is_even = std::abs(across - down) < static_cast<double>(std::max(x.from, y.from));
    return {.stretch = is_even ? 1 : across / down, .fields = y.from == y.to ? kept : mixed};
}

}  // namespace

/// Scales the image to a new size. To shrink by much without aliasing, use area or antialias.
/// @opencv resize
/// @bound interpolation=cubic within=1  OpenCV's own result depends on the place in the row.
/// @bound interpolation=area&factor=fractional within=1
/// @bound interpolation=linear,area,lanczos4,linear_exact&src=i8,u16,i16 within=1
/// @bound interpolation=linear,cubic,area,lanczos4,linear_exact&src=u32,i32 within=4096  Weights are f32.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param width range=1..16777216  The result's width.
/// @param height range=1..16777216  The result's height.
/// @param interpolation default=linear values=nearest,linear,cubic,area,lanczos4,linear_exact,nearest_exact,lanczos  How samples are weighed. lanczos is only for antialias.
/// @param antialias default=false  Gives Pillow's result in place of OpenCV's, for linear, cubic, lanczos, and area as its box filter. Training loaders use this.
OP Image resize(const Image& src, int width, int height, Interpolation interpolation, bool antialias) {
    const Axis x{src.shape().width, width};
    const Axis y{src.shape().height, height};
    if (interpolation == Interpolation::lanczos && !antialias)
        refuse_argument("interpolation",
                        "lanczos is Pillow's filter, and needs antialias=true; OpenCV's is lanczos4");
    if (x.from == x.to && y.from == y.to) return src;
    detail::declare_grid_change(grid_change(x, y));
    if (antialias) return resize_antialiased(src, {width, height}, interpolation);
    const bool from_centres = interpolation == Interpolation::nearest_exact;
    if (from_centres || interpolation == Interpolation::nearest)
        return primitive::pick(src, nearest_taps(x, from_centres), nearest_taps(y, from_centres),
                               {width, height});
    return cloom::convert(interpolate(for_real_arithmetic(src), x, y, interpolation), src.type());
}

}  // namespace cloom::composite
