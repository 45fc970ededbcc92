#include "statistics/internal/masks.hpp"

namespace cloom::composite {

/// The mean of each channel, as f64.
/// @opencv mean
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
OP Image mean(const Image& src, const std::optional<Image>& mask) {
    const int channels = src.shape().channels;
    if (!mask) return primitive::quotient(cloom::sum(src), pixels_under(src, mask), channels, false);
    const auto [sums, pixels] = primitive::add_up_both(masked(src, mask), cloom::min(*mask, 1));
    return primitive::quotient(sums, pixels, channels, false);
}

}  // namespace cloom::composite
