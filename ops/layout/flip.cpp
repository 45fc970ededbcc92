#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Mirrors the image.
/// @opencv flip
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param flip_code range=-1..1  1 swaps left and right, 0 top and bottom, and -1 both.
OP Image flip(const Image& src, int flip_code) {
    const Size size = extent_of(src);
    const bool columns = flip_code != 0;
    const bool rows = flip_code <= 0;
    detail::declare_grid_change(detail::GridChange::shift_by(rows ? size.height - 1 : 0));
    return primitive::rearrange(src, size, {columns ? size.width - 1 : 0, rows ? size.height - 1 : 0},
                                {columns ? -1 : 1, rows ? -1 : 1});
}

}  // namespace cloom::composite
