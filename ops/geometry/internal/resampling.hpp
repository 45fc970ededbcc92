#pragma once

#include "api/operators/tables.hpp"
#include "base/samples.hpp"
#include "geometry/internal/lines.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

#include <algorithm>

// What the kernels behind `resample_in_lines` share.
namespace cloom::composite {

/// The samples of a channel's line. It lies on a thread's stack, and mostly in its first cache.
inline constexpr int line_length = 2304;
/// So many taps are compiled in on a CPU.
inline constexpr int largest_group = 5;

/// The greatest distance between the first taps of the first and the last of `count` columns, for runs of
/// columns that start at multiples of it.
inline int widest_spread(const std::vector<double>& first, int count) {
    double widest = 0;
    for (std::size_t i = 0; i < first.size(); i += count)
        widest = std::max(widest, first[std::min(i + count, first.size()) - 1] - first[i]);
    return static_cast<int>(widest);
}

inline bool takes_every_other(const Taps& taps) {
    return std::ranges::adjacent_find(taps.first.numbers, [](double left, double right) {
               return right != left + 2;
           }) == taps.first.numbers.end();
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
    detail::WholeKernel node(std::initializer_list<std::string_view> files, int lanes) const {
        std::vector sources{detail::core_source("lanes.cl"), detail::core_source("resample_sums.cl")};
        std::ranges::transform(files, std::back_inserter(sources), detail::core_source);
        detail::WholeKernel made(
            src, std::move(sources),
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

/// Each gives nothing for a job that does not suit it.
std::optional<Image> halved_on_a_cpu(const Resampling& job);
std::optional<Image> halved_in_runs(const Resampling& job);
std::optional<Image> resampled_in_tiles(const Resampling& job);

}  // namespace cloom::composite
