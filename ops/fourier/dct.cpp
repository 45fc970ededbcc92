#include "fourier/internal/transforms.hpp"

namespace cloom::composite {

/// The orthonormal discrete cosine transform, DCT-II. Any size works.
/// @opencv dct
/// @types T = f32 f64
/// @channels 1
/// @param rows default=false  Transforms each row by itself.
OP Image dct(const Image& src, bool rows) {
    return cosine_transform(src, false, rows);
}

}  // namespace cloom::composite
