#include "geometry/internal/resampling.hpp"
#include "plan/plan.hpp"

namespace cloom::composite {
namespace {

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

}  // namespace

std::optional<Image> resampled_in_tiles(const Resampling& job) {
    // Larger tiles repeat fewer rows, but leave a compute unit too few work-groups to hide their waits.
    constexpr int group = 128, lanes = 4, tiles_per_unit = 4, lowest = 8, tallest = 64;
    constexpr std::uint64_t most_bytes = 12288;
    if (!suits_tiles(job)) return {};
    if (auto halved = halved_in_runs(job)) return halved;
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

    detail::WholeKernel node = job.node({"resample_tiles.cl"}, lanes);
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
                job.table(down.first, Type::i32), job.table(down.weights, total), job.rounding.gain, height,
                job.size, detail::LocalBytes{bytes_for(height)}, result);
    return node.finish(result);
}

}  // namespace cloom::composite
