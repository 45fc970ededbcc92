#include "detail/grid.hpp"
#include "layout/internal/turns.hpp"

namespace cloom::composite {

/// Turns the image by a quarter or a half. For other angles, use warp_affine.
/// @opencv rotate
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param rotate_code values=clockwise,half_turn,counterclockwise  The turn.
OP Image rotate(const Image& src, Rotation rotate_code) {
    const bool is_half = rotate_code == Rotation::half_turn;
    detail::declare_grid_change(is_half ? detail::GridChange::shift_by(src.shape().height - 1)
                                        : detail::GridChange::transposition());
    if (is_half) return cloom::flip(src, -1);
    return turned(src, rotate_code == Rotation::clockwise ? Size(1, -1) : Size(-1, 1));
}

}  // namespace cloom::composite
