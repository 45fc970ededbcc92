#include "base/fail.hpp"
#include "statistics/internal/masks.hpp"

namespace cloom::composite {

/// As min_max, with the place [x, y] at which each first occurs, or [-1, -1].
/// @opencv minMaxLoc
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
    const auto width = static_cast<int>(shape.width);
    return {minimum, maximum, primitive::place_of(first_least, width),
            primitive::place_of(first_greatest, width)};
}

}  // namespace cloom::composite
