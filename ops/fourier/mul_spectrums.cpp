#include "base/fail.hpp"
#include "base/shape.hpp"
#include "primitives.hpp"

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
    return src.shape().channels == 2 ? primitive::complex_product(src, other, sign)
                                     : primitive::packed_product(src, other, sign, rows);
}

}  // namespace cloom::composite
