#include "base/fail.hpp"
#include "primitives.hpp"

#include <cmath>

namespace cloom::composite {

/// Compares each sample with the mean of its surroundings, less a constant.
/// @opencv adaptiveThreshold
/// @bound adaptive_method=gaussian share=1e-4 tie=1e-3  The mean is a float, and OpenCV's own depends on the processor. One so near to a half may round either way.
/// @types T = u8
/// @channels 1
/// @param max_value range=0..255  What a sample that passes becomes.
/// @param adaptive_method values=mean,gaussian  How the surroundings are weighed.
/// @param mode values=binary,binary_inv,trunc,tozero,tozero_inv  binary or binary_inv.
/// @param block_size range=3..4095 parity=odd  The side of the surroundings.
/// @param c  Taken from the mean.
OP Image adaptive_threshold(const Image& src, double max_value, AdaptiveMethod adaptive_method,
                            ThresholdMode mode, int block_size, double c) {
    if (mode != ThresholdMode::binary && mode != ThresholdMode::binary_inv)
        refuse_argument("mode", "mode must be binary or binary_inv");
    const Image around = adaptive_method == AdaptiveMethod::mean
                             ? cloom::box_blur(src, block_size, -1, Border::replicate)
                             : cloom::convert(cloom::gaussian_blur(cloom::convert(src, Type::f32), block_size,
                                                                   0, 0, Border::replicate),
                                              Type::u8);
    const double margin = mode == ThresholdMode::binary ? std::ceil(c) : std::floor(c);
    return cloom::convert(cloom::threshold(cloom::subtract(src, around, Type::i16), -margin, max_value, mode),
                          Type::u8);
}

}  // namespace cloom::composite
