#include "statistics/internal/bins.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

// The least value of the type in [low, high] for which `reached` holds, or else `high`.
template <class Test>
double least_with(Type type, double low, double high, const Test& reached) {
    if (reached(low)) return low;
    for (;;) {
        const double middle = narrow_to(type, low / 2 + high / 2);
        if (middle <= low || middle >= high) return high;
        (reached(middle) ? high : low) = middle;
    }
}

/// Whether a guess in f32 is less than a bin off at each edge, and so at most one bin off between them.
bool are_even(const std::vector<double>& edges, double density) {
    const double farthest = std::max(std::abs(edges.front()), std::abs(edges.back()));
    // That leaves room for rounding, and for a device that takes the smallest floats as 0.
    if (farthest * density > 0x1p18 || farthest > 0x1p100 || density > 0x1p100) return false;
    for (std::size_t bin = 0; bin < edges.size(); ++bin) {
        if (std::abs((edges[bin] - edges.front()) * density - static_cast<double>(bin)) > 0.75) return false;
    }
    return true;
}

/// The shift that gives the bins of small integers, if there is one.
std::optional<int> shift_for(Type type, int bins, double start, double end) {
    if (is_float(type) || size_of(type) > 2 || start != std::floor(start) || start < -0x1p24 || end > 0x1p24)
        return {};
    const int shift = std::ilogb((end - start) / bins);
    return shift >= 0 && end - start == std::ldexp(bins, shift) ? std::optional(shift) : std::nullopt;
}

}  // namespace

Image bins_of(const Image& src, int bins, std::optional<double> low, std::optional<double> high) {
    const Type type = src.type();
    const double start = low.value_or(is_float(type) ? 0 : lowest_of(type));
    const double end = high.value_or(is_float(type) ? 1 : highest_of(type) + 1);
    const double density = bins / (end - start);
    if (!std::isfinite(density) || density <= 0)
        refuse_argument("high", "the bins must span a finite range, but go from {} to {}", start, end);
    if (type == Type::u8 && bins == 256 && start == 0 && end == 256) return cloom::convert(src, Type::i32);
    if (const std::optional<int> shift = shift_for(type, bins, start, end))
        return primitive::bin_by_shift(src, static_cast<int>(start), static_cast<int>(end), *shift);
    // Bins are defined in doubles, which phones lack. So the host finds the first sample of each.
    const Type wide = wide_of(type);
    const double least = std::max(lowest_of(wide), narrow_to(wide, start - std::abs(start) - 1));
    const double most = std::min(highest_of(wide), narrow_to(wide, end + std::abs(end) + 1));
    const bool counts_white = !high && is_float(type);
    List edges;
    for (int bin = 0; bin <= bins; ++bin) {
        edges.numbers.push_back(least_with(wide, least, most, [&](double sample) {
            const bool past_end = counts_white ? sample > end : sample >= end;
            return past_end || (bin < bins && sample >= start &&
                                (bin == 0 || std::floor(sample * density - start * density) >= bin));
        }));
    }
    if (type != Type::u8) return primitive::bin_of(src, edges, density, are_even(edges.numbers, density));
    List of_levels;
    for (int level = 0; level < 256; ++level) {
        const auto bin = std::ranges::upper_bound(edges.numbers, level) - edges.numbers.begin() - 1;
        of_levels.numbers.push_back(bin < bins ? static_cast<double>(bin) : -1);
    }
    return primitive::look_up(src, of_levels, Type::i32);
}

}  // namespace cloom::composite
