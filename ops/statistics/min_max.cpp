#include "statistics/internal/masks.hpp"

#include <cmath>

namespace cloom::composite {

/// The least and the greatest sample of each channel. NaN is ignored. With nothing left, they are the type's
/// greatest and least.
/// @opencv minMaxLoc
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
/// @results minimum maximum
OP Images min_max(const Image& src, const std::optional<Image>& mask) {
    const auto [minimum, maximum] =
        primitive::extremes(masked(src, mask, HUGE_VAL), masked(src, mask, -HUGE_VAL));
    return {minimum, maximum};
}

}  // namespace cloom::composite
