#include "primitives.hpp"

namespace cloom::composite {

/// Updates a running average: `total * (1 - alpha) + src * alpha`.
/// @opencv accumulateWeighted
/// @types T = u8 u16 f16 f32 f64
/// @types A = f32 f64
/// @input total type=A  The total so far, as f32 or f64.
/// @param alpha  The weight of src.
/// @input mask default=auto type=u8  Where this is 0, the total stays as it is.
OP Image accumulate_weighted(const Image& src, const Image& total, double alpha,
                             const std::optional<Image>& mask) {
    const Image real = cloom::convert(src, total.type());
    const Image updated = cloom::add_weighted(real, total, alpha, 1 - alpha);
    return mask ? cloom::select(updated, *mask, total) : updated;
}

}  // namespace cloom::composite
