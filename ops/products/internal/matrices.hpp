#pragma once

#include "detail/products.hpp"
#include "primitives.hpp"

// Products go by NumPy's shape alone: the last two axes of a value are a matrix, and those before them its
// batch.
namespace cloom::composite {

using detail::broadcast_dims, detail::count_of, detail::describe_dims, detail::Dims, detail::reshaped;

/// For each matrix of the batch `all`, in order, the index of the one that serves it in a batch of `own`.
std::vector<std::int64_t> broadcast_indices(const Dims& own, const Dims& all);

/// The layout in which a value of this shape is rows of its last axis, in one image of one channel. It is the
/// value's own unless that has pixels.
Shape shape_in_rows(const Dims& dims);

/// The value as rows of its last axis. It is copied only if it lies in memory in another way.
Image in_rows(const Image& image);

}  // namespace cloom::composite
