#pragma once

#include "tensors/tensor.hpp"

// Tensors on the host: reading their numbers, and bringing them there.
namespace cloom::nn {

/// The same samples as a constant. One on the device is computed and read.
Tensor on_host(const Tensor& tensor);

/// In NumPy's order. If they come from the device, the call that asks is not remembered.
std::vector<double> numbers_of(const Tensor& tensor);
/// Far past any length, and small enough that sums of a few do not overflow.
inline constexpr std::int64_t largest_integer = std::int64_t{1} << 60;
/// The same, cut off at `largest_integer` either way.
Dims integers_of(const Tensor& tensor);
/// Throws unless it has one sample.
double number_of(const Tensor& tensor);

}  // namespace cloom::nn
