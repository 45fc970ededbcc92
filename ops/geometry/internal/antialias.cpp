#include "geometry/internal/antialias.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "layout/internal/extent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cloom::composite {
namespace {

struct Filter {
    /// It is 0 farther away than this.
    double support;
    double (*weight)(double distance);
};

double sinc(double x) {
    return x == 0 ? 1 : std::sin(x * std::numbers::pi) / (x * std::numbers::pi);
}

double catmull_rom(double distance) {
    const double x = std::abs(distance);
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

Filter filter_for(Interpolation interpolation) {
    switch (interpolation) {
        case Interpolation::area: return {0.5, [](double x) { return x > -0.5 && x <= 0.5 ? 1.0 : 0.0; }};
        case Interpolation::linear: return {1, [](double x) { return std::max(1 - std::abs(x), 0.0); }};
        case Interpolation::cubic: return {2, catmull_rom};
        case Interpolation::lanczos:
            return {3, [](double x) { return x >= -3 && x < 3 ? sinc(x) * sinc(x / 3) : 0; }};
        default:
            refuse_argument("interpolation",
                            "to antialias, interpolation must be linear, cubic, lanczos or area");
    }
}

/// The order of the passes decides the rounding. This is that of Pillow 13; earlier ones start along the
/// rows.
bool goes_down_first(const Picture& picture, Size size) {
    return picture.size.height - size.height > 2 * std::max(picture.size.width - size.width, 0);
}

/// The most pixels between the passes of one tile.
double pixels_between(const std::vector<Picture>& pictures, Size size, Size tile, int taps) {
    // Rows are cut at multiples of 16 bytes.
    constexpr int slack = 32;
    double most = 0;
    for (const Picture& picture : pictures) {
        const double columns = std::ceil(1.0 * tile.width * picture.size.width / size.width) + taps + slack;
        const double rows = std::ceil(1.0 * tile.height * picture.size.height / size.height) + taps;
        most = std::max(most, goes_down_first(picture, size) ? columns * tile.height : rows * tile.width);
    }
    return most;
}

/// The table that antialias.cl reads: a `Plan` for each picture, and then the taps that those point to.
class Plans {
public:
    Plans(const std::vector<Picture>& pictures, Size size, Interpolation interpolation, bool is_bytes)
        : filter_(filter_for(interpolation)), is_bytes_(is_bytes), words(plan_words * pictures.size()) {
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            const Picture& picture = pictures[i];
            const auto [columns, column_words] =
                add_taps(picture.size.width, size.width, picture.is_mirrored);
            const auto [rows, row_words] = add_taps(picture.size.height, size.height, false);
            const bool is_copy = picture.size.width == size.width && picture.size.height == size.height;
            std::ranges::copy(
                std::array{picture.start, picture.pitch, is_copy ? 1 : 0,
                           goes_down_first(picture, size) ? 1 : 0, columns, column_words, rows, row_words},
                &words[plan_words * i]);
            most_taps = std::max({most_taps, column_words - 2, row_words - 2});
        }
    }

private:
    static constexpr std::size_t plan_words = 8;

    /// For each position: its first tap, their number and their weights. Gives where they start, and the
    /// words from one position to the next.
    std::pair<int, int> add_taps(int from, int to, bool is_mirrored) {
        const double step = static_cast<double>(from) / to, stretch = std::max(step, 1.0);
        const double reach = filter_.support * stretch;
        const std::size_t start = words.size(), stride = 2 * static_cast<std::size_t>(std::ceil(reach)) + 3;
        if (start + stride * to > 1U << 28U) refuse("the weights would take more than 1 GiB");
        words.resize(start + stride * to);
        std::vector<double> weights;
        for (int i = 0; i < to; ++i) {
            const double centre = (i + 0.5) * step;
            const int first = std::max(static_cast<int>(std::floor(centre - reach + 0.5)), 0);
            const int end = std::min(static_cast<int>(std::floor(centre + reach + 0.5)), from);
            weights.clear();
            for (int k = first; k < end; ++k)
                weights.push_back(filter_.weight((k - centre + 0.5) * (1 / stretch)));
            const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
            int* word = &words[start + stride * (is_mirrored ? to - 1 - i : i)];
            *word++ = first;
            *word++ = end - first;
            for (const double weight : weights) *word++ = stored(total != 0 ? weight / total : weight);
        }
        return {static_cast<int>(start), static_cast<int>(stride)};
    }

    int stored(double weight) const {
        return is_bytes_ ? static_cast<int>(weight * 0x1p22 + std::copysign(0.5, weight))
                         : std::bit_cast<int>(static_cast<float>(weight));
    }

    Filter filter_;
    bool is_bytes_;

public:
    std::vector<int> words;
    int most_taps = 0;
};

Image resized(const Image& samples, const std::vector<Picture>& pictures, const graph::Format& result,
              Interpolation interpolation, bool is_packed) {
    const Shape& shape = result.shape;
    const Size size{static_cast<int>(shape.width), static_cast<int>(shape.height)};
    const DeviceLimits limits = detail::limits_for(samples);
    const bool is_bytes = result.type == Type::u8, is_cpu = limits.is_cpu;
    const Plans plans(pictures, size, interpolation, is_bytes);
    // What lies between the passes of a tile stays in a CPU's second cache or a GPU's local memory.
    const double room = is_cpu ? 256 << 10 : 32 << 10, pixel = shape.channels * (is_bytes ? 1 : 4);
    Size tile{is_cpu ? 256 : 32, is_cpu ? 64 : 32};
    const auto bytes = [&] { return pixels_between(pictures, size, tile, plans.most_taps) * pixel; };
    while (bytes() > room && tile.height > 8) tile.height /= 2;
    while (bytes() > room && tile.width > 16) tile.width /= 2;
    const auto tiles = [&] {
        return std::int64_t{divide_up(size.width, tile.width)} * divide_up(size.height, tile.height);
    };
    // A small result takes lower tiles, so that a GPU has enough of them.
    constexpr std::int64_t tiles_per_unit = 4;
    while (!is_cpu && tile.height > 4 && tiles() * shape.batch < tiles_per_unit * limits.compute_units)
        tile.height /= 2;
    detail::WholeKernel node(samples, {detail::core_source("antialias.cl")},
                             fmt::format("IS_BYTES={:d} CHANNELS={} IS_PACKED={:d} LANES={} ROWS_AT_ONCE={}",
                                         is_bytes, shape.channels, is_packed,
                                         is_cpu ? 1 : std::min(32, tile.width), is_bytes && !is_cpu ? 4 : 1));
    node.set_batch(shape.batch);
    const int group = is_cpu ? 1 : 128;
    const detail::Workspace workspace =
        node.workspace(tiles(), group, static_cast<std::size_t>(bytes()), bytes() * plans.most_taps / group);
    const detail::Array target = node.blank(result);
    node.launch("antialias", workspace.grid, samples, Image(plans.words, samples.device()), size, tile,
                target, workspace.memory);
    return node.finish(target);
}

}  // namespace

Type antialiased_type(Type type) {
    if (outgrows_f32(type))
        refuse_argument("src", "antialiasing works in f32, which cannot hold {}; use convert first",
                        name_of(type));
    return type == Type::u8 ? type : Type::f32;
}

Image resize_antialiased(const Image& src, Size size, Interpolation interpolation) {
    graph::Format result{antialiased_type(src.type()), src.shape()};
    result.shape.width = size.width;
    result.shape.height = size.height;
    result.shape.kept_axes |= Shape::row_axis | Shape::column_axis;
    return cloom::convert(
        resized(cloom::convert(src, result.type), {{extent_of(src)}}, result, interpolation, false),
        src.type());
}

Image resize_packed(const Image& samples, const std::vector<Picture>& pictures, int channels, Size size,
                    Interpolation interpolation) {
    const std::array<std::int64_t, 4> dims{std::ssize(pictures), size.height, size.width, channels};
    return resized(samples, pictures, {samples.type(), Shape::from_dims(dims)}, interpolation, true);
}

}  // namespace cloom::composite
