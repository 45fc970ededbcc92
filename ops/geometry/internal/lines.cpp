#include "geometry/internal/lines.hpp"

#include "geometry/internal/resampling.hpp"

namespace cloom::composite {
namespace {

/// The samples of the ring, which lies beside the lines.
constexpr int ring_length = 8192;
/// Past this, permuting the vectors that hold a vector's taps is no faster than gathering them.
constexpr int most_vectors = 10;
/// More taps than `largest_group` go in such groups across, and one by one down.
constexpr int usual_group = 4;

/// Few tiles that are about equally wide. The width is 0 if not even the narrowest fits.
Size tile_for(const Taps& across, const Taps& down, int channels, int lanes, const DeviceLimits& limits) {
    const auto width = static_cast<int>(across.first.numbers.size());
    const int widest = ring_length / (channels * (down.count + 1)) / lanes * lanes;
    // Whole vectors are loaded past the last tap.
    const int longest_spread = line_length - across.count - most_vectors * lanes;
    if (widest == 0 || longest_spread < most_vectors * lanes) return 0;
    int columns = divide_up(width, widest);
    const auto tile_width = [&] { return round_up(divide_up(width, columns), lanes); };
    if (widest_spread(across.first.numbers, lanes) > longest_spread) return 0;
    while (widest_spread(across.first.numbers, tile_width()) > longest_spread) columns += columns / 4 + 1;
    return {tile_width(), tile_height(static_cast<int>(down.first.numbers.size()), columns, limits)};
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

/// Permuting takes an instruction for each stretch of a line that a vector of columns reaches into, and
/// copying costs the same at any step. With AVX2, copying is faster from two stretches for colours of bytes,
/// and else from three. Other widths of vector are taken to cost the same for each instruction.
bool copying_is_faster(const Resampling& job, int reach, int lanes) {
    constexpr int avx2_lanes = 8, avx512_lanes = 16;
    // AVX-512 permutes two vectors at once.
    const int stretches = divide_up(reach, lanes == avx512_lanes ? 2 * lanes : lanes);
    const int fewest = job.type == Type::u8 && job.format.shape.channels > 1 ? 2 : 3;
    return stretches * avx2_lanes >= fewest * lanes;
}

std::optional<Image> on_a_cpu(const Resampling& job) {
    if (auto halved = halved_on_a_cpu(job)) return halved;
    const Taps across = without_idle_taps(job.across), down = without_idle_taps(job.down);
    const int lanes = lanes_of(job.real, job.limits);
    const int group = across.count <= largest_group ? across.count : usual_group;
    const Taps columns = in_lanes(across, group, lanes);
    const int reach = widest_spread(columns.first.numbers, lanes) + group;
    const Size tile = tile_for(columns, down, job.format.shape.channels, lanes, job.limits), size = job.size;
    if (tile.width == 0) return {};

    const bool halves = size.width > 1 && takes_every_other(across);
    const bool copies = (job.type == Type::u8 || job.type == Type::u16) && columns.count == group &&
                        !halves && tile.width <= line_length && copying_is_faster(job, reach, lanes);
    detail::WholeKernel node =
        copies ? job.node({"copy_taps.cl", "across_by_copying.cl", "resample_lines.cl"}, lanes)
               : job.node({"load_lines.cl", "across_by_permuting.cl", "resample_lines.cl"}, lanes);
    // Each macro that varies with the sizes costs a build, so a method gets only its own.
    node.define(copies ? fmt::format("MOST_COLUMNS={}", line_length)
                       : fmt::format("Entry={} HALVES={:d} REACHES_FAR={:d}", opdef::c_name(job.real), halves,
                                     reach > most_vectors * lanes));
    node.define(fmt::format("LINE={} RING={} IS_DOUBLE={:d} GROUP={} HAS_ONE_GROUP={:d} TAPS_DOWN={}",
                            line_length, ring_length, job.real == Type::f64, group, columns.count == group,
                            down.count <= largest_group ? down.count : 0));
    node.loads_rows();
    const detail::Array from = node.fused_input("src", cloom::convert(job.src, job.type)),
                        result = node.fused_result("dst", job.format);
    node.launch(
        "resample_lines",
        detail::work_groups(divide_up(size.width, tile.width), divide_up(size.height, tile.height), 1), from,
        extent_of(job.src), job.table(columns.first, Type::i32), job.table(columns.weights, job.real),
        job.table(down.first, Type::i32), job.table(down.weights, job.real), Size(columns.count, down.count),
        reach, job.rounding.gain, tile, size, result);
    return node.finish(result);
}

}  // namespace

std::optional<Image> resample_in_lines(const Image& src, const Taps& across, const Taps& down,
                                       const Rounding& rounding, const Edges& edges) {
    const Resampling job{src, across, down, rounding, edges};
    if (edges.border == Border::constant || !suits_whole_kernel({job.type, src.shape()}, job.limits) ||
        !suits_whole_kernel(job.format, job.limits))
        return {};
    const std::optional<Image> result = job.limits.is_cpu ? on_a_cpu(job) : resampled_in_tiles(job);
    if (!result) return {};
    return cloom::convert(*result, src.type());
}

}  // namespace cloom::composite
