#include "geometry/internal/resampling.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <span>

namespace cloom::composite {
namespace {

/// The weights, if they halve an axis, are few and not negative, and are the same everywhere. Else none.
std::span<const double> halving_weights(const Taps& taps) {
    const std::vector<double>& all = taps.weights.numbers;
    const std::span first(all.data(), static_cast<std::size_t>(taps.count));
    const bool suits = taps.count <= largest_group && takes_every_other(taps) &&
                       std::ranges::min(first) >= 0 &&
                       std::equal(all.begin() + taps.count, all.end(), all.begin());
    return first.first(suits ? first.size() : 0);
}

std::string macros_for(std::span<const double> across, std::span<const double> down) {
    return fmt::format("TAPS_ACROSS={} TAPS_DOWN={} ACROSS={} DOWN={}", across.size(), down.size(),
                       fmt::join(across, ","), fmt::join(down, ","));
}

}  // namespace

std::optional<Image> halved_on_a_cpu(const Resampling& job) {
    const Rounding& rounding = job.rounding;
    const auto across = halving_weights(job.across), down = halving_weights(job.down);
    const double total = std::reduce(across.begin(), across.end()) * std::reduce(down.begin(), down.end());
    // A mean of bytes needs no saturation.
    if (job.type != Type::u8 || rounding.row_bits + rounding.term_bits > 0 || rounding.sum_bits < 1 ||
        rounding.sum_bits > 8 || total != 1 << rounding.sum_bits)
        return {};
    detail::WholeKernel node = job.node({"load_lines.cl", "halve_lines.cl"}, lanes_of(job.real, job.limits));
    node.define(fmt::format("Entry=uchar LINE={} {}", line_length, macros_for(across, down)));
    node.loads_rows();
    // Whole vectors are loaded past the last tap.
    const int columns = divide_up(job.size.width, line_length / 2 - 32);
    const Size tile{divide_up(job.size.width, columns), tile_height(job.size.height, columns, job.limits)},
        start{static_cast<int>(job.across.first.numbers[0]), static_cast<int>(job.down.first.numbers[0])};
    const detail::Array from = node.fused_input("src", job.src),
                        result = node.fused_result("dst", job.format);
    node.launch("halve_lines",
                detail::work_groups(divide_up(job.size.width, tile.width),
                                    divide_up(job.size.height, tile.height), 1),
                from, extent_of(job.src), start, tile, job.size, result);
    return node.finish(result);
}

std::optional<Image> halved_in_runs(const Resampling& job) {
    // On an H200, tiles are faster for wider pixels, and a small picture needs short work-items to fill it.
    constexpr int run = 4, widest_pixel = 4, short_item = 2, tall_item = 4, items_per_unit = 512;
    const auto across = halving_weights(job.across), down = halving_weights(job.down);
    const auto before = static_cast<int>(-job.across.first.numbers[0]);
    if (across.empty() || down.empty() || std::ranges::min(across) == 0 || before < 0 ||
        before + 2 > std::ssize(across) || size_of(job.type) * job.format.shape.channels > widest_pixel)
        return {};
    const int columns = divide_up(job.size.width, run);
    const std::int64_t tall_items = job.format.shape.batch * columns * job.size.height / tall_item;
    const int rows = tall_items / job.limits.compute_units >= items_per_unit ? tall_item : short_item;
    detail::WholeKernel node = job.node({"halve_runs.cl"}, run);
    node.define(fmt::format("BEFORE={} {}", before, macros_for(across, down)));
    node.move_runs_of(run);
    const detail::Array from = node.fused_input("src", cloom::convert(job.src, job.type)),
                        result = node.fused_result("dst", job.format);
    node.launch("halve_runs",
                detail::Grid(columns, divide_up(job.size.height, rows),
                             (2 * rows + job.down.count) * (2 * run + job.across.count)),
                from, extent_of(job.src), static_cast<int>(job.down.first.numbers[0]), job.rounding.gain,
                rows, job.size, result);
    return node.finish(result);
}

}  // namespace cloom::composite
