#include "base/fail.hpp"
#include "filter/internal/linear.hpp"

namespace cloom::composite {

/// Correlates each row with one kernel, then each column with another.
/// @opencv sepFilter2D
/// @bound arithmetic=f32 within=1 relative=2e-6  As in filter_2d.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param kernel_x  The weights along a row.
/// @param kernel_y  The weights down a column.
/// @param anchor default=-1 range=-1..4094  The window's column and row that lie on the pixel; -1 is the centre.
/// @param delta default=0  Added to each sum.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image sep_filter_2d(const Image& src, const List& kernel_x, const List& kernel_y, Size anchor,
                       double delta, Type type, Border border, double border_value) {
    for (const auto& [name, kernel] : {std::pair("kernel_x", &kernel_x), std::pair("kernel_y", &kernel_y)}) {
        const Size size = window_of(name, *kernel);
        if (size.width > 1 && size.height > 1)
            refuse_argument(name, "{} must be one row or one column, but is {}x{}", name, size.width,
                            size.height);
    }
    const Filtering how{.border = border,
                        .border_value = narrow_to(src.type(), border_value),
                        .compiled_in = false,
                        .anchor = anchor,
                        .in_floats = !needs_integers(src.type(), type, kernel_x.numbers, kernel_y.numbers)};
    return cloom::convert(
        separable_sum(how.in_floats ? for_float_sums(src) : src, kernel_x.numbers, kernel_y.numbers, how),
        type, 1, delta);
}

}  // namespace cloom::composite
