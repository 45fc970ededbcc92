#include "detail/routines.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// Blurs, and keeps every other row and column: the next smaller level of a Gaussian pyramid.
/// @opencv pyrDown
/// @types T = u8 u16 i16 f16 f32 f64
/// @window src border=reflect101
OP Image pyr_down(const Image& src, Border border, double border_value) {
    // Blurring every pixel in whole words is faster than reading 25 single bytes for every fourth, and rounds
    // alike. On a GPU, one channel does not pay for the second launch.
    const bool blurs_all =
        src.type() == Type::u8 && (src.shape().channels > 1 || detail::limits_for(src).is_cpu);
    if (!blurs_all) return primitive::blur_and_halve(src, border, border_value);
    return primitive::every_other(cloom::gaussian_blur(src, 5, 0, 0, border, border_value));
}

}  // namespace cloom::composite
