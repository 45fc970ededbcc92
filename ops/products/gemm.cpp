#include "products/internal/product.hpp"

namespace cloom::composite {

/// Computes `alpha * matmul(src, other) + beta * addend`. With i8, alpha and beta must be whole.
/// @opencv gemm
/// @types T = i8 f16 f32 f64
/// @types U = i32 f16 f32 f64
/// @input other  The matrices on the right, of the same type.
/// @param alpha default=1  Multiplies the product.
/// @input addend default=auto type=U  It has the result's type, and broadcasts to the result's shape.
/// @param beta default=0  Multiplies the addend, which is not read if this is 0.
/// @param transpose_a default=false  Swaps the last two axes of src.
/// @param transpose_b default=false  Swaps the last two axes of other.
OP Image gemm(const Image& src, const Image& other, double alpha, const std::optional<Image>& addend,
              double beta, bool transpose_a, bool transpose_b) {
    return matrix_product(src, other, {alpha, addend, beta, transpose_a, transpose_b});
}

}  // namespace cloom::composite
