#include "geometry/internal/lines.hpp"

#include "api/operators/tables.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"
#include "plan/plan.hpp"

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

/// Shrinking by an odd whole factor lands on pixels, and gives their neighbours no weight.
Taps without_idle_taps(const Taps& taps) {
    int begin = taps.count, end = 0;
    for (std::size_t i = 0; i < taps.weights.numbers.size(); ++i) {
        if (taps.weights.numbers[i] == 0) continue;
        const auto tap = static_cast<int>(i % taps.count);
        begin = std::min(begin, tap);
        end = std::max(end, tap + 1);
    }
    if (end - begin != 1) return taps;
    Taps single{taps.first, {}, 1};
    for (double& first : single.first.numbers) first += begin;
    for (std::size_t i = begin; i < taps.weights.numbers.size(); i += taps.count)
        single.weights.numbers.push_back(taps.weights.numbers[i]);
    return single;
}

/// One call of `resample_in_lines`.
struct Resampling {
    const Image& src;
    const Taps &across, &down;
    const Rounding& rounding;
    const Edges& edges;
    DeviceLimits limits = detail::limits_for(src);
    Type type = register_of(src.type()), real = type == Type::f64 ? type : Type::f32;
    Size size{static_cast<int>(across.first.numbers.size()), static_cast<int>(down.first.numbers.size())};
    graph::Format format{type, with_size(src.shape(), size)};

    Image table(const List& list, Type of) const { return exec::table_on(src.device(), list, of); }

    /// With the macros that resample_sums.cl needs.
    detail::WholeKernel node(std::string_view file, int lanes) const {
        detail::WholeKernel made(
            src,
            {detail::core_source("lanes.cl"), detail::core_source("resample_sums.cl"),
             detail::core_source(file)},
            fmt::format("Sample={} Scalar={} LANES={} CHANNELS={} BORDER={} MIRRORS_START={:d}",
                        opdef::c_name(type), opdef::c_name(real), lanes, format.shape.channels,
                        border_function(edges.border), edges.mirrors_start));
        made.define(fmt::format("IS_FLOAT={:d} IS_WHOLE={:d} ROW_BITS={} TERM_BITS={} SUM_BITS={}",
                                is_float(type), rounding.sum_bits > 0, rounding.row_bits, rounding.term_bits,
                                rounding.sum_bits));
        if (!is_float(type))
            made.define(fmt::format("LOWEST={} HIGHEST={}", lowest_of(type), highest_of(type)));
        return made;
    }
};

std::optional<Image> on_a_cpu(const Resampling& job) {
    const Taps across = without_idle_taps(job.across), down = without_idle_taps(job.down);
    const int lanes = lanes_of(job.real, job.limits);
    const int group = across.count <= largest_group ? across.count : usual_group;
    const Taps columns = in_lanes(across, group, lanes);
    const int reach = widest_spread(columns.first.numbers, lanes) + group;
    if (reach > most_vectors * lanes) return {};
    const Size tile = tile_for(columns, down, job.format.shape.channels, lanes, job.limits), size = job.size;
    if (tile.width == 0) return {};

    detail::WholeKernel node = job.node("resample_lines.cl", lanes);
    node.define(fmt::format("LINE={} RING={} IS_DOUBLE={:d} GROUP={} HAS_ONE_GROUP={:d} TAPS_DOWN={}",
                            line_length, ring_length, job.real == Type::f64, group, columns.count == group,
                            down.count <= largest_group ? down.count : 0));
    const std::vector<double>& first = across.first.numbers;
    node.define(fmt::format("HALVES={:d}", std::ranges::adjacent_find(first, [](double left, double right) {
                                               return right != left + 2;
                                           }) == first.end()));
    node.loads_rows();
    const detail::Array from = node.fused_input("src", cloom::convert(job.src, job.type)),
                        result = node.fused_result("dst", job.format);
    node.launch(
        "resample_lines",
        detail::work_groups(divide_up(size.width, tile.width), divide_up(size.height, tile.height), 1), from,
        extent_of(job.src), job.table(columns.first, Type::i32), job.table(columns.weights, job.real),
        job.table(down.first, Type::i32), job.table(down.weights, job.real), Size(columns.count, down.count),
        reach, job.rounding.gain, job.rounding.nudge, tile, size, result);
    return node.finish(result);
}

