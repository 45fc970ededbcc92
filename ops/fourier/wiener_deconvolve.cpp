#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"
#include "filter/internal/linear.hpp"
#include "fourier/internal/transforms.hpp"

#include <numeric>

namespace cloom::composite {

/// Undoes a known blur, and keeps alpha. Each frequency is multiplied by conj(H) / (|H|^2 + nsr), where H is
/// the spectrum of the blur.
/// @bound always within=1 relative=1e-4  The reference is NumPy in f64, with an nsr of 0.001 or more.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table psf  The point spread function: what the blur makes of one bright pixel at its centre. It is scaled to a sum of 1.
/// @param nsr default=0.01 range=0..  The power of the noise over that of the picture. Less gives a sharper and noisier result.
/// @param periodic default=false  Says that the blur wrapped around the edges. Otherwise the image is extended smoothly first.
OP Image wiener_deconvolve(const Image& src, const ImageOrNumbers& psf, double nsr, bool periodic) {
    const auto* list = std::get_if<List>(&psf.value);
    if (list != nullptr && std::accumulate(list->numbers.begin(), list->numbers.end(), 0.0) == 0)
        refuse_argument("psf", "psf must not sum to 0");
    const Size given = transform_size("src", src), ksize = window_of("psf", table_shape(psf));
    if (ksize.width > given.width || ksize.height > given.height)
        refuse_argument("psf", "psf must fit an image of {}x{}, but is {}x{}", given.width, given.height,
                        ksize.width, ksize.height);
    // The inverse of a blur reaches several times as far as the blur does.
    const auto extended = [&](int side, int reach) {
        return periodic ? side : 2 * get_optimal_dft_size(side / 2 + 2 * reach + 8);
    };
    const Size size{extended(given.width, ksize.width), extended(given.height, ksize.height)};
    const Image real = cloom::convert(src, src.type() == Type::f64 ? Type::f64 : Type::f32);
    const Image whole = periodic ? real : primitive::wrap_smoothly(real, size),
                weights = table_as_image(psf, real);
    const Image blur = real_spectrum(
        primitive::centre_on_origin(weights, cloom::sum(weights), size, static_cast<int>(src.shape().batch)),
        size);
    const Images channels = channels_to_transform(whole);
    std::optional<Image> result;
    for (int c = 0; c < std::min(src.shape().channels, 3); ++c) {
        const Image sharp =
            from_real_spectrum(primitive::wiener_gain(real_spectrum(channels[c], size), blur, nsr), size,
                               given, {.is_scaled = true});
        const Image narrowed = cloom::convert(sharp, src.type());
        result = result ? cloom::merge(*result, narrowed) : narrowed;
    }
    return src.shape().channels == 4 ? cloom::merge(*result, cloom::extract_channel(src, 3)) : *result;
}

}  // namespace cloom::composite
