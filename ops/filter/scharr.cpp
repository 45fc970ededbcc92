#include "primitives.hpp"

namespace cloom::composite {

/// A first derivative, with Scharr's 3x3 weights.
/// @opencv Scharr
/// @bound arithmetic=f32 within=1 relative=2e-7  That is with a scale, from floats, or with sums past 2^24.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param dx range=0..1  1 for the derivative along a row.
/// @param dy range=0..1  1 for the derivative down a column.
/// @param scale default=1  Multiplies the derivative.
/// @param delta default=0  Added after scaling.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image scharr(const Image& src, int dx, int dy, double scale, double delta, Type type, Border border,
                double border_value) {
    return cloom::sobel(src, dx, dy, -1, scale, delta, type, border, border_value);
}

}  // namespace cloom::composite
