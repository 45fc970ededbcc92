#include "statistics/internal/masks.hpp"

namespace cloom::composite {

/// The mean of each channel, as f64.
/// @opencv mean
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
OP Image mean(const Image& src, const std::optional<Image>& mask) {
    return primitive::quotient(cloom::sum(src, mask), pixels_under(src, mask), src.shape().channels, false);
}

}  // namespace cloom::composite
