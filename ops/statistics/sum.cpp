#include "statistics/internal/masks.hpp"

namespace cloom::composite {

/// The sum of each channel: i64 for integers, f64 for floats.
/// @opencv sum
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
OP Image sum(const Image& src, const std::optional<Image>& mask) {
    return primitive::add_up(masked(src, mask));
}

}  // namespace cloom::composite
