#include "base/fail.hpp"
#include "fourier/internal/transforms.hpp"

namespace cloom::composite {

/// The discrete Fourier transform of a real image, or of a complex one, which has two channels. Any size
/// works, and those from get_optimal_dft_size are fastest.
/// @opencv dft
/// @types T = f32 f64
/// @channels 1 2
/// @param rows default=false  Transforms each row by itself.
/// @param scale default=false  Divides the result by the number of pixels in one transform.
/// @param output default=complex values=complex,half,packed  For a real image, half keeps the columns from 0 to width / 2, from which the others follow. packed is OpenCV's CCS layout, with one channel.
OP Image dft(const Image& src, bool rows, bool scale, DftOutput output) {
    if (src.shape().channels == 2) {
        if (output != DftOutput::complex)
            refuse_argument("output",
                            "only a real image has a half or a packed spectrum, but src has 2 channels");
        return complex_transform(src, false, {rows, scale});
    }
    const SpectrumLayout layout = output == DftOutput::complex ? SpectrumLayout::full
                                  : output == DftOutput::half  ? SpectrumLayout::plain
                                                               : SpectrumLayout::packed;
    return real_spectrum(src, transform_size("src", src), {rows, scale, layout});
}

}  // namespace cloom::composite
