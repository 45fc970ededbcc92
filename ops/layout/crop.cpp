#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Cuts out a rectangle of the image. It is an image of its own: a window on it never sees the pixels around
/// it.
/// @opencv Mat(Rect)
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param x range=0..  Its first column.
/// @param y range=0..  Its first row.
/// @param width range=1..  Its width.
/// @param height range=1..  Its height.
OP Image crop(const Image& src, int x, int y, int width, int height) {
    const Size whole = extent_of(src);
    if (width > whole.width - x || height > whole.height - y)
        refuse("{}x{} pixels from ({}, {}) do not fit an image of {}x{}", width, height, x, y, whole.width,
               whole.height);
    detail::declare_grid_change(detail::GridChange::shift_by(y));
    return rectangle_of(src, {x, y}, {width, height});
}

}  // namespace cloom::composite
