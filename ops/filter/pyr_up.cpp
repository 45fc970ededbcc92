#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Doubles the size, and blurs: the next larger level of a Gaussian pyramid.
/// @opencv pyrUp
/// @types T = u8 u16 i16 f16 f32 f64
/// @param dstsize default=auto range=1..  The result's size: along each axis twice the input's, or one less.
OP Image pyr_up(const Image& src, std::optional<Size> dstsize) {
    const Size twice = size_from(2 * src.shape().width, 2 * src.shape().height);
    const Size size = dstsize.value_or(twice);
    if ((size.width - 1) / 2 != twice.width / 2 - 1 || (size.height - 1) / 2 != twice.height / 2 - 1)
        refuse_argument("dstsize", "dstsize must be {}x{} or one less, but is {}x{}", twice.width,
                        twice.height, size.width, size.height);
    return primitive::double_up(src, size);
}

}  // namespace cloom::composite