/// A gather reads the product of the taps for each pixel. A tile reads those across for each of the source's
/// rows, and then those down. It must save a third, since it has a barrier and fuses with less. Linear
/// resizing gains little, and most often has camera frames or textures to fuse with.
bool suits_tiles(const Resampling& job) {
    constexpr int fewest_taps = 3, most_taps = 8;
    const int across = job.across.count, down = job.down.count, taps = std::max(across, down);
    const double rows = static_cast<double>(job.src.shape().height) / job.size.height;
    return plan::prefers_tiles(job.limits) && job.real == Type::f32 && taps >= fewest_taps &&
           taps <= most_taps && 3 * (across * rows + down) <= 2 * across * down;
}

std::optional<Image> on_a_gpu(const Resampling& job) {
    // Larger tiles repeat fewer rows, but leave a compute unit too few work-groups to hide their waits.
    constexpr int group = 128, lanes = 4, tiles_per_unit = 4, lowest = 8, tallest = 64;
    constexpr std::uint64_t most_bytes = 12288;
    if (!suits_tiles(job)) return {};
    const Taps &across = job.across, &down = job.down;
    const int channels = job.format.shape.channels, width = channels > 2 ? 32 : 64,
              columns = divide_up(job.size.width, width);
    const auto sums_for = [&](int rows) {
        return (widest_spread(down.first.numbers, rows) + down.count) * channels * width;
    };
    const auto bytes_for = [&](int rows) { return sizeof(float) * sums_for(rows); };
    const std::uint64_t room = std::min(most_bytes, job.limits.local_memory_bytes / 2);
    auto height = static_cast<int>(std::clamp<std::int64_t>(
        job.format.shape.batch * job.size.height * columns / tiles_per_unit / job.limits.compute_units,
        lowest, tallest));
    while (height >= lowest / 2 && bytes_for(height) > room) --height;
    if (height < lowest / 2) return {};

    detail::WholeKernel node = job.node("resample_tiles.cl", lanes);
    node.define(fmt::format("TAPS_ACROSS={} TAPS_DOWN={} WIDTH={} TEAMS={}", across.count, down.count, width,
                            group / width));
    node.move_runs_of(lanes);
    const detail::Array from = node.fused_input("src", cloom::convert(job.src, job.type)),
                        result = node.fused_result("dst", job.format);
    const Type total = job.rounding.sum_bits > 0 ? Type::i32 : job.real;
    const int taps = (sums_for(height) * across.count + height * width * channels * down.count) / group;
    node.launch("resample_tiles",
                detail::work_groups(columns, divide_up(job.size.height, height), group, taps), from,
                extent_of(job.src), job.table(across.first, Type::i32), job.table(across.weights, total),
                job.table(down.first, Type::i32), job.table(down.weights, total), job.rounding.gain,
                job.rounding.nudge, height, job.size, detail::LocalBytes{bytes_for(height)}, result);
    return node.finish(result);
}

}  // namespace

std::optional<Image> resample_in_lines(const Image& src, const Taps& across, const Taps& down,
                                       const Rounding& rounding, const Edges& edges) {
    const Resampling job{src, across, down, rounding, edges};
    if (edges.border == Border::constant || !suits_whole_kernel({job.type, src.shape()}, job.limits) ||
        !suits_whole_kernel(job.format, job.limits))
        return {};
    const std::optional<Image> result = job.limits.is_cpu ? on_a_cpu(job) : on_a_gpu(job);
    if (!result) return {};
    return cloom::convert(*result, src.type());
}

}  // namespace cloom::composite
