#include "analysis/internal/corners.hpp"

namespace cloom::composite {

/// Harris's corner measure, as f32.
/// @opencv cornerHarris
/// @bound always relative=1e-5
/// @types T = u8 f16 f32
/// @channels 1
/// @window src border=reflect101
/// @param block_size range=1..255  The side of the neighbourhood.
/// @param ksize range=-1..7 parity=odd  The side of Sobel's window; -1 is Scharr's filter.
/// @param k  Harris's constant, usually 0.04.
OP Image corner_harris(const Image& src, int block_size, int ksize, double k, Border border,
                       double border_value) {
    return corner_measure(src, block_size, ksize, k, border, border_value);
}

}  // namespace cloom::composite
