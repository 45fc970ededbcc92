#include "primitives.hpp"

namespace cloom::composite {

/// Adds the square of the image to a running total.
/// @opencv accumulateSquare
/// @types T = u8 u16 f16 f32 f64
/// @types A = f32 f64
/// @input total type=A  The total so far, as f32 or f64.
/// @input mask default=auto type=u8  Where this is 0, the total stays as it is.
OP Image accumulate_square(const Image& src, const Image& total, const std::optional<Image>& mask) {
    const Image real = cloom::convert(src, total.type());
    const Image updated = cloom::add(total, cloom::multiply(real, real));
    return mask ? cloom::select(updated, *mask, total) : updated;
}

}  // namespace cloom::composite
