#pragma once

#include "detail/products.hpp"

namespace cloom::composite {

/// alpha * left @ right + beta * addend, for operands that are known to fit each other.
struct ProductTerms {
    detail::Matrices left, right;
    /// What their batches, and the addend's, broadcast to.
    detail::Dims batch;
    /// The result's. It has the rows of all the matrices, or for a convolution those of each group side by
    /// side.
    Shape shape;
    double alpha = 1;
    std::optional<detail::Matrices> addend = {};
    double beta = 0;
    /// If it is set, the left operand's rows are pixels, from which a matrix for each group is gathered.
    std::optional<detail::Convolution> convolution = {};
};

/// The type in which products of a type are summed.
Type sum_type_for(Type operands);

/// Makes the node. The addend and the result have the type of the sums.
Image product_node(ProductTerms terms);

}  // namespace cloom::composite
