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
    node.define(fmt::format("Entry=uchar LINE={} TAPS_ACROSS={} TAPS_DOWN={} ACROSS={} DOWN={}", line_length,
                            across.size(), down.size(), fmt::join(across, ","), fmt::join(down, ",")));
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

}  // namespace cloom::composite
