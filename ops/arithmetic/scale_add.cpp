#include "primitives.hpp"

namespace cloom::composite {

/// Scales the image and adds another as `src * alpha + other`, rounded and saturated.
/// @opencv scaleAdd
/// @bound weights=inexact within=1  As in add_weighted.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param alpha  The weight of src.
/// @input other  An image like src.
OP Image scale_add(const Image& src, double alpha, const Image& other) {
    return cloom::add_weighted(src, other, alpha, 1);
}

}  // namespace cloom::composite
