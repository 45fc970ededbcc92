#pragma once

#include "tensors/tensor.hpp"

// Copies of a tensor's samples into other places. Those of a constant are made on the host.
namespace cloom::nn {

/// For some axes, the index that each place of the result takes along it, or -1 for the fill.
using Picks = std::map<int, Dims>;

Tensor selected(const Tensor& tensor, const Picks& picks, double fill = 0);

/// The tensor as an array on the device, in whatever type it has there. It is copied only if it lies in
/// another way.
Image rows_in(const Tensor& tensor, const Layout& layout);
/// The same, in the type in which the device stores such tensors.
Image stored_rows(const Tensor& tensor, const Layout& layout);
/// The samples of a constant.
std::vector<std::byte> bytes_in(const Tensor& tensor, const Layout& layout);

/// Throws unless the shape has as many samples.
Tensor reshaped(const Tensor& tensor, const Dims& dims);

Tensor concatenated(Tensors parts, int axis);

/// A caller's image, by NumPy's shape.
Tensor from_image(const Image& image);
Image to_image(const Tensor& tensor);

}  // namespace cloom::nn
