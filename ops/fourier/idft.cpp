#include "base/fail.hpp"
#include "fourier/internal/transforms.hpp"

namespace cloom::composite {

/// The inverse of dft. A spectrum with one channel is a packed one. It gives the image back only if one of
/// the two calls scales.
/// @opencv idft
/// @types T = f32 f64
/// @channels 1 2
/// @param rows default=false  Transforms each row by itself.
/// @param scale default=false  Divides the result by the number of pixels in one transform.
/// @param output default=complex values=complex,real  real gives one channel. It takes the spectrum to be a real image's, and reads only its left half.
/// @param width default=auto range=1..16777216  Says that src is half a spectrum, of an image this wide.
OP Image idft(const Image& src, bool rows, bool scale, IdftOutput output, std::optional<int> width) {
    const Size given = transform_size("src", src), size{width.value_or(given.width), given.height};
    const bool is_packed = src.shape().channels == 1;
    if (width && is_packed)
        refuse_argument("width", "width is for half a spectrum, which has 2 channels, but src has 1");
    if (width && given.width != *width / 2 + 1)
        refuse_argument("width", "half a spectrum of width {} has {} columns, but src has {}", *width,
                        *width / 2 + 1, given.width);
    if (!width && !is_packed && output == IdftOutput::complex)
        return complex_transform(src, true, {rows, scale});
    const Image real = from_real_spectrum(
        src, size, size, {rows, scale, is_packed ? SpectrumLayout::packed : SpectrumLayout::plain});
    return output == IdftOutput::real ? real : primitive::shuffle(real, 0, -1, 0, 0, 2);
}

}  // namespace cloom::composite
