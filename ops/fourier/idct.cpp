#include "fourier/internal/transforms.hpp"

namespace cloom::composite {

/// The inverse of the discrete cosine transform that dct gives.
/// @opencv idct
/// @types T = f32 f64
/// @channels 1
/// @param rows default=false  Transforms each row by itself.
OP Image idct(const Image& src, bool rows) {
    return cosine_transform(src, true, rows);
}

}  // namespace cloom::composite
