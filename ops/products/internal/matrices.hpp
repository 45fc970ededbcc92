#pragma once

#include "primitives.hpp"

// Products go by NumPy's shape alone: the last two axes of a value are a matrix, and those before them its
// batch.
namespace cloom::composite {

using Dims = std::vector<std::int64_t>;

/// Such as "(2, 3)", as NumPy prints a shape.
std::string describe_dims(const Dims& dims);

/// The shape that two broadcast to; nothing if they do not.
std::optional<Dims> broadcast_dims(const Dims& first, const Dims& second);

std::int64_t count_of(const Dims& dims);

/// For each matrix of the batch `all`, in order, the index of the one that serves it in a batch of `own`.
std::vector<std::int64_t> broadcast_indices(const Dims& own, const Dims& all);

/// The layout in which a value of this shape is rows of its last axis, in one image of one channel. It is the
/// value's own unless that has pixels.
Shape shape_in_rows(const Dims& dims);

/// The same samples in the same order, copied into another layout.
Image reshaped(const Image& image, const Shape& shape);

/// The value as rows of its last axis. It is copied only if it lies in memory in another way.
Image in_rows(const Image& image);

}  // namespace cloom::composite
