#include "base/samples.hpp"
#include "geometry/internal/lines.hpp"
#include "primitives.hpp"

namespace cloom::composite {
namespace {

/// The weights of `blur_and_halve`.
Taps halving_taps(std::int64_t length) {
    Taps taps{{}, {}, 5};
    for (std::int64_t centre = 0; centre < length; centre += 2) {
        taps.first.numbers.push_back(static_cast<double>(centre - 2));
        taps.weights.numbers.insert(taps.weights.numbers.end(), {1, 4, 6, 4, 1});
    }
    return taps;
}

}  // namespace

/// Blurs, and keeps every other row and column: the next smaller level of a Gaussian pyramid.
/// @opencv pyrDown
/// @types T = u8 u16 i16 f16 f32 f64
/// @window src border=reflect101
OP Image pyr_down(const Image& src, Border border, double border_value) {
    const Rounding rounding = is_float(src.type()) ? Rounding{.gain = 1.0 / 256} : Rounding{.sum_bits = 8};
    if (auto result = resample_in_lines(src, halving_taps(src.shape().width),
                                        halving_taps(src.shape().height), rounding, {border}))
        return *result;
    // Blurring every pixel in whole words is faster than reading 25 single bytes for every fourth, and rounds
    // alike. One channel does not pay for the second launch.
    if (src.type() != Type::u8 || src.shape().channels == 1)
        return primitive::blur_and_halve(src, border, border_value);
    return primitive::every_other(cloom::gaussian_blur(src, 5, 0, 0, border, border_value));
}

}  // namespace cloom::composite
