#include "base/samples.hpp"
#include "geometry/internal/lines.hpp"
#include "layout/internal/extent.hpp"
#include "primitives.hpp"

namespace cloom::composite {
namespace {

/// The weights of `double_up`.
Taps doubling_taps(int length) {
    Taps taps{{}, {}, 3};
    for (int place = 0; place < length; ++place) {
        const int pixel = place / 2;
        const double before = place % 2 == 0 ? 1 : 0, here = place % 2 == 0 ? 6 : 4;
        taps.first.numbers.push_back(pixel - 1);
        taps.weights.numbers.insert(taps.weights.numbers.end(), {before, here, 8 - before - here});
    }
    return taps;
}

}  // namespace

/// Doubles the size, and blurs: the next larger level of a Gaussian pyramid.
/// @opencv pyrUp
/// @types T = u8 u16 i16 f16 f32 f64
/// @param dstsize default=auto range=1..  The result's size: along each axis twice the input's, or one less.
OP Image pyr_up(const Image& src, std::optional<Size> dstsize) {
    const Size twice = size_from(2 * src.shape().width, 2 * src.shape().height);
    const Size size = dstsize.value_or(twice);
    if ((size.width - 1) / 2 != twice.width / 2 - 1 || (size.height - 1) / 2 != twice.height / 2 - 1)
        refuse_argument("dstsize", "dstsize must be {}x{} or one less, but is {}x{}", twice.width,
                        twice.height, size.width, size.height);
    const Rounding rounding = is_float(src.type()) ? Rounding{.gain = 1.0 / 64} : Rounding{.sum_bits = 6};
    if (auto result = resample_in_lines(src, doubling_taps(size.width), doubling_taps(size.height), rounding,
                                        {.mirrors_start = true}))
        return *result;
    return primitive::double_up(src, size);
}

}  // namespace cloom::composite
