#include "arithmetic/internal/precision.hpp"
#include "statistics/internal/masks.hpp"
#include "statistics/internal/squares.hpp"

namespace cloom::composite {

/// The mean and the standard deviation of each channel, as f64.
/// @opencv meanStdDev
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
/// @results mean stddev
OP Images mean_std_dev(const Image& src, const std::optional<Image>& mask) {
    if (src.type() == Type::u8 && fine_type(src) == Type::f64) {
        const Image counted = masked(src, mask);
        const auto [sums, squares] = primitive::add_up_both(counted, squares_of(counted));
        const auto [mean, deviation] =
            primitive::mean_and_deviation(sums, squares, pixels_under(src, mask), src.shape().channels);
        return {mean, deviation};
    }
    // The mean of the squares less the square of the mean would take one pass, but cancel in f32.
    const Image centre = cloom::mean(src, mask);
    const Image distance = cloom::subtract(cloom::convert(src, fine_type(src)), centre);
    const Image squares = cloom::sum(cloom::multiply(distance, distance), mask);
    return {centre, primitive::quotient(squares, pixels_under(src, mask), src.shape().channels, true)};
}

}  // namespace cloom::composite
