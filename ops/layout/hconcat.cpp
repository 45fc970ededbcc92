#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Puts two images side by side.
/// @opencv hconcat
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other  The one on the right, of the same height, channels and type.
OP Image hconcat(const Image& src, const Image& other) {
    if (other.shape().height != src.shape().height)
        refuse_argument("other", "the images must have one height, but have {} and {}", src.shape().height,
                        other.shape().height);
    return primitive::join(src, other, {extent_of(src).width, 0});
}

}  // namespace cloom::composite
