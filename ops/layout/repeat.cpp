#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Tiles the image.
/// @opencv repeat
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param ny range=1..  Copies down.
/// @param nx range=1..  Copies across.
OP Image repeat(const Image& src, int ny, int nx) {
    return rectangle_of(src, 0, size_from(src.shape().width * nx, src.shape().height * ny), Border::wrap);
}

}  // namespace cloom::composite
