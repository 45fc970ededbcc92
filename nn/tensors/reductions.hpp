#pragma once

#include "tensors/tensor.hpp"

// What combines or orders the samples along some axes.
namespace cloom::nn {

enum class Fold { sum, product, min, max };

/// The axes stay, with a length of 1.
Tensor reduced(const Tensor& tensor, const Axes& axes, Fold fold);
Tensor mean_along(const Tensor& tensor, const Axes& axes);

/// The greatest sample along the axes, and the sum of exp(sample - max).
struct Exponentials {
    Exponentials(const Tensor& tensor, const Axes& axes);

    Tensor max, sum;
};
Tensor softmax_along(const Tensor& tensor, const Axes& axes);

Tensor running_sum(const Tensor& tensor, int axis);

/// The k largest or least along the axis, best first, and their indices as i32. Of equal samples the first
/// wins.
std::array<Tensor, 2> top_along(const Tensor& tensor, int axis, std::int64_t k, bool is_largest);

/// `data`, with each update combined into the sample that has its index in NumPy's order. With no fold it
/// replaces it.
Tensor scattered(const Tensor& data, const Tensor& indices, const Tensor& updates, std::optional<Fold> fold);

/// An axis that may count from the end. Throws unless it is one of `rank`.
int axis_among(std::int64_t axis, int rank);

}  // namespace cloom::nn
