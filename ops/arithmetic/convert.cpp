#include "arithmetic/internal/precision.hpp"

namespace cloom::composite {

/// Converts to another type as `src * scale + offset`, rounded to even and saturated. A bool is true unless
/// that is 0.
/// @opencv Mat::convertTo
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param type binds=U  The result's type.
/// @param scale default=1  Multiplies each sample. Nothing is scaled unless you ask.
/// @param offset default=0  Added after scaling.
OP Image convert(const Image& src, Type type, double scale, double offset) {
    if (scale == 1 && offset == 0) return type == src.type() ? src : primitive::cast(src, type);
    return primitive::rescale(outgrows_f32(type) ? for_real_arithmetic(src) : src, type, scale, offset);
}

}  // namespace cloom::composite
