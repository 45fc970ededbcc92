#include "base/fail.hpp"
#include "base/shape.hpp"
#include "fourier/internal/passes.hpp"

namespace cloom::composite {

/// Multiplies two spectra, frequency by frequency. Spectra with one channel are packed ones.
/// @opencv mulSpectrums
/// @types T = f32 f64
/// @channels 1 2
/// @input other  A spectrum of the same size, type and channels.
/// @param conj default=false  Conjugates other, which makes a correlation of a convolution.
/// @param rows default=false  Says that packed spectra were made row by row.
OP Image mul_spectrums(const Image& src, const Image& other, bool conj, bool rows) {
    if (other.shape() != src.shape())
        refuse_argument("other", "other must be {}, as src is, but is {}", describe(src.shape()),
                        describe(other.shape()));
    const double sign = conj ? -1 : 1;
    if (src.shape().channels == 2) return primitive::complex_product(src, other, sign);
    const Size size = transform_size("src", src);
    const auto unpacked = [&](const Image& packed) {
        return primitive::unpack_spectrum(packed, {size.width / 2 + 1, size.height}, rows);
    };
    return primitive::pack_spectrum(primitive::complex_product(unpacked(src), unpacked(other), sign), size,
                                    rows);
}

}  // namespace cloom::composite
