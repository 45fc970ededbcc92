#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Puts one image above another.
/// @opencv vconcat
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other  The one below, of the same width, channels and type.
OP Image vconcat(const Image& src, const Image& other) {
    if (other.shape().width != src.shape().width)
        refuse_argument("other", "the images must have one width, but have {} and {}", src.shape().width,
                        other.shape().width);
    return primitive::join(src, other, {0, extent_of(src).height});
}

}  // namespace cloom::composite
