#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Swaps rows and columns.
/// @opencv transpose
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
OP Image transpose(const Image& src) {
    detail::declare_grid_change(detail::GridChange::transposition());
    return primitive::turn(src, size_from(src.shape().height, src.shape().width), 0, 1);
}

}  // namespace cloom::composite
