#include "filter/internal/linear.hpp"

namespace cloom::composite {

/// The sum of the second derivatives along a row and down a column.
/// @opencv Laplacian
/// @bound arithmetic=f32 within=1 relative=2e-7  That is with a scale, from floats, or with sums past 2^24.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param ksize default=1 range=1..31 parity=odd  The side of Sobel's window; 1 takes the four nearest neighbours.
/// @param scale default=1  Multiplies the sum.
/// @param delta default=0  Added after scaling.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image laplacian(const Image& src, int ksize, double scale, double delta, Type type, Border border,
                   double border_value) {
    Filtering how{border, border_value};
    if (ksize <= 3) {
        const Weights weights =
            ksize == 1 ? Weights{0, 1, 0, 1, -4, 1, 0, 1, 0} : Weights{2, 0, 2, 0, -8, 0, 2, 0, 2};
        return cloom::convert(weighted_sum(src, weights, 3, how), type, scale, delta);
    }
    how.headroom = 2;
    const Weights curve = derivative_weights(2, ksize);
    const Weights smooth = derivative_weights(0, ksize);
    const Image across = separable_sum(src, curve, smooth, how);
    const Image down = separable_sum(src, smooth, curve, how);
    return cloom::convert(cloom::add(across, cloom::convert(down, across.type())), type, scale, delta);
}

}  // namespace cloom::composite
