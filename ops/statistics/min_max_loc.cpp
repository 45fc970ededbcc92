#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"
#include "statistics/internal/masks.hpp"

namespace cloom::composite {
namespace {

/// Its keys have 32 bits, and a sign. A mask of another shape is left for the primitives to refuse.
bool suits_one_pass(const Image& src, const std::optional<Image>& mask) {
    const Type type = src.type();
    return size_of(type) <= 4 && type != Type::u32 && type != Type::f16 &&
           (!mask || mask->shape() == src.shape()) &&
           suits_whole_kernel({type, src.shape()}, detail::limits_for(src));
}

Images in_one_pass(const Image& src, const std::optional<Image>& mask) {
    const DeviceLimits limits = detail::limits_for(src);
    const Type type = src.type();
    const int piece = limits.is_cpu ? 2048 : 8, group = limits.is_cpu ? 1 : 256, groups_per_unit = 8;
    const auto width = static_cast<int>(src.shape().width),
               pieces = static_cast<int>(divide_up(width, piece) * src.shape().height);
    const int each = round_up(divide_up(pieces, groups_per_unit * limits.compute_units), group),
              groups = divide_up(pieces, each);
    detail::WholeKernel node(
        src, {core::kernel_source("locate_extremes.cl")},
        fmt::format("Sample={} IS_FLOAT={:d} HAS_MASK={:d} PIECE={} IN_RUNS={:d}", opdef::c_name(type),
                    is_float(type), mask.has_value(), piece, !limits.is_cpu));
    node.define(is_float(type) ? "LOWEST=-INFINITY HIGHEST=INFINITY"
                               : fmt::format("LOWEST={} HIGHEST={}", lowest_of(type), highest_of(type)));
    limits.is_cpu ? node.loads_rows() : node.move_runs_of(piece);
    const detail::Array samples = node.fused_input("src", src),
                        marks = node.fused_input("mask", mask ? *mask : primitive::uniform(src, 1, Type::u8)),
                        parts = node.blank(Type::i32, {groups, 1}, 4), minimum = node.statistic(type, 1),
                        maximum = node.statistic(type, 1), min_loc = node.statistic(Type::i32, 2),
                        max_loc = node.statistic(Type::i32, 2);
    const detail::LocalBytes shared{4 * sizeof(int) * group};
    node.launch("find_extremes", detail::work_groups(groups, 1, group, divide_up(each, group) * piece),
                samples, marks, width, pieces, each, parts, shared);
    node.launch("locate_extremes", detail::work_groups(1, 1, group), samples, marks, width, parts, groups,
                minimum, maximum, min_loc, max_loc, shared);
    return node.finish({minimum, maximum, min_loc, max_loc});
}

}  // namespace

/// As min_max, with the place [x, y] at which each first occurs, or [-1, -1].
/// @opencv minMaxLoc
/// @columns min_loc min_x min_y
/// @columns max_loc max_x max_y
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @channels 1
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
/// @results minimum maximum min_loc max_loc
OP Images min_max_loc(const Image& src, const std::optional<Image>& mask) {
    const Shape& shape = src.shape();
    if (shape.width * shape.height >= UINT32_MAX)
        refuse("the image may have 2^32 - 2 pixels, but is {}x{}", shape.width, shape.height);
    if (suits_one_pass(src, mask)) return in_one_pass(src, mask);
    const auto [minimum, maximum] = cloom::min_max(src, mask);
    const auto [first_least, first_greatest] =
        primitive::first_matches(src, mask ? *mask : primitive::uniform(src, 1, Type::u8), minimum, maximum);
    detail::WholeKernel node(first_least, {core::kernel_source("places.cl")});
    const detail::Array min_loc = node.statistic(Type::i32, 2), max_loc = node.statistic(Type::i32, 2);
    node.launch("find_places", detail::work_groups(1, 1, 1), first_least, first_greatest,
                static_cast<int>(shape.width), min_loc, max_loc);
    const Images places = node.finish({min_loc, max_loc});
    return {minimum, maximum, places[0], places[1]};
}

}  // namespace cloom::composite
