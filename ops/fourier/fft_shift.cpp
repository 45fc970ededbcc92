#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Moves the zero frequency of a full spectrum to the centre, as NumPy's fftshift does.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param inverse default=false  Moves it back, which differs only at odd sizes.
/// @param rows default=false  Shifts only along the rows, for the result of dft(rows=true).
OP Image fft_shift(const Image& src, bool inverse, bool rows) {
    const Size size = extent_of(src);
    const int sign = inverse ? 1 : -1, down = rows ? 0 : sign * (size.height / 2);
    detail::declare_grid_change(detail::GridChange::shift_by(down));
    return rectangle_of(src, {sign * (size.width / 2), down}, size, Border::wrap);
}

}  // namespace cloom::composite
