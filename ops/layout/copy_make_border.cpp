#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Adds a border around the image.
/// @opencv copyMakeBorder
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param top range=0..  Rows above.
/// @param bottom range=0..  Rows below.
/// @param left range=0..  Columns to the left.
/// @param right range=0..  Columns to the right.
/// @param border_type default=constant values=reflect101,reflect,replicate,wrap,constant  What they hold.
/// @input value default=0  The constant: one number, one for each channel, or a statistic.
OP Image copy_make_border(const Image& src, int top, int bottom, int left, int right, Border border_type,
                          const ImageOrNumbers& value) {
    const Size size = size_from(src.shape().width + left + right, src.shape().height + top + bottom);
    const auto* number = std::get_if<double>(&value.value);
    detail::declare_grid_change(detail::GridChange::shift_by(top));
    Image padded = rectangle_of(src, {-left, -top}, size, border_type, number != nullptr ? *number : 0);
    if (number != nullptr || border_type != Border::constant) return padded;
    return primitive::frame(padded, value, {left, top}, extent_of(src));
}

}  // namespace cloom::composite
