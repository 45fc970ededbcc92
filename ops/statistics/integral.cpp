#include "arithmetic/internal/precision.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

namespace cloom::composite {
namespace {

constexpr int chunk = 512, most_bands = 32;

/// A sum for each column of each band, in whole chunks.
graph::Format column_sums(const graph::Format& result, int bands) {
    const Shape& shape = result.shape;
    return {result.type,
            {round_up<std::int64_t>(shape.width, chunk) * shape.channels, bands, 1, shape.batch}};
}

/// Two passes over the terms, and only one over the result.
Image in_bands(const Image& terms, const graph::Format& format, const DeviceLimits& limits) {
    const Size size = extent_of(terms);
    const int channels = format.shape.channels;
    const int rows = divide_up(size.height, std::min(2 * limits.compute_units, most_bands)),
              bands = divide_up(size.height, rows);
    // Only unsigned sums are defined to wrap.
    detail::WholeKernel node(
        terms, {detail::core_source("lanes.cl"), detail::core_source("integrate_bands.cl")},
        fmt::format("Sample={} Scalar={} LANES={} CHANNELS={} CHUNK={}", opdef::c_name(format.type),
                    format.type == Type::i64 ? "ulong" : "uint", lanes_of(format.type, limits), channels,
                    chunk));
    node.loads_rows();
    const graph::Format scratch = column_sums(format, bands);
    const detail::Array src = node.fused_input("src", terms), result = node.fused_result("dst", format),
                        sums = node.blank(scratch), own = node.blank(scratch);
    if (bands > 1) node.launch("sum_bands", detail::work_groups(bands - 1, 1, 1), src, size, rows, sums);
    node.launch("integrate_bands", detail::work_groups(bands, 1, 1), src, size, rows, sums, own, result);
    return node.finish(result);
}

}  // namespace

/// The sum of all samples above and to the left of each corner, in an image one wider and one taller.
/// @opencv integral
/// @bound result=f32 relative=1e-5  OpenCV adds in a row, and so rounds more.
/// @types T = u8 u16 i16 f32 f64
/// @types U = i32 f32 i64 f64
/// @param type default=open binds=U  The result's type: i32 for u8, which wraps past 2^31, and else f64.
/// @param squares default=false  Sums the squares, in f64 unless you say.
OP Image integral(const Image& src, std::optional<Type> type, bool squares) {
    const Type result = type.value_or(src.type() == Type::u8 && !squares ? Type::i32 : Type::f64);
    Image terms = cloom::convert(src, result);
    if (result == Type::i32) terms = primitive::same_bits(terms, Type::u32);
    if (squares) terms = primitive::square(terms);
    const Size size = size_from(src.shape().width + 1, src.shape().height + 1);
    const graph::Format format{terms.type(), with_size(terms.shape(), size)};
    const DeviceLimits limits = detail::limits_for(src);
    const bool fits =
        suits_whole_kernel(format, limits) && suits_whole_kernel(column_sums(format, most_bands), limits);
    const Image sums = limits.is_cpu && !is_float(result) && fits
                           ? in_bands(terms, format, limits)
                           : primitive::sums_down(primitive::sums_across(terms, size));
    return result == Type::i32 ? primitive::same_bits(sums, result) : sums;
}

}  // namespace cloom::composite
