#include "arithmetic/parts/precision.hpp"

namespace cloom::composite {

/// src * alpha + other * beta + gamma, rounded and saturated.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other  An image of the same size, channels and type.
/// @param alpha  The weight of src.
/// @param beta  The weight of other.
/// @param gamma default=0  Added to each sum.
OP Image add_weighted(const Image& src, const Image& other, double alpha, double beta, double gamma) {
    return cloom::convert(
        primitive::weighted_pair(for_real_arithmetic(src), for_real_arithmetic(other), alpha, beta, gamma),
        src.type());
}

}  // namespace cloom::composite
