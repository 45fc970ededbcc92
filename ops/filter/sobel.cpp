#include "base/fail.hpp"
#include "filter/internal/linear.hpp"

namespace cloom::composite {
namespace {

Weights sobel_weights(const char* name, int order, int ksize) {
    if (ksize == -1) return order == 0 ? Weights{3, 10, 3} : Weights{-1, 0, 1};
    const int size = ksize == 1 && order > 0 ? 3 : ksize;
    if (order >= size)
        refuse_argument(name, "{} must be at most {} with ksize={}, but is {}", name, size - 1, ksize, order);
    return derivative_weights(order, size);
}

}  // namespace

/// A derivative, with Sobel's smoothing across it.
/// @opencv Sobel
/// @bound arithmetic=f32 within=1 relative=2e-7  That is with a scale, from floats, or with sums past 2^24.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param dx range=0..30  The order of the derivative along a row.
/// @param dy range=0..30  The order of the derivative down a column.
/// @param ksize default=3 range=-1..31 parity=odd  The side of the window; 1 does not smooth, and -1 is Scharr's filter.
/// @param scale default=1  Multiplies the derivative.
/// @param delta default=0  Added after scaling.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image sobel(const Image& src, int dx, int dy, int ksize, double scale, double delta, Type type,
               Border border, double border_value) {
    if (dx + dy == 0) refuse_argument("dx", "dx and dy cannot both be 0");
    if (ksize == -1 && dx + dy != 1)
        refuse_argument("ksize", "Scharr's filter gives a first derivative, but dx + dy is {}", dx + dy);
    const Image sum = separable_sum(src, sobel_weights("dx", dx, ksize), sobel_weights("dy", dy, ksize),
                                    {border, border_value});
    return cloom::convert(sum, type, scale, delta);
}

}  // namespace cloom::composite
