#include "api/operators/tables.hpp"
#include "arithmetic/internal/tables.hpp"
#include "filter/internal/linear.hpp"
#include "fourier/internal/correlation.hpp"
#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// Correlates the image with a kernel: the weighted sum of each window.
/// @opencv filter2D
/// @bound arithmetic=f32 within=1 relative=2e-6  That is with weights that are not whole, from floats, with sums past 2^24, or with method=dft.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @table kernel  The weights, in rows. They are not mirrored.
/// @param anchor default=-1 range=-1..4094  The window's column and row that lie on the pixel; -1 is the centre.
/// @param delta default=0  Added to each sum.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
/// @param method default=direct values=direct,dft  dft goes through a Fourier transform, which is faster for large kernels. A NaN then spoils whole rows, up to about four times the kernel's height away, or 32 for a short kernel.
OP Image filter_2d(const Image& src, const ImageOrNumbers& kernel, Size anchor, double delta, Type type,
                   Border border, double border_value, FilterMethod method) {
    Filtering how{.border = border, .border_value = narrow_to(src.type(), border_value), .anchor = anchor};
    const Size ksize = window_of("kernel", table_shape(kernel));
    if (method == FilterMethod::dft) {
        const Size before = anchor_in(ksize, anchor), size = extent_of(src);
        const Image padded = in_floats(rectangle_of(src, {-before.width, -before.height},
                                                    size_from(std::int64_t{size.width} + ksize.width - 1,
                                                              std::int64_t{size.height} + ksize.height - 1),
                                                    border, how.border_value));
        return cloom::convert(correlate_by_transform(padded, table_as_image(kernel, padded)), type, 1, delta);
    }
    const auto* list = std::get_if<List>(&kernel.value);
    if (list != nullptr && needs_integers(src.type(), type, list->numbers)) {
        how.compiled_in = false;
        return cloom::convert(weighted_sum(src, list->numbers, ksize, how), type, 1, delta);
    }
    const Type real = outgrows_f32(src.type()) ? Type::f64 : Type::f32;
    const Image weights = list != nullptr ? exec::table_on(src.device(), List{list->numbers}, real)
                                          : cloom::convert(std::get<Image>(kernel.value), real);
    return cloom::convert(primitive::correlate(for_float_sums(src), weights, ksize, anchor_in(ksize, anchor),
                                               real, border, how.border_value),
                          type, 1, delta);
}

}  // namespace cloom::composite
