#include "arithmetic/internal/precision.hpp"
#include "statistics/internal/masks.hpp"

#include <algorithm>

namespace cloom::composite {

/// Scales the samples so that their norm is alpha or, with minmax, so that they span alpha to beta.
/// @opencv normalize
/// @bound doubles=no within=1
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param alpha default=1  The norm, or one end of the span.
/// @param beta default=0  The other end of the span.
/// @param norm_type default=l2 values=l2,l1,inf,minmax  What is made to fit.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count, and the rest become 0.
OP Image normalize(const Image& src, double alpha, double beta, Normalization norm_type, Type type,
                   const std::optional<Image>& mask) {
    const auto line = [&] {
        if (norm_type != Normalization::minmax)
            return primitive::line_through(
                List{{0}}, cloom::norm(src, static_cast<NormType>(norm_type), mask), 0, alpha);
        const auto [least, greatest] = cloom::min_max(src, mask);
        return primitive::line_through(least, greatest, std::min(alpha, beta), std::max(alpha, beta));
    };
    return masked(primitive::rescale_by(outgrows_f32(type) ? for_real_arithmetic(src) : src, line(), type),
                  mask);
}

}  // namespace cloom::composite
