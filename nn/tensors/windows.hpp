#pragma once

#include "tensors/tensor.hpp"

// Windows over each channel by itself, on NCHW tensors of one to three spatial axes.
namespace cloom::nn {

enum class Pooling { weighted, max, row_of_max, sum, mean, mean_with_padding };

/// `dims` is the result's shape. A weighted sum takes a row of `weights` for each tap, and `row_of_max` gives
/// the index of the pixel among those of the whole batch, as i32.
Tensor pooled(const Tensor& tensor, const detail::Patches& patches, const Dims& dims, Pooling pooling,
              const std::optional<Image>& weights = {});

}  // namespace cloom::nn
