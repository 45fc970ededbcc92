#include "filter/parts/morphology.hpp"

namespace cloom::composite {

/// The greatest sample of a rectangular window. Pixels outside the image are ignored unless you give a
/// border.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=auto
/// @param ksize default=3 range=1..4095  The size of the window.
OP Image dilate(const Image& src, Size ksize, std::optional<Border> border, double border_value) {
    return rectangle_extreme(src, ksize, true, border, border_value);
}

}  // namespace cloom::composite
