#include "arithmetic/internal/precision.hpp"

namespace cloom::composite {

/// Mixes two images as `src * alpha + other * beta + gamma`, rounded and saturated.
/// @opencv addWeighted
/// @bound weights=inexact within=1  OpenCV's own result depends on the processor's multiply-add.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other  An image like src.
/// @param alpha  The weight of src.
/// @param beta  The weight of other.
/// @param gamma default=0  Added to each sum.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image add_weighted(const Image& src, const Image& other, double alpha, double beta, double gamma,
                      Type type) {
    const auto real = [&](const Image& image) {
        return outgrows_f32(type) ? cloom::convert(image, Type::f64) : for_real_arithmetic(image);
    };
    return primitive::weighted_pair(real(src), real(other), alpha, beta, gamma, type);
}

}  // namespace cloom::composite
