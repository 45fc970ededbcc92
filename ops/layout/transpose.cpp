#include "detail/grid.hpp"
#include "layout/internal/turns.hpp"

namespace cloom::composite {

/// Swaps rows and columns.
/// @opencv transpose
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
OP Image transpose(const Image& src) {
    detail::declare_grid_change(detail::GridChange::transposition());
    return turned(src, 1);
}

}  // namespace cloom::composite
