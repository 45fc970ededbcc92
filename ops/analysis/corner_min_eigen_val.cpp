#include "analysis/internal/corners.hpp"

namespace cloom::composite {

/// The lesser eigenvalue of the gradients' matrix around each pixel, as f32.
/// @opencv cornerMinEigenVal
/// @bound always relative=1e-5
/// @types T = u8 f16 f32
/// @channels 1
/// @window src border=reflect101
/// @param block_size range=1..255  The side of the neighbourhood.
/// @param ksize default=3 range=-1..7 parity=odd  The side of Sobel's window; -1 is Scharr's filter.
OP Image corner_min_eigen_val(const Image& src, int block_size, int ksize, Border border,
                              double border_value) {
    return corner_measure(src, block_size, ksize, {}, border, border_value);
}

}  // namespace cloom::composite
