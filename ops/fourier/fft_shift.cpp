#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Moves the zero frequency of a full spectrum to the centre, as NumPy's fftshift does.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param inverse default=false  Moves it back, which differs only at odd sizes.
/// @param rows default=false  Shifts only along the rows, for the result of dft(rows=true).
OP Image fft_shift(const Image& src, bool inverse, bool rows) {
    const Size size = extent_of(src);
    const auto first = [&](int length) { return inverse ? length / 2 : (length - length / 2) % length; };
    const Size origin{first(size.width), rows ? 0 : first(size.height)};
    detail::declare_grid_change(
        {.fields = rows ? detail::GridChange::Fields::kept : detail::GridChange::Fields::mixed});
    return primitive::roll(src, origin);
}

}  // namespace cloom::composite
