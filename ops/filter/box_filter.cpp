#include "filter/internal/linear.hpp"

namespace cloom::composite {

/// The sum or the mean of a rectangular window, in any type.
/// @opencv boxFilter
/// @bound area=even within=1  As in box_blur.
/// @bound type=other within=1  That is a mean in another type than the input's.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param ksize range=1..4095  The size of the window.
/// @param anchor default=-1 range=-1..4094  The window's column and row that lie on the pixel; -1 is the centre.
/// @param normalize default=true  Divides by the window's area.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image box_filter(const Image& src, Size ksize, Size anchor, bool normalize, Type type, Border border,
                    double border_value) {
    if (normalize && type == src.type()) return cloom::box_blur(src, ksize, anchor, border, border_value);
    const Image sum = box_sum(src, ksize, {.border = border, .border_value = border_value, .anchor = anchor});
    return cloom::convert(sum, type, normalize ? 1.0 / (ksize.width * ksize.height) : 1);
}

}  // namespace cloom::composite
