#include "base/samples.hpp"
#include "filter/internal/linear.hpp"

namespace cloom::composite {

/// The mean of a rectangular window.
/// @opencv blur
/// @bound area=even within=1  Over 256 pixels, OpenCV rounds a tie by its place in the row.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param ksize range=1..4095  The size of the window.
/// @param anchor default=-1 range=-1..4094  The window's column and row that lie on the pixel; -1 is the centre.
OP Image box_blur(const Image& src, Size ksize, Size anchor, Border border, double border_value) {
    const int area = ksize.width * ksize.height;
    if (area == 1) return src;
    const Image sum = box_sum(src, ksize, {.border = border, .border_value = border_value, .anchor = anchor});
    if (is_float(src.type())) return cloom::convert(sum, src.type(), 1.0 / area);
    if (src.type() != Type::u8 || area > 256)
        return primitive::mean_of_sum(sum, src.type(), area, 1.0 / area);
    constexpr int one = 1 << 23;
    const bool rounds_up = 2 * (one % area) >= area;
    return primitive::mean_of_bytes(sum, area / 2 + (rounds_up ? 0 : 1), one / area + (rounds_up ? 1 : 0));
}

}  // namespace cloom::composite
