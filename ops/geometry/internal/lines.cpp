#include "geometry/internal/lines.hpp"

#include "api/operators/tables.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// The samples of a channel's line and of the ring. They lie on a thread's stack, and mostly in its first
/// cache.
constexpr int line_length = 2304, ring_length = 8192;
/// Past this, permuting the vectors that hold a vector's taps is no faster than gathering them.
constexpr int most_vectors = 10;
/// A few taps are compiled in. More go in groups across, and one by one down.
constexpr int largest_group = 5, usual_group = 4;

/// The greatest distance between the first taps of the first and the last of `count` columns, for runs of
/// columns that start at multiples of it.
int widest_spread(const std::vector<double>& first, int count) {
    double widest = 0;
    for (std::size_t i = 0; i < first.size(); i += count)
        widest = std::max(widest, first[std::min(i + count, first.size()) - 1] - first[i]);
    return static_cast<int>(widest);
}

/// Few tiles that are about equally wide. The width is 0 if not even the narrowest fits.
Size tile_for(const Taps& across, const Taps& down, int channels, int lanes, const DeviceLimits& limits) {
    const auto width = static_cast<int>(across.first.numbers.size());
    const int widest = ring_length / (channels * (down.count + 1)) / lanes * lanes;
    // Whole vectors are loaded past the last tap.
    const int longest_spread = line_length - across.count - most_vectors * lanes;
    if (widest == 0 || longest_spread < most_vectors * lanes) return 0;
    int columns = divide_up(width, widest);
    const auto tile_width = [&] { return round_up(divide_up(width, columns), lanes); };
    while (widest_spread(across.first.numbers, tile_width()) > longest_spread) columns += columns / 4 + 1;
    // Each tile fills its ring anew.
    constexpr int fewest_rows = 16;
    const int bands = divide_up(limits.tuning.strips_per_unit * limits.compute_units, columns);
    return {tile_width(),
            std::max(divide_up(static_cast<int>(down.first.numbers.size()), bands), fewest_rows)};
}

/// The taps across as the kernel reads them: padded to whole groups and whole vectors, and with the weights
/// of a vector's columns side by side.
Taps in_lanes(const Taps& across, int group, std::size_t lanes) {
    Taps padded{across.first, {}, round_up(across.count, group)};
    std::vector<double>& first = padded.first.numbers;
    first.resize(round_up(first.size(), lanes), across.first.numbers.back());
    padded.weights.numbers.resize(first.size() * padded.count);
    for (std::size_t i = 0; i < across.weights.numbers.size(); ++i) {
        const std::size_t x = i / across.count, tap = i % across.count;
        padded.weights.numbers[(x / lanes * padded.count + tap) * lanes + x % lanes] =
            across.weights.numbers[i];
    }
    return padded;
}

}  // namespace

std::optional<Image> resample_in_lines(const Image& src, const Taps& across, const Taps& down,
                                       const Rounding& rounding, Border border) {
    const DeviceLimits limits = detail::limits_for(src);
    const Type type = register_of(src.type()), real = type == Type::f64 ? type : Type::f32;
    const int lanes = lanes_of(real, limits);
    const Size size{static_cast<int>(across.first.numbers.size()),
                    static_cast<int>(down.first.numbers.size())};
    const graph::Format format{type, with_size(src.shape(), size)};
    if (!limits.is_cpu || border == Border::constant || !suits_whole_kernel({type, src.shape()}, limits) ||
        !suits_whole_kernel(format, limits))
        return {};
    const int group = across.count <= largest_group ? across.count : usual_group;
    const Taps columns = in_lanes(across, group, lanes);
    const int reach = widest_spread(columns.first.numbers, lanes) + group;
    if (reach > most_vectors * lanes) return {};
    const Size tile = tile_for(columns, down, format.shape.channels, lanes, limits);
    if (tile.width == 0) return {};

    detail::WholeKernel node(
        src, {detail::core_source("lanes.cl"), detail::core_source("resample_lines.cl")},
        fmt::format("Sample={} Scalar={} LANES={} CHANNELS={} LINE={} RING={} BORDER={}", opdef::c_name(type),
                    opdef::c_name(real), lanes, format.shape.channels, line_length, ring_length,
                    border_function(border)));
    node.define(fmt::format("IS_DOUBLE={:d} GROUP={} HAS_ONE_GROUP={:d} TAPS_DOWN={}", real == Type::f64,
                            group, columns.count == group, down.count <= largest_group ? down.count : 0));
    node.define(fmt::format("IS_FLOAT={:d} IS_WHOLE={:d} ROW_BITS={} TERM_BITS={} SUM_BITS={}",
                            is_float(type), rounding.sum_bits > 0, rounding.row_bits, rounding.term_bits,
                            rounding.sum_bits));
    if (!is_float(type)) node.define(fmt::format("LOWEST={} HIGHEST={}", lowest_of(type), highest_of(type)));
    node.loads_rows();
    const detail::Array from = node.fused_input("src", cloom::convert(src, type)),
                        result = node.fused_result("dst", format);
    const auto table = [&](const List& list, Type of) { return exec::table_on(src.device(), list, of); };
    node.launch(
        "resample_lines",
        detail::work_groups(divide_up(size.width, tile.width), divide_up(size.height, tile.height), 1), from,
        extent_of(src), table(columns.first, Type::i32), table(columns.weights, real),
        table(down.first, Type::i32), table(down.weights, real), Size(columns.count, down.count), reach,
        rounding.gain, rounding.nudge, tile, size, result);
    return cloom::convert(node.finish(result), src.type());
}

}  // namespace cloom::composite
