#include "base/fail.hpp"
#include "detail/routines.hpp"
#include "statistics/internal/masks.hpp"

namespace cloom::composite {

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
