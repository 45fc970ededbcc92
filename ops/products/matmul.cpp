#include "products/internal/product.hpp"

namespace cloom::composite {

/// The matrix product, by NumPy's rule: the last two axes are a matrix, and those before them broadcast. f16
/// is summed in f32, and i8 gives i32.
/// @types T = i8 f16 f32 f64
/// @input other  The matrices on the right, of the same type.
OP Image matmul(const Image& src, const Image& other) {
    return matrix_product(src, other);
}

}  // namespace cloom::composite
